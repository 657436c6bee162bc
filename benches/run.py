#!/usr/bin/env python3
"""Time puz beside Python, Lua and their JITs, as whole processes in turn, and print Markdown tables."""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from random import Random
from statistics import geometric_mean

import growth
import make_input
import workload_inputs

HERE = Path(__file__).resolve().parent
PROJECT = HERE.parent
SOLVERS = "Against z3 and sympy"
Command = list[str | Path]


@dataclass
class Workload:
    name: str
    script: Path
    twin: Command
    make: Callable[[Random], str] | None = None
    lua: Path | None = None


@dataclass
class Timing:
    seconds: float
    megabytes: float


def plain(name: str) -> Workload:
    lua = HERE / "twins" / f"{name}.lua"
    script, twin = HERE / "workloads" / f"{name}.puz", HERE / "twins" / f"{name}.py"
    return Workload(name, script, [twin], getattr(workload_inputs, name, None), lua if lua.exists() else None)


def founding(kind: str, scale: int) -> Workload:
    make = partial(getattr(make_input, kind), scale=scale)
    return Workload(f"{kind} x{scale}", PROJECT / "examples" / f"{kind}.puz", [HERE / "twins/founding.py", kind], make)


def solving(script: Path) -> Workload:
    """These take the made-up input that lies beside the script."""
    twin = HERE / "twins" / f"{script.stem}.py"
    return Workload(script.stem, script, [twin], lambda _: script.with_suffix(".txt").read_text().rstrip())


def groups() -> dict[str, list[Workload]]:
    solutions = ["parse", "memo", "dijkstra", "life", "machine", "texts", "mixing", "queens", "table", "pairs"]
    return {
        "Kernels": [plain(name) for name in ["fib", "loop", "hash", "pipe", "bfs"]],
        "Solutions": [plain(name) for name in solutions],
        "Hard cases": [plain(name) for name in ["messages", "subsets", "stencil"]],
        "Graphs": [plain(name) for name in ["cliques", "min_cut"]],
        "Founding puzzles": [founding(kind, scale) for kind in ["fold", "guard", "claw"] for scale in [1, 10]],
    }


def wall_time(command: Command) -> float:
    words = [str(word) for word in command]
    silence = [(os.POSIX_SPAWN_OPEN, fd, os.devnull, os.O_RDWR, 0) for fd in (0, 1, 2)]
    started = time.perf_counter()
    os.waitpid(os.posix_spawnp(words[0], words, os.environ, file_actions=silence), 0)
    return time.perf_counter() - started


def race(commands: list[Command], seconds: float) -> list[Timing]:
    """The best time of each command over rounds that last about `seconds`, and its peak memory."""
    # GNU time is a small process; a child of this one would start with Python's own peak.
    runs = [
        subprocess.run(["time", "-f", "%M", *command], stdin=subprocess.DEVNULL, capture_output=True, text=True)
        for command in commands
    ]
    for command, run in zip(commands, runs, strict=True):
        if run.returncode or run.stdout != runs[0].stdout:
            sys.exit(f"{command} printed\n{run.stdout}{run.stderr}instead of\n{runs[0].stdout}")
    rounds: list[list[float]] = []
    deadline = time.perf_counter() + seconds
    while not rounds or time.perf_counter() < deadline:
        rounds.append([wall_time(command) for command in commands])
    peaks = [int(run.stderr.split()[-1]) / 1024 for run in runs]
    return [Timing(min(times), peak) for times, peak in zip(zip(*rounds, strict=True), peaks, strict=True)]


def measure(workload: Workload, options: argparse.Namespace, python: str) -> list[Timing]:
    with tempfile.TemporaryDirectory() as folder:
        inputs = [Path(folder) / "input.txt"] if workload.make else []
        if workload.make:
            inputs[0].write_text(workload.make(Random(1)) + "\n")
        commands: list[Command] = [
            [options.puz, "--threads=1", workload.script, *inputs],
            [python, *workload.twin, *inputs],
        ]
        if workload.lua:
            commands += [["lua5.4", workload.lua], ["luajit", workload.lua], ["pypy3", *workload.twin]]
        return race(commands, options.seconds)


