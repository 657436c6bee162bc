#!/usr/bin/env python3
"""Time heavy solutions, on one thread and on two, beside another build of puz on one."""

import argparse
import subprocess
import sys
from pathlib import Path
from statistics import geometric_mean

from run import HERE, PROJECT, Command, Timing, row


def timed(command: Command, script: Path) -> Timing:
    run = subprocess.run(
        ["time", "-f", "%e %M", *command, script], stdin=subprocess.DEVNULL, capture_output=True, text=True
    )
    if run.stdout != script.with_suffix(".out").read_text():
        sys.exit(f"{command} printed\n{run.stdout}{run.stderr}for {script.name}")
    seconds, kilobytes = run.stderr.split()[-2:]
    return Timing(float(seconds), int(kilobytes) / 1024)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("other", help="the build to compare with, such as the last release")
    parser.add_argument("folder", nargs="?", default="days", choices=["days", "searches"])
    parser.add_argument("--puz", default=str(PROJECT / "target/release/puz"))
    parser.add_argument("--rounds", type=int, default=1, help="the best of this many runs counts")
    options = parser.parse_args()
    builds = [(options.other, 1), (options.puz, 1), (options.puz, 2)]
    commands: list[Command] = [[puz, f"--threads={threads}"] for puz, threads in builds]
    print(row("Solution", "The other's s", "puz s", "Times faster", "On two threads", "The other's MB", "puz MB"))
    print(row("---", *["--:"] * 6))
    ratios = []
    for script in sorted((HERE / options.folder).glob("*.puz")):
        rounds = [[timed(command, script) for command in commands] for _ in range(options.rounds)]
        other, one, two = (min(runs, key=lambda it: it.seconds) for runs in zip(*rounds, strict=True))
        ratios.append([other.seconds / one.seconds, other.seconds / two.seconds])
        figures = [f"{it:.2f}" for it in [other.seconds, one.seconds, *ratios[-1]]]
        print(row(script.stem, *figures, f"{other.megabytes:.0f}", f"{one.megabytes:.0f}"), flush=True)
    print(row("geometric mean", "", "", *(f"{geometric_mean(it):.2f}" for it in zip(*ratios, strict=True)), "", ""))


if __name__ == "__main__":
    main()
