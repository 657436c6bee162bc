"""Made-up inputs for the scripts in workloads/."""

from itertools import combinations, pairwise
from random import Random


def parse(rng: Random) -> str:
    names = ["".join(rng.choices("abcdefghij", k=rng.randint(3, 9))) for _ in range(2000)]

    def point() -> str:
        return f"{rng.randint(-999, 999)},{rng.randint(-999, 999)}"

    lines = (f"{rng.choice(names)} moves {rng.randint(1, 99)} from {point()} to {point()}" for _ in range(100_000))
    return "\n".join(lines)


def memo(rng: Random) -> str:
    def record() -> str:
        row = "#" + "".join(rng.choices("#.", k=rng.randint(10, 18)))
        runs = ",".join(str(len(run)) for run in row.split(".") if run)
        return "".join("?" if rng.random() < 0.6 else cell for cell in row) + " " + runs

    parts = sorted({"".join(rng.choices("bgruw", k=rng.randint(2, 6))) for _ in range(400)})
    words = ("".join(rng.choices(parts, k=13)) for _ in range(300))
    return "\n\n".join(["\n".join(record() for _ in range(1000)), " ".join(parts), "\n".join(words)])


def dijkstra(rng: Random) -> str:
    return "\n".join("".join(rng.choices("123456789", k=250)) for _ in range(250))


def life(rng: Random) -> str:
    return "\n".join("".join(rng.choices("#..", k=150)) for _ in range(150))


def machine(rng: Random) -> str:
    inner = [f"mul a {rng.randint(3, 99)}", "add a c", "mod a 1000003", "add c -1", "jnz c -4"]
    return "\n".join(["set b 600", "set c 1000", *inner, "add b -1", "jnz b -7"])


def pairs(rng: Random) -> str:
    return "\n".join(",".join(str(rng.randrange(100_000)) for _ in range(3)) for _ in range(800))


def messages(rng: Random) -> str:
    def module(n: int) -> str:
        outs = rng.sample(range(n + 1, 40), min(2, 39 - n))
        return f"{'&' if n % 4 else '%'}m{n} -> " + " ".join(f"m{out}" for out in outs)

    return "\n".join(module(n) for n in range(40))


def subsets(rng: Random) -> str:
    return "\n".join(" ".join(str(n - rng.randint(1, 9)) for _ in range(rng.randint(1, 3))) for n in range(3000))


def stencil(rng: Random) -> str:
    picture = "\n".join("".join(rng.choices("01", k=100)) for _ in range(100))
    return "".join(rng.choices("01", k=512)) + "\n\n" + picture


def edge_list(edges: set[tuple[int, int]], rng: Random) -> str:
    return "\n".join(f"n{a}-n{b}" for a, b in rng.sample(sorted(edges), len(edges)))


def cliques(rng: Random) -> str:
    """One full group of 13, and 35 that each lack a few links; then stray links, up to 13 a machine on average."""
    edges: set[tuple[int, int]] = set()
    for first in range(0, 468, 13):
        pairs = list(combinations(range(first, first + 13), 2))
        edges.update(rng.sample(pairs, len(pairs) - (3 if first else 0)))
    while len(edges) < 500 * 13 // 2:
        a, b = rng.randrange(468), rng.randrange(468, 500)
        edges.add((a, b))
    return edge_list(edges, rng)


def min_cut(rng: Random) -> str:
    """Two halves, each of two rings through all its parts and some stray wires, and three wires between them."""
    halves = [range(730), range(730, 1500)]
    edges = {(rng.choice(halves[0]), rng.choice(halves[1])) for _ in range(3)}
    for half in halves * 2:
        ring = rng.sample(half, len(half))
        while any((min(pair), max(pair)) in edges for pair in pairwise(ring + ring[:1])):
            rng.shuffle(ring)
        edges.update((min(pair), max(pair)) for pair in pairwise(ring + ring[:1]))
    while len(edges) < 3300:
        a, b = sorted(rng.sample(rng.choice(halves), 2))
        edges.add((a, b))
    return edge_list(edges, rng)
