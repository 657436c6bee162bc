import sys
from functools import cache
from pathlib import Path


@cache
def fillings(row: str, runs: tuple[int, ...]) -> int:
    if not runs:
        return int("#" not in row)
    n = runs[0]
    if len(row) < n:
        return 0
    ways = 0
    if row[0] != "#":
        ways += fillings(row[1:], runs)
    if "." not in row[:n] and row[n : n + 1] != "#":
        ways += fillings(row[n + 1 :], runs[1:])
    return ways


def main() -> None:
    rows, stock, words = Path(sys.argv[1]).read_text().split("\n\n")
    parts = stock.split()

    @cache
    def spellings(word: str) -> int:
        return sum(spellings(word[len(p) :]) for p in parts if word.startswith(p)) if word else 1

    records = map(str.split, rows.splitlines())
    print(sum(fillings("?".join([row] * 5), tuple(map(int, runs.split(","))) * 5) for row, runs in records))
    print(sum(map(spellings, words.split())))


main()
