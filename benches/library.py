#!/usr/bin/env python3
"""Time each library function beside the natural Python, on small and on large arguments."""

import argparse
import importlib
import json
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from statistics import geometric_mean
from typing import Any

from growth import cpu_seconds
from run import HERE, PROJECT, row

USUAL_SIZES = "8 100000"
CHECKED_CALLS = 3
LOSS = 1.5  # times Python's time
MODULES = "datetime decimal bisect collections fractions functools hashlib heapq itertools json math operator re string"


@dataclass
class Case:
    name: str
    size: int
    puz: list[str]  # the set-up, then what is timed
    python: list[str]


def read_cases() -> tuple[list[Case], set[str]]:
    """The cases of library.txt, and the functions that it exempts."""
    _, values, exempt, *tables = (HERE / "library.txt").read_text().split("\n\n")
    cases = []
    for line in "\n".join(tables).splitlines():
        title, puz, python = line.split(" | ")
        name, _, sizes = title.partition(" @ ")
        ours, theirs = [puz], [python]
        for declared, our_value, their_value in (it.split(" | ") for it in reversed(values.splitlines())):
            word = declared.split()[1]
            if re.search(rf"\b{word}\b", " ".join(ours + theirs)):
                ours.insert(0, f"{declared} = {our_value}")
                theirs.insert(0, f"{word} = {their_value}")
        cases += [Case(name, int(size), ours, theirs) for size in (sizes or USUAL_SIZES).split()]
    return cases, {name for line in exempt.splitlines() for name in line.split(" | ")[0].split()}


def keeping_result(work: str) -> str:
    before, semicolon, last = work.rpartition("; ")
    return f"{before}{semicolon}result = {last}"


def python_function(case: Case) -> Callable[[int], tuple[float, Any]]:
    """From a number of calls to the time they take and the last result."""
    scope: dict[str, Any] = {"clock": time.process_time}
    scope |= {name: importlib.import_module(name) for name in MODULES.split()}
    scope |= vars(importlib.import_module("twins.by_hand"))
    loop = f"for i in range(calls): {keeping_result(case.python[-1])}"
    body = [f"n = {case.size}", *case.python[:-1], "began = clock()", loop, "return clock() - began, result"]
    exec("\n    ".join(["def run(calls):", *body]), scope)
    function: Callable[[int], tuple[float, Any]] = scope["run"]
    return function


def run_puz(puz: str, case: Case, calls: int, ending: str = "", *arguments: str) -> float:
    loop = f"for i in 0..{calls} {{ {keeping_result(case.puz[-1])} }}"
    script = "\n".join(["fn run() {", f"let n = {case.size}", *case.puz[:-1], "var result = none", loop, "result", "}"])
    before = cpu_seconds()
    command = [puz, "--threads=1", "-e", f"{script}\nlet result = run()\n{ending}", *arguments]
    run = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    if run.returncode:
        raise ValueError(run.stderr)
    return cpu_seconds() - before


def literal(value: object) -> str:
    """As puz's `parse` reads it."""
    match value:
        case dict():
            return "{" + ",".join(f"{literal(key)}:{literal(item)}" for key, item in value.items()) + "}"
        case set() | frozenset():
            return "{" + ",".join(map(literal, value)) + "}" if value else "set()"
        case list() | tuple():
            return "[" + ",".join(map(literal, value)) + "]"
        case range():
            return f"{value.start}..{value.stop}"
        case Fraction():
            return str(value)
    return json.dumps(value)


def check(puz: str, case: Case, expected: object) -> None:
    # Unlike `==`, `in` takes a list for its tuple.
    ending = """let found = if kind(result) == "grid" { result.rows() } else { result }
        assert(found in [input.parse()], f"puz gives {str(found).take(200)}, and Python {input.take(200)}")"""
    with tempfile.NamedTemporaryFile("w") as file:
        print(literal(expected), file=file, flush=True)
        run_puz(puz, case, CHECKED_CALLS, ending, file.name)


def per_call(seconds_for: Callable[[int], float], least: float) -> float:
    """The better of two runs that have enough calls to last `least` seconds."""
    calls = 1
    while (seconds := seconds_for(calls)) < least:
        calls = int(calls * min(max(1.5 * least / max(seconds, 1e-9), 2), 30))
    return min(seconds, max(seconds_for(calls), least / 2)) / calls


def measure(puz: str, case: Case, least: float) -> tuple[float, float]:
    python = python_function(case)
    check(puz, case, python(CHECKED_CALLS)[1])
    set_up = min(run_puz(puz, case, 0) for _ in range(2))
    ours = per_call(lambda calls: run_puz(puz, case, calls) - set_up, max(least, set_up))
    return ours, per_call(lambda calls: python(calls)[0], least)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="run only the rows whose first word is one of these")
    parser.add_argument("--puz", default=str(PROJECT / "target/release/puz"))
    parser.add_argument("--seconds", type=float, default=0.02, help="the least length of a timed run")
    options = parser.parse_args()
    sys.set_int_max_str_digits(0)
    cases, exempt = read_cases()
    functions = set(re.findall(r"^### `(\w+)", (PROJECT / "docs/library.md").read_text(), re.MULTILINE))
    if missing := functions - exempt - {case.name.split()[0] for case in cases}:
        sys.exit(f"library.txt has no row and no exemption for: {', '.join(sorted(missing))}")
    cases = [case for case in cases if case.name.split()[0] in options.names or not options.names]
    if not cases:
        sys.exit("no row has such a name")
    print(row("Work", "n", "puz µs", "Python µs", "Times Python's time"))
    print(row("---", *["--:"] * 4))
    ratios, failed = {}, []
    for case in cases:
        try:
            ours, theirs = measure(options.puz, case, options.seconds)
        except ValueError as error:
            print(f"{case.name}, n = {case.size}:\n{error}", file=sys.stderr)
            failed.append(case.name)
            continue
        ratios[f"{case.name}, n = {case.size}"] = ratio = ours / theirs
        print(row(case.name, str(case.size), f"{ours * 1e6:.3f}", f"{theirs * 1e6:.3f}", f"{ratio:.2f}"), flush=True)
    if failed:
        sys.exit(f"failed: {'; '.join(failed)}")
    print(f"\nThe geometric mean of {len(ratios)} ratios is {geometric_mean(ratios.values()):.2f}.")
    losses = [f"{name} ({ratio:.1f})" for name, ratio in ratios.items() if ratio > LOSS]
    print(f"Over {LOSS}: {'; '.join(losses) or 'none'}.")


if __name__ == "__main__":
    main()
