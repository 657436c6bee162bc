"""Made-up inputs for the logic workloads."""

from collections.abc import Iterator
from itertools import combinations, product
from math import isqrt
from random import Random

PENTOMINOES = {
    "F": ".## ##. .#.",
    "I": "#####",
    "L": "#### #...",
    "N": "###. ..##",
    "P": "### ##.",
    "T": "### .#. .#.",
    "U": "### #.#",
    "V": "### #.. #..",
    "W": "#.. ##. .##",
    "X": ".#. ### .#.",
    "Y": "#### .#..",
    "Z": "##. .#. .##",
}


def shuffled_sudokus(random: Random, originals: str, count: int) -> str:
    """Copies of the originals with their bands, lines and digits shuffled, which keeps them as hard."""

    def order(box: int) -> list[int]:
        return [band * box + k for band in random.sample(range(box), box) for k in random.sample(range(box), box)]

    def copy(clues: list[int]) -> str:
        side = isqrt(len(clues))
        digits, places = [0, *random.sample(range(1, side + 1), side)], product(order(isqrt(side)), order(isqrt(side)))
        return " ".join(str(digits[clues[y * side + x]]) for y, x in places)

    puzzles = [[int(word) for word in line.split()] for line in originals.splitlines()]
    return "\n".join(copy(puzzles[n % len(puzzles)]) for n in range(count))


def pentominoes(width: int, height: int) -> str:
    def turns(picture: str) -> Iterator[tuple[tuple[int, int], ...]]:
        cells = [(x, y) for y, row in enumerate(picture.split()) for x, c in enumerate(row) if c == "#"]
        for step in range(8):
            cells = [(y, x) if step % 2 else (-x, y) for x, y in cells]
            left, top = map(min, zip(*cells, strict=True))
            yield tuple(sorted((x - left, y - top) for x, y in cells))

    return "\n".join(
        " ".join([name, *(f"{left + x},{top + y}" for x, y in shape)])
        for name, picture in PENTOMINOES.items()
        for shape in sorted(set(turns(picture)))
        for left, top in product(range(width), range(height))
        if all(left + x < width and top + y < height for x, y in shape)
    )


def clashes(random: Random, masts: int) -> str:
    return "\n".join(f"{a} {b}" for a, b in combinations(range(masts), 2) if random.random() < 0.3)


def stops(random: Random, count: int) -> str:
    return "\n".join(f"{n // 1000},{n % 1000}" for n in random.sample(range(1000 * 1000), count))


def crates(random: Random, count: int) -> str:
    sizes = [[random.randint(10, 99) for _ in range(3)] for _ in range(count)]
    rows = [[sum(column) // 3 for column in zip(*sizes, strict=True)]]
    rows += [[sum(crate) // 3 + random.randint(1, 60), *crate] for crate in sizes]
    return "\n".join(" ".join(map(str, row)) for row in rows)


def orders(random: Random, count: int, benches: int) -> str:
    names = ["saw", "lathe", "drill", "plane", "press", "kiln", "forge", "vice", "loom", "brush"][:benches]

    def visits() -> str:
        return ", ".join(f"{bench} for {random.randint(5, 60)}" for bench in random.sample(names, benches))

    return "\n".join(f"Order {chr(ord('A') + n)}: {visits()}" for n in range(count))


def minefield(random: Random, width: int, height: int, mines: int) -> str:
    points = list(product(range(width), range(height)))
    mined = set(random.sample(points, mines))

    def seen(x: int, y: int) -> str:
        around = product(range(x - 1, x + 2), range(y - 1, y + 2))
        return "#" if (x, y) in mined or random.random() < 0.6 else str(sum(q in mined for q in around))

    return f"{mines} mines\n\n" + "\n".join("".join(seen(x, y) for x in range(width)) for y in range(height))
