#!/usr/bin/env python3
"""Time what an editor waits for on a 2,000-line script, beside Python compiling as many lines."""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from itertools import count, cycle
from pathlib import Path
from statistics import median
from typing import Any

PROJECT = Path(__file__).resolve().parent.parent
LINES = 2000
ROUNDS = 41


def long_script() -> list[str]:
    """The code of the examples, each as the body of a function, over and over."""
    lines: list[str] = []
    for number, path in enumerate(cycle(sorted((PROJECT / "examples").glob("*.puz")))):
        code = path.read_text().split("\npart ")[0].split("\nshow ")[0].replace("\nparam ", "\nlet ")
        body = [f"  {line}".rstrip() for line in code.rstrip().split("\n")]
        lines += [f"fn puzzle_{number}() {{", *body, "}", ""]
        if len(lines) >= LINES:
            break
    return lines


class Server:
    def __init__(self, puz: str) -> None:
        self.process = subprocess.Popen([puz, "lsp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.numbers = count(1)

    def send(self, method: str, params: object, **more: int) -> None:
        assert self.process.stdin
        body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **more}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def receive(self) -> dict[str, Any]:
        assert self.process.stdout
        length = int(self.process.stdout.readline().split(b":")[1])
        self.process.stdout.readline()
        return dict(json.loads(self.process.stdout.read(length)))

    def check(self, text: str, errors: int) -> None:
        document = {"uri": "untitled:long", "version": next(self.numbers)}
        self.send("textDocument/didChange", {"textDocument": document, "contentChanges": [{"text": text}]})
        found = [it for it in self.receive()["params"]["diagnostics"] if it["severity"] == 1]
        if len(found) != errors:
            sys.exit(f"expected {errors} errors, but got {found}")


def milliseconds(work: Callable[[], object]) -> list[float]:
    def once() -> float:
        started = time.perf_counter()
        work()
        return (time.perf_counter() - started) * 1000

    return [once() for _ in range(ROUNDS)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--puz", default=str(PROJECT / "target/release/puz"))
    puz = parser.parse_args().puz
    lines = long_script()
    middle = next(at for at in range(len(lines) // 2, len(lines)) if lines[at].startswith("fn ")) + 1
    whole, keys = "\n".join(lines), count()

    def with_line(line: str) -> str:
        return "\n".join([*lines[:middle], line, *lines[middle:]])

    python = "".join(f"def f{n}(xs, k):\n    return [x * k + 1 for x in xs if x % 2]\n" for n in range(len(lines) // 2))

    server = Server(puz)
    server.send("initialize", {"capabilities": {}}, id=0)
    server.receive()
    server.send("textDocument/didOpen", {"textDocument": {"uri": "untitled:long", "version": 0, "text": ""}})
    server.receive()
    with tempfile.TemporaryFile("w+") as untidy:
        untidy.write(whole.replace("{\n", "{  \n"))

        def reformat() -> None:
            untidy.seek(0)
            subprocess.run([puz, "fmt", "-"], stdin=untidy, stdout=subprocess.DEVNULL, check=True)

        times = {
            "Checked when opened": milliseconds(lambda: server.check(whole.replace("puzzle_", f"p{next(keys)}_"), 0)),
            "Checked after a keystroke": milliseconds(lambda: server.check(with_line(f"  print({next(keys)})"), 0)),
            "Checked with a half-typed line": milliseconds(lambda: server.check(with_line(f"  a{next(keys)}."), 1)),
            "Formatted by `puz fmt`": milliseconds(reformat),
        }
    server.process.communicate()
    peer = min(milliseconds(lambda: compile(python, "long.py", "exec")))
    print(f"| {len(lines):,} lines | Best ms | Median ms | Best, over Python's `compile` |\n| --- | --: | --: | --: |")
    for name, taken in times.items():
        print(f"| {name} | {min(taken):.1f} | {median(taken):.1f} | {min(taken) / peer:.2f} |")


if __name__ == "__main__":
    main()
