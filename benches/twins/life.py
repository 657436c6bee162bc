import sys
from collections import Counter
from pathlib import Path


def main() -> None:
    rows = Path(sys.argv[1]).read_text().split()
    alive = {(x, y) for y, row in enumerate(rows) for x, cell in enumerate(row) if cell == "#"}
    around = [(dx, dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1) if dx or dy]
    for _ in range(60):
        near = Counter((x + dx, y + dy) for x, y in alive for dx, dy in around)
        alive = {p for p, n in near.items() if n == 3 or (n == 2 and p in alive)}
    print(len(alive))


main()
