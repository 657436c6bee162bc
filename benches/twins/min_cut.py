import sys
from collections import defaultdict
from pathlib import Path


def main() -> None:
    wires: defaultdict[str, set[str]] = defaultdict(set)
    for line in Path(sys.argv[1]).read_text().split():
        a, b = line.split("-")
        wires[a].add(b)
        wires[b].add(a)

    def send(start: str, used: set[tuple[str, str]]) -> int:
        """Adds a path to the home, or else gives how many parts can be reached."""
        came_from, queue = {start: start}, [start]
        for part in queue:
            if part in home:
                while part != start:
                    before = came_from[part]
                    used ^= {(part, before) if (part, before) in used else (before, part)}
                    part = before
                return 0
            for other in wires[part]:
                if other not in came_from and (part, other) not in used:
                    came_from[other] = part
                    queue.append(other)
        return len(queue)

    first, *others = wires
    home, fewest, side = {first}, len(wires), 0
    for part in others:
        used: set[tuple[str, str]] = set()
        for paths in range(fewest):
            if reached := send(part, used):
                fewest, side = paths, reached
                break
        home.add(part)
    print(fewest, side * (len(wires) - side))


main()
