import sys
from heapq import heappop, heappush
from pathlib import Path


def main() -> None:
    field = [list(map(int, row)) for row in Path(sys.argv[1]).read_text().split()]
    width, height = len(field[0]), len(field)
    best = {(0, 0, 1, 0): 0}
    queue = [(0, (0, 0, 1, 0))]
    while queue:
        cost, state = heappop(queue)
        if cost > best[state]:
            continue
        x, y, dx, dy = state
        if x == width - 1 and y == height - 1:
            print(cost)
            return
        ways = [((x, y, dy, -dx), cost + 5), ((x, y, -dy, dx), cost + 5)]
        if 0 <= x + dx < width and 0 <= y + dy < height:
            ways.append(((x + dx, y + dy, dx, dy), cost + field[y + dy][x + dx]))
        for onward, total in ways:
            if total < best.get(onward, total + 1):
                best[onward] = total
                heappush(queue, (total, onward))


main()
