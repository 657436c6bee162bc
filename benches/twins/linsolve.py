"""The twin of benches/workloads/linsolve.puz, with sympy's linsolve."""

import sys
from pathlib import Path

import sympy


def main() -> None:
    lines = Path(sys.argv[1]).read_text().splitlines()
    rows = [[int(word) for word in line.split()] for line in lines]
    (solution,) = sympy.linsolve(sympy.Matrix(rows))
    print(f"part 1: {sum(solution)}")


if __name__ == "__main__":
    main()
