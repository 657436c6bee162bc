"""Time each script of growth.txt at two sizes, and flag those whose time grows faster than it should."""

import resource
import signal
import subprocess
from dataclasses import dataclass
from pathlib import Path

LEEWAY = 3.5  # for caches and sorting; work that grows with the square is 10 times over
NOISE = 0.005  # seconds below which a time is mostly start-up
TIMEOUT = 5  # seconds of CPU time, which a busy machine does not stretch
ROUNDS = 2


@dataclass
class Operation:
    name: str
    size: int
    power: float
    script: str


def operations() -> list[Operation]:
    _, table = Path(__file__).with_name("growth.txt").read_text().split("\n\n")
    found = []
    for line in table.splitlines():
        name, size, script = line.split(" | ", 2)
        size, _, power = size.partition("^")
        found.append(Operation(name, int(size), float(power or 1), script))
    return found


def cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def limit_cpu() -> None:
    resource.setrlimit(resource.RLIMIT_CPU, (TIMEOUT, TIMEOUT))


def best_time(puz: str | Path, script: str, size: int) -> float | None:
    """None if it runs out of time."""
    times = []
    for _ in range(ROUNDS):
        before = cpu_seconds()
        command = [puz, "-e", f"let n = {size}; {script}"]
        run = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, preexec_fn=limit_cpu)
        if run.returncode == -signal.SIGKILL:
            return None
        if run.returncode:
            raise SystemExit(f"{script}\n{run.stderr}")
        times.append(cpu_seconds() - before)
    return min(times)


def report(puz: str | Path) -> list[str]:
    """Prints a table, and gives the names of the operations that grow too fast."""
    print("\n### Growth\n")
    print("| Operation | n | ms at n | ms at 10n | Times longer | |")
    print("| --- | --: | --: | --: | --: | --- |")
    flagged = []
    for operation in operations():
        small = best_time(puz, operation.script, operation.size)
        large = None if small is None else best_time(puz, operation.script, 10 * operation.size)
        if small is None or large is None:
            figures, is_steep = f" | over {TIMEOUT * 1000} | ", True
        else:
            figures = f"{small * 1000:.0f} | {large * 1000:.0f} | {large / small:.0f}"
            is_steep = large / max(small, NOISE) > LEEWAY * 10**operation.power
        if is_steep:
            flagged.append(operation.name)
        print(f"| {operation.name} | {operation.size} | {figures} | {'too steep' if is_steep else ''} |", flush=True)
    return flagged
