"""The twin of examples/lights.puz, with z3's optimizer."""

import sys
from pathlib import Path

import z3


def fewest(buttons: list[list[int]], pattern: str) -> int:
    presses = z3.IntVector("presses", len(buttons))
    laps = z3.IntVector("laps", len(pattern))
    model = z3.Optimize()
    model.add([n >= 0 for n in presses + laps])
    for k, light in enumerate(pattern):
        toggles = z3.Sum([presses[i] for i, b in enumerate(buttons) if k in b])
        model.add(toggles == int(light == "#") + 2 * laps[k])
    best = model.minimize(z3.Sum(presses))
    if model.check() != z3.sat:
        sys.exit(f"no presses light {pattern}")
    return int(best.value().as_long())


def main() -> None:
    total = 0
    for line in Path(sys.argv[1]).read_text().splitlines():
        pattern, *wiring = (word[1:-1] for word in line.split())
        total += fewest([[int(k) for k in b.split(",")] for b in wiring], pattern)
    print(f"part 1: {total}")


if __name__ == "__main__":
    main()
