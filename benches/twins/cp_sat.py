"""The twins of the logic workloads, with CP-SAT on one worker: `cp_sat.py KIND INPUT`.

The seconds after the imports go to standard error.
"""

import re
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import combinations, pairwise, product
from math import isqrt
from pathlib import Path

from ortools.sat.python import cp_model
from ortools.sat.python.cp_model import IntVar

Point = tuple[int, int]


class Counter(cp_model.CpSolverSolutionCallback):  # type: ignore[misc, unused-ignore]
    total = 0

    def on_solution_callback(self) -> None:
        self.total += 1


class Puzzle:
    def __init__(self) -> None:
        self.model = cp_model.CpModel()
        self.solver = cp_model.CpSolver()
        self.solver.parameters.num_workers = 1

    def number(self, least: int, greatest: int) -> IntVar:
        return self.model.new_int_var(least, greatest, "")

    def flag(self) -> IntVar:
        return self.model.new_bool_var("")

    def is_possible(self) -> bool:
        return bool(self.solver.solve(self.model) == cp_model.OPTIMAL)

    def some(self, shown: Sequence[IntVar]) -> list[int]:
        if not self.is_possible():
            sys.exit("there is no solution")
        return [self.solver.value(var) for var in shown]

    def only(self, shown: Sequence[IntVar]) -> list[int]:
        values = self.some(shown)
        self.model.add_forbidden_assignments(shown, [values])
        if self.is_possible():
            sys.exit("there are several solutions")
        return values

    def least(self, cost: cp_model.LinearExprT) -> int:
        self.model.minimize(cost)
        self.some([])
        return int(round(self.solver.objective_value))

    def count(self) -> int:
        self.solver.parameters.enumerate_all_solutions = True
        counter = Counter()
        self.solver.solve(self.model, counter)
        return counter.total

    def loop(self, nodes: Sequence[Point], edges: dict[tuple[Point, Point], IntVar], may_skip: bool) -> None:
        number = {node: n for n, node in enumerate(nodes)}
        arcs = [(n, n, self.flag()) for n in number.values() if may_skip]
        for (a, b), edge in edges.items():
            there, back = self.flag(), self.flag()
            self.model.add(there + back == edge)
            arcs += [(number[a], number[b], there), (number[b], number[a], back)]
        self.model.add_circuit(arcs)


def ints(text: str) -> list[int]:
    return [int(word) for word in re.findall(r"-?\d+", text)]


def table(text: str) -> list[list[int]]:
    return [ints(line) for line in text.splitlines()]


def cells(text: str) -> dict[Point, str]:
    return {(x, y): c for y, line in enumerate(text.splitlines()) for x, c in enumerate(line)}


def sides(p: Point) -> list[Point]:
    return [(p[0] + dx, p[1] + dy) for dx, dy in [(1, 0), (0, 1), (-1, 0), (0, -1)]]


def latin_square(puzzle: Puzzle, side: int) -> list[IntVar]:
    cell = [puzzle.number(1, side) for _ in range(side * side)]
    for k in range(side):
        puzzle.model.add_all_different(cell[k * side : (k + 1) * side])
        puzzle.model.add_all_different(cell[k::side])
    return cell