def report(title: str, workloads: list[Workload], options: argparse.Namespace) -> None:
    peers = ["Lua", "LuaJIT", "PyPy"] if all(workload.lua for workload in workloads) else []
    print(f"\n### {title}\n")
    print(row("Workload", "puz ms", "Python ms", "Times faster", *peers, "puz MB", "Python MB"))
    print(row("---", *["--:"] * (5 + len(peers))))
    ratios = []
    for workload in workloads:
        puz, python, *others = measure(workload, options, options.solver_python if title == SOLVERS else options.python)
        ratios.append([python.seconds / timing.seconds for timing in [puz, *others]])
        times = [f"{puz.seconds * 1000:.1f}", f"{python.seconds * 1000:.0f}", *(f"{it:.1f}" for it in ratios[-1])]
        print(row(workload.name, *times, f"{puz.megabytes:.0f}", f"{python.megabytes:.0f}"), flush=True)
    print(row("geometric mean", "", "", *(f"{geometric_mean(it):.1f}" for it in zip(*ratios, strict=True)), "", ""))


def row(*cells: str) -> str:
    return "|" + "".join(f" {cell} |" if cell else " |" for cell in cells)


def report_variants(options: argparse.Namespace) -> None:
    """Times puz against itself, on two ways to the same answer."""
    puz, folder = options.puz, HERE / "variants"

    def alone(name: str) -> Command:
        return [puz, "--threads=1", folder / f"{name}.puz"]

    logic = (folder / "logic.puz").read_text()
    pairs: dict[str, list[Command]] = {
        "Logic beside an unused `solve`, against none": [
            [puz, "--threads=1", "-e", f"fn unused() = solve x: nat {{ x == 1 }}\n{logic}"],
            alone("logic"),
        ],
        "Logic in the REPL, against a script": [
            ["sh", "-c", '"$0" repl < "$1"', puz, folder / "logic.puz"],
            alone("logic"),
        ],
        "A pipeline of sequences, against a loop": [alone("pipeline"), alone("by_hand")],
        "The same held in names, against a loop": [alone("held_pipeline"), alone("by_hand")],
        "An `inout` call, against its body in place": [alone("inout"), alone("assigned")],
        "An update and a slice, against assignments": [alone("updated"), alone("assigned")],
        "A tight loop under `--profile`, against none": [[*alone("by_hand"), "--profile"], alone("by_hand")],
    }
    for title, name in [
        ("Even work", "even_work"),
        ("An endless search", "search"),
        ("Two parts", "two_parts"),
        ("Cheap passes", "cheap_passes"),
    ]:
        pairs[f"{title} on one thread, against two"] = [alone(name), [puz, "--threads=2", folder / f"{name}.puz"]]
    print("\n### puz against itself\n")
    print(row("Work", "ms", "The other's ms", "Times as long", "MB"))
    print(row("---", *["--:"] * 4))
    for title, commands in pairs.items():
        one, other = race(commands, options.seconds)
        times = [f"{one.seconds * 1000:.0f}", f"{other.seconds * 1000:.0f}", f"{one.seconds / other.seconds:.2f}"]
        print(row(title, *times, f"{one.megabytes:.0f}"), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="run only the workloads whose names start with one of these")
    parser.add_argument("--puz", help="the binary to time; by default a release build is made")
    parser.add_argument("--python", default="/usr/bin/python3")
    parser.add_argument("--solver-python", help="a Python that has z3-solver and sympy, to time `solve` too")
    parser.add_argument("--seconds", type=float, default=3, help="how long to repeat each workload")
    options = parser.parse_args()
    if missing := [tool for tool in (options.python, "lua5.4", "luajit", "pypy3", "time") if not shutil.which(tool)]:
        sys.exit(f"not found: {', '.join(missing)} (on Debian: apt-get install python3 lua5.4 luajit pypy3 time)")
    if not options.puz:
        subprocess.run(["cargo", "build", "--release"], cwd=PROJECT, check=True)
        options.puz = PROJECT / "target/release/puz"

    tables = groups()
    if options.solver_python:
        scripts = ["examples/factory.puz", "examples/lights.puz", "benches/workloads/linsolve.puz"]
        tables[SOLVERS] = [solving(PROJECT / script) for script in scripts]
    wanted = tuple(options.names or [""])
    for title, workloads in tables.items():
        if chosen := [workload for workload in workloads if workload.name.startswith(wanted)]:
            report(title, chosen, options)
    if "variants".startswith(wanted):
        report_variants(options)
    if "growth".startswith(wanted) and (flagged := growth.report(options.puz)):
        sys.exit(f"grows too fast: {'; '.join(flagged)}")


if __name__ == "__main__":
    main()
