"""What a Python solution would write for itself, for the rows of library.txt."""

import decimal
import heapq
import math
from collections import deque
from collections.abc import Callable, Iterable
from fractions import Fraction
from typing import Any

Point = tuple[int, int]
Graph = dict[int, set[int]]
Matrix = list[list[int]]
STEPS = [(0, -1), (1, 0), (0, 1), (-1, 0)]


def factors(n: int) -> list[int]:
    found, divisor = [], 2
    while divisor * divisor <= n:
        while n % divisor == 0:
            found.append(divisor)
            n //= divisor
        divisor += 1
    return found + [n] * (n > 1)


def primes_below(n: int) -> list[int]:
    sieve = bytearray([1]) * n
    for p in range(2, math.isqrt(n) + 1):
        if sieve[p]:
            sieve[p * p :: p] = bytes(len(range(p * p, n, p)))
    return [p for p in range(2, n) if sieve[p]]


def crt(pairs: list[Point]) -> int:
    whole = math.prod(m for _, m in pairs)
    return sum(r * (whole // m) * pow(whole // m, -1, m) for r, m in pairs) % whole


def next_value(row: list[int]) -> int:
    return row[-1] + next_value([b - a for a, b in zip(row, row[1:], strict=False)]) if any(row) else 0


def grouped(pairs: Iterable[Point]) -> dict[int, list[int]]:
    groups: dict[int, list[int]] = {}
    for key, item in pairs:
        groups.setdefault(key, []).append(item)
    return groups


def first_repeat(items: list[int]) -> int | None:
    seen = set()
    for item in items:
        if item in seen:
            return item
        seen.add(item)
    return None


def merge(ranges: list[range]) -> list[range]:
    merged: list[range] = []
    for it in sorted(ranges, key=lambda it: it.start):
        if merged and it.start <= merged[-1].stop:
            merged[-1] = range(merged[-1].start, max(merged[-1].stop, it.stop))
        else:
            merged.append(it)
    return merged


def applied(state: object, step: Callable[[Any], object], times: int) -> object:
    for _ in range(times):
        state = step(state)
    return state


def cycle_length(state: object, step: Callable[[Any], object]) -> int:
    seen: dict[object, int] = {}
    while state not in seen:
        seen[state] = len(seen)
        state = step(state)
    return len(seen) - seen[state]


def fixpoint(state: int, step: Callable[[int], int]) -> int:
    while (following := step(state)) != state:
        state = following
    return state


def graph(edges: list[Point]) -> Graph:
    found: Graph = {}
    for a, b in edges:
        found.setdefault(a, set()).add(b)
        found.setdefault(b, set()).add(a)
    return found


def bfs(start: object, following: Callable[[Any], Iterable[Any]]) -> dict[Any, int]:
    costs, queue = {start: 0}, deque([start])
    while queue:
        state = queue.popleft()
        for other in following(state):
            if other not in costs:
                costs[other] = costs[state] + 1
                queue.append(other)
    return costs


def dijkstra(start: int, following: Callable[[int], list[Point]]) -> dict[int, int]:
    costs: dict[int, int] = {}
    queue = [(0, start)]
    while queue:
        cost, state = heapq.heappop(queue)
        if state not in costs:
            costs[state] = cost
            for other, price in following(state):
                heapq.heappush(queue, (cost + price, other))
    return costs


def best_ways(links: Graph, start: int, goal: int) -> dict[int, int]:
    """How many shortest paths lead from each node on one of them to the goal."""
    costs, ways = bfs(start, links.__getitem__), {goal: 1}
    for node in reversed(costs):
        for other in links[node] if node in ways else ():
            if costs[other] == costs[node] - 1:
                ways[other] = ways.get(other, 0) + ways[node]
    return ways


def components(nodes: Iterable[Any], following: Callable[[Any], Iterable[Any]]) -> list[set[Any]]:
    found: list[set[Any]] = []
    seen: set[Any] = set()
    for node in nodes:
        if node not in seen:
            found.append(set(bfs(node, following)))
            seen |= found[-1]
    return found


def around(p: Point) -> list[Point]:
    return [(p[0] + dx, p[1] + dy) for dx, dy in STEPS]


def toposort(after: Graph) -> list[int]:
    waiting = dict.fromkeys(after, 0)
    for others in after.values():
        for other in others:
            waiting[other] += 1
    order = [node for node in after if not waiting[node]]
    for node in order:
        for other in after[node]:
            waiting[other] -= 1
            if not waiting[other]:
                order.append(other)
    return order


def cliques(links: Graph, chosen: set[int], left: set[int], done: set[int]) -> list[set[int]]:
    found = [] if left or done else [chosen]
    for node in list(left):
        found += cliques(links, chosen | {node}, left & links[node], done & links[node])
        left.remove(node)
        done.add(node)
    return found


def spanning_tree(edges: list[tuple[int, int, int]], size: int) -> list[tuple[int, int, int]]:
    parents, tree = list(range(size)), []
    for edge in sorted(edges, key=lambda edge: edge[2]):
        a, b, _ = edge
        while a != parents[a]:
            parents[a] = a = parents[parents[a]]
        while b != parents[b]:
            parents[b] = b = parents[parents[b]]
        if a != b:
            parents[a] = b
            tree.append(edge)
    return tree


def walk(rows: list[list[str]], x: int, y: int, block: Point | None = None) -> tuple[list[tuple[Point, Point]], bool]:
    """The states of a guard that sets out upwards and turns right at each `#`, and whether they loop."""
    states: dict[tuple[Point, Point], None] = {}
    dx, dy = 0, -1
    while (state := ((x, y), (dx, dy))) not in states:
        states[state] = None
        if not (0 <= x + dx < len(rows[0]) and 0 <= y + dy < len(rows)):
            return list(states), False
        if rows[y + dy][x + dx] == "#" or (x + dx, y + dy) == block:
            dx, dy = -dy, dx
        else:
            x, y = x + dx, y + dy
    return list(states), True


def matmul(a: Matrix, b: Matrix, modulus: int) -> Matrix:
    columns = list(zip(*b, strict=True))
    return [[sum(x * y for x, y in zip(row, column, strict=True)) % modulus for column in columns] for row in a]


def matpow(a: Matrix, n: int, modulus: int) -> Matrix:
    if n == 1:
        return a
    half = matpow(matmul(a, a, modulus), n // 2, modulus)
    return matmul(half, a, modulus) if n % 2 else half


def det(matrix: Matrix) -> Fraction:
    """Of a matrix whose rows need no swapping."""
    rows, result = [[Fraction(it) for it in row] for row in matrix], Fraction(1)
    while rows:
        top, *rest = rows
        result *= top[0]
        rows = [[it - row[0] / top[0] * above for it, above in zip(row, top, strict=True)][1:] for row in rest]
    return result


def in_places(work: Callable[[], decimal.Decimal], places: int) -> Fraction:
    with decimal.localcontext(prec=places + 10):
        return Fraction(round(work(), places))
