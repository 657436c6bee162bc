"""The twin of examples/factory.puz, with z3's optimizer."""

import re
import sys
from pathlib import Path

import z3


def ints(text: str) -> list[int]:
    return [int(digits) for digits in re.findall(r"\d+", text)]


def fewest(buttons: list[list[int]], targets: list[int]) -> int:
    presses = z3.IntVector("presses", len(buttons))
    model = z3.Optimize()
    model.add([n >= 0 for n in presses])
    for k, want in enumerate(targets):
        model.add(z3.Sum([presses[i] for i, b in enumerate(buttons) if k in b]) == want)
    best = model.minimize(z3.Sum(presses))
    if model.check() != z3.sat:
        sys.exit(f"no presses reach {targets}")
    return int(best.value().as_long())


def main() -> None:
    total = 0
    for line in Path(sys.argv[1]).read_text().splitlines():
        *buttons, targets = map(ints, line.split())
        total += fewest(buttons, targets)
    print(f"part 1: {total}")


if __name__ == "__main__":
    main()
