#!/usr/bin/env python3
"""Time logic puzzles: puz as a whole process, beside CP-SAT on one worker after its imports."""

import argparse
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from random import Random
from statistics import geometric_mean

import logic_inputs as made
from run import HERE, PROJECT, row

EXAMPLES, OWN = PROJECT / "examples", HERE / "workloads/logic"


def workloads() -> dict[str, tuple[Path, str]]:
    """For each name, a script and its input. The twin is named after the script."""
    examples = ["alphametic", "cages", "fence", "hitori", "picross"]
    hard_sudokus = (OWN / "sudoku.txt").read_text()
    return {name: (EXAMPLES / f"{name}.puz", (EXAMPLES / f"{name}.txt").read_text()) for name in examples} | {
        "cargo 60": (OWN / "cargo.puz", made.crates(Random(1), 60)),
        "colours 50": (OWN / "colours.puz", made.clashes(Random(1), 50)),
        "cover 3x20": (OWN / "cover.puz", made.pentominoes(20, 3)),
        "knight 12": (OWN / "knight.puz", "12"),
        "langford 8": (OWN / "langford.puz", "8"),
        "magic 4": (OWN / "magic.puz", "4"),
        "mines 30x16": (EXAMPLES / "mines.puz", made.minefield(Random(1), 30, 16, 99)),
        "picross 30x30": (EXAMPLES / "picross.puz", (OWN / "picross30.txt").read_text()),
        "queens 10, 50": (EXAMPLES / "queens.puz", "10 50"),
        "queens 200": (EXAMPLES / "queens.puz", "1 200"),
        "round_trip 20": (OWN / "round_trip.puz", made.stops(Random(1), 20)),
        "ruler 8": (OWN / "ruler.puz", "8"),
        "sudoku x1000": (OWN / "sudoku.puz", made.shuffled_sudokus(Random(1), hard_sudokus, 1000)),
        "sudoku 25x25": (OWN / "sudoku.puz", (OWN / "sudoku25.txt").read_text()),
        "workshop 8x8": (EXAMPLES / "workshop.puz", made.orders(Random(1), 8, 8)),
    }


def run(command: list[str | Path], patience: float) -> tuple[str, float, float]:
    """What it printed, the last number on its standard error, and the seconds that it took."""
    started = time.perf_counter()
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=patience)
    seconds = time.perf_counter() - started
    if done.returncode:
        sys.exit(f"{command} failed:\n{done.stderr}")
    return done.stdout, float(["0", *done.stderr.split()][-1]), seconds


def race(script: Path, data: Path, options: argparse.Namespace) -> tuple[float, float, float]:
    """The best seconds of puz and of its twin, and the megabytes of puz."""
    answer, kilobytes, _ = run(["time", "-f", "%M", options.puz, script, data], options.patience)
    ours, theirs = [], []
    for _round in range(options.rounds):
        ours.append(run([options.puz, script, data], options.patience)[2])
        if options.patience in theirs:
            continue
        try:
            printed, seconds, _ = run([options.python, HERE / "twins/cp_sat.py", script.stem, data], options.patience)
        except subprocess.TimeoutExpired:
            printed, seconds = answer, options.patience
        if printed != answer:
            sys.exit(f"{script.name} printed\n{answer}but its twin\n{printed}")
        theirs.append(seconds)
    return min(ours), min(theirs), kilobytes / 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="run only the workloads whose names start with one of these")
    parser.add_argument("--puz", default=PROJECT / "target/release/puz", help="the binary to time")
    parser.add_argument("--python", default=sys.executable, help="a Python that has ortools")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--patience", type=float, default=60, help="the seconds after which a run is stopped")
    options = parser.parse_args()
    print(row("Puzzle", "puz ms", "CP-SAT ms", "Times faster", "puz MB"))
    print(row("---", *["--:"] * 4))
    ratios = []
    with tempfile.TemporaryDirectory() as folder:
        data = Path(folder) / "input.txt"
        for name, (script, text) in sorted(workloads().items()):
            if name.startswith(tuple(options.names or [""])):
                data.write_text(text)
                ours, theirs, megabytes = race(script, data, options)
                ratios.append(theirs / ours)
                over = "over " if theirs == options.patience else ""
                times = [f"{ours * 1000:.1f}", f"{over}{theirs * 1000:.0f}", f"{over}{ratios[-1]:.1f}"]
                print(row(name, *times, f"{megabytes:.0f}"), flush=True)
    print(row("geometric mean", "", "", f"{geometric_mean(ratios):.1f}", ""))


if __name__ == "__main__":
    main()