def sudoku(text: str) -> Iterator[object]:
    total = 0
    for clues in table(text):
        puzzle, side = Puzzle(), isqrt(len(clues))
        cell, box = latin_square(puzzle, side), isqrt(side)
        for top, left in product(range(0, side, box), repeat=2):
            puzzle.model.add_all_different(cell[(top + k // box) * side + left + k % box] for k in range(side))
        for var, clue in zip(cell, clues, strict=True):
            if clue:
                puzzle.model.add(var == clue)
        total += sum(at * n for at, n in enumerate(puzzle.only(cell)))
    yield total


def cages(text: str) -> Iterator[object]:
    plan, targets = text.split("\n\n")
    puzzle, names = Puzzle(), list(cells(plan).values())
    side = isqrt(len(names))
    cell = latin_square(puzzle, side)
    for line in targets.splitlines():
        cage = [var for var, name in zip(cell, names, strict=True) if name == line[0]]
        target, sign = int(line[3:-1]), line[-1]
        if sign == "+":
            puzzle.model.add(sum(cage) == target)
        elif sign == "*":
            puzzle.model.add_multiplication_equality(target, cage)
        else:
            pairs = [(n, n + target if sign == "-" else n * target) for n in range(1, side + 1)]
            puzzle.model.add_allowed_assignments(cage, pairs + [(b, a) for a, b in pairs])
    digits = "".join(map(str, puzzle.only(cell)))
    yield " ".join(digits[at : at + side] for at in range(0, len(digits), side))


def picross(text: str) -> Iterator[object]:
    by_row, by_column = map(table, text.split("\n\n"))
    puzzle, width = Puzzle(), len(by_column)
    paint = [puzzle.flag() for _ in range(width * len(by_row))]
    lines = [paint[y * width : (y + 1) * width] for y in range(len(by_row))] + [paint[x::width] for x in range(width)]
    for line, runs in zip(lines, by_row + by_column, strict=True):
        pattern = [0] + [bit for run in runs if run for bit in [1] * run + [0]]
        moves = [(at, bit, at + 1) for at, bit in enumerate(pattern[1:])]
        moves += [(at, 0, at) for at, bit in enumerate(pattern) if not bit]
        puzzle.model.add_automaton(line, 0, [len(pattern) - 1, max(len(pattern) - 2, 0)], moves)
    yield sum(at % width * (at // width) for at, bit in enumerate(puzzle.only(paint)) if bit)


def fence(text: str) -> Iterator[object]:
    puzzle, fields = Puzzle(), cells(text)
    width, height = max(fields)
    posts = list(product(range(width + 2), range(height + 2)))
    fenced = {(p, q): puzzle.flag() for p in posts for q in sides(p)[:2] if q in posts}
    puzzle.loop(posts, fenced, may_skip=True)
    for (x, y), clue in fields.items():
        if clue != ".":
            corners = product([x, x + 1], [y, y + 1])
            puzzle.model.add(sum(fenced.get(ends, 0) for ends in combinations(corners, 2)) == int(clue))
    yield sum(puzzle.only(list(fenced.values())))


def hitori(text: str) -> Iterator[object]:
    puzzle, letters = Puzzle(), cells(text)
    clear = {p: puzzle.flag() for p in letters}
    alike = defaultdict(list)
    for p, letter in letters.items():
        alike[letter, "column", p[0]].append(clear[p])
        alike[letter, "row", p[1]].append(clear[p])
    for rivals in alike.values():
        puzzle.model.add_at_most_one(rivals)
    # One of the first two cells is clear, and each other clear cell leans on one that is nearer to it.
    depth = {p: puzzle.number(0, len(letters)) for p in letters}
    for p in letters:
        excuses = [~clear[p]] + ([~clear[0, 0]] if p == (1, 0) else [])
        for q in filter(letters.__contains__, sides(p)):
            puzzle.model.add_bool_or(clear[p], clear[q])
            excuses.append(leans := puzzle.flag())
            puzzle.model.add_implication(leans, clear[q])
            puzzle.model.add(depth[q] < depth[p]).only_enforce_if(leans)
        if p != (0, 0):
            puzzle.model.add_bool_or(excuses)
    found = puzzle.only(list(clear.values()))
    yield "".join(letter for letter, is_clear in zip(letters.values(), found, strict=True) if not is_clear)


def queens(text: str) -> Iterator[object]:
    def board(size: int) -> Puzzle:
        puzzle = Puzzle()
        column = [puzzle.number(0, size - 1) for _ in range(size)]
        for slope in (0, 1, -1):
            puzzle.model.add_all_different(x + slope * y for y, x in enumerate(column))
        return puzzle

    small, large = ints(text)
    yield board(small).count()
    yield str(board(large).is_possible()).lower()


def mines(text: str) -> Iterator[object]:
    header, picture = text.split("\n\n")
    puzzle, field = Puzzle(), cells(picture)
    mined = {p: puzzle.flag() for p, c in field.items() if c == "#"}
    puzzle.model.add(sum(mined.values()) == ints(header)[0])
    for (x, y), c in field.items():
        if c.isdigit():
            puzzle.model.add(sum(mined.get(q, 0) for q in product(range(x - 1, x + 2), range(y - 1, y + 2))) == int(c))
    sure = dict(zip(mined, puzzle.some(list(mined.values())), strict=True))
    while True:
        puzzle.model.add_bool_or(~mined[p] if value else mined[p] for p, value in sure.items())
        if not puzzle.is_possible():
            break
        sure = {p: value for p, value in sure.items() if puzzle.solver.value(mined[p]) == value}
    yield len(sure) - sum(sure.values())
    yield sum(sure.values())


def workshop(text: str) -> Iterator[object]:
    puzzle, horizon = Puzzle(), sum(ints(text))
    benches, finish = defaultdict(list), puzzle.number(0, horizon)
    for line in text.splitlines():
        ready: cp_model.LinearExprT = 0
        for bench, minutes in re.findall(r"(\w+) for (\d+)", line):
            start = puzzle.number(0, horizon)
            puzzle.model.add(start >= ready)
            benches[bench].append(puzzle.model.new_fixed_size_interval_var(start, int(minutes), ""))
            ready = start + int(minutes)
        puzzle.model.add(finish >= ready)
    for visits in benches.values():
        puzzle.model.add_no_overlap(visits)
    yield puzzle.least(finish)


def alphametic(text: str) -> Iterator[object]:
    totals = []
    for line in text.splitlines():
        puzzle, words = Puzzle(), re.findall(r"\w+", line)
        initials = {word[0] for word in words}
        digit = {c: puzzle.number(int(c in initials), 9) for c in dict.fromkeys("".join(words))}
        *terms, result = [sum(10**k * digit[c] for k, c in enumerate(reversed(word))) for word in words]
        puzzle.model.add_all_different(digit.values())
        puzzle.model.add(sum(terms) == result)
        found = dict(zip(digit, puzzle.only(list(digit.values())), strict=True))
        totals.append(int("".join(str(found[c]) for c in words[-1])))
    yield totals


def colours(text: str) -> Iterator[object]:
    puzzle, masts = Puzzle(), max(ints(text)) + 1
    channel, top = [puzzle.number(0, masts - 1) for _ in range(masts)], puzzle.number(0, masts - 1)
    for a, b in table(text):
        puzzle.model.add(channel[a] != channel[b])
    puzzle.model.add_max_equality(top, channel)
    yield puzzle.least(top + 1)


def ruler(text: str) -> Iterator[object]:
    puzzle, gaps = Puzzle(), int(text) - 1
    mark = [puzzle.number(0, gaps**3 if k else 0) for k in range(gaps + 1)]
    distances = []
    for a, b in combinations(mark, 2):
        distances.append(puzzle.number(1, gaps**3))
        puzzle.model.add(distances[-1] == b - a)
    puzzle.model.add_all_different(distances)
    puzzle.model.add(mark[1] - mark[0] < mark[-1] - mark[-2])
    yield puzzle.least(mark[-1])


def magic(text: str) -> Iterator[object]:
    puzzle, side = Puzzle(), int(text)
    number = [puzzle.number(1, side * side) for _ in range(side * side)]
    puzzle.model.add_all_different(number)
    lines = [line for k in range(side) for line in (number[k * side : (k + 1) * side], number[k::side])]
    for line in [*lines, number[:: side + 1], number[side - 1 : -1 : side - 1]]:
        puzzle.model.add(sum(line) == side * (side * side + 1) // 2)
    for a, b in [*pairwise([0, side - 1, -side]), (0, -1)]:
        puzzle.model.add(number[a] < number[b])
    yield puzzle.count()


def cover(text: str) -> Iterator[object]:
    puzzle, takers = Puzzle(), defaultdict(list)
    for way in text.splitlines():
        is_laid = puzzle.flag()
        for thing in way.split():
            takers[thing].append(is_laid)
    for rivals in takers.values():
        puzzle.model.add_exactly_one(rivals)
    yield puzzle.count()


def round_trip(text: str) -> Iterator[object]:
    puzzle, stops = Puzzle(), table(text)
    arcs = [(a, b, puzzle.flag()) for a, b in product(range(len(stops)), repeat=2) if a != b]
    puzzle.model.add_circuit(arcs)
    yield puzzle.least(sum(sum(abs(stops[a][k] - stops[b][k]) for k in (0, 1)) * taken for a, b, taken in arcs))


def cargo(text: str) -> Iterator[object]:
    puzzle, (limits, *crates) = Puzzle(), table(text)
    loaded = [puzzle.flag() for _ in crates]
    worth, *sizes = [cp_model.LinearExpr.weighted_sum(loaded, column) for column in zip(*crates, strict=True)]
    for size, limit in zip(sizes, limits, strict=True):
        puzzle.model.add(size <= limit)
    yield -puzzle.least(-worth)


def langford(text: str) -> Iterator[object]:
    puzzle, n = Puzzle(), int(text)
    first = {k: puzzle.number(0, 2 * n - k - 2) for k in range(1, n + 1)}
    puzzle.model.add_all_different(at + gap for k, at in first.items() for gap in (0, k + 1))
    yield puzzle.count()


def knight(text: str) -> Iterator[object]:
    puzzle, squares = Puzzle(), list(product(range(int(text)), range(int(text))))
    taken = {(a, b): puzzle.flag() for a, b in combinations(squares, 2) if abs((a[0] - b[0]) * (a[1] - b[1])) == 2}
    puzzle.loop(squares, taken, may_skip=False)
    yield sum(puzzle.some(list(taken.values())))


def main() -> None:
    started = time.perf_counter()
    parts: Callable[[str], Iterator[object]] = globals()[sys.argv[1]]
    for number, answer in enumerate(parts(Path(sys.argv[2]).read_text().rstrip()), 1):
        print(f"part {number}: {answer}")
    print(time.perf_counter() - started, file=sys.stderr)


if __name__ == "__main__":
    main()
