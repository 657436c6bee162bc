import sys
from pathlib import Path


def main() -> None:
    rules, picture = Path(sys.argv[1]).read_text().split("\n\n")
    table = [int(c) for c in rules]
    rows = [[int(c) for c in row] for row in picture.split()]
    for _ in range(30):
        blank = [[0] * (len(rows[0]) + 4)] * 2
        rows = blank + [[0, 0, *row, 0, 0] for row in rows] + blank
        threes = [[4 * a + 2 * b + c for a, b, c in zip(row, row[1:], row[2:], strict=False)] for row in rows]
        rows = [
            [table[64 * a + 8 * b + c] for a, b, c in zip(*band, strict=True)]
            for band in zip(threes, threes[1:], threes[2:], strict=False)
        ]
    print(sum(map(sum, rows)))


main()
