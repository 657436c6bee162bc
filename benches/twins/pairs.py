import sys
from collections import Counter
from itertools import combinations
from math import prod
from pathlib import Path


def main() -> None:
    points = [tuple(map(int, line.split(","))) for line in Path(sys.argv[1]).read_text().split()]
    leader = list(range(len(points)))

    def squared(pair: tuple[int, int]) -> int:
        (x, y, z), (a, b, c) = points[pair[0]], points[pair[1]]
        return (x - a) * (x - a) + (y - b) * (y - b) + (z - c) * (z - c)

    def top(i: int) -> int:
        if leader[i] != i:
            leader[i] = top(leader[i])
        return leader[i]

    for i, j in sorted(combinations(range(len(points)), 2), key=squared)[:600]:
        leader[top(i)] = top(j)
    print(prod(sorted(Counter(map(top, range(len(points)))).values())[-3:]))


main()
