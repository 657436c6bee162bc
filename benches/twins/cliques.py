import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path


def main() -> None:
    links: defaultdict[str, set[str]] = defaultdict(set)
    for line in Path(sys.argv[1]).read_text().split():
        a, b = line.split("-")
        links[a].add(b)
        links[b].add(a)

    def grow(group: list[str], untried: set[str], tried: set[str]) -> Iterator[list[str]]:
        if not untried and not tried:
            yield group
            return
        pivot = max(untried | tried, key=lambda node: len(links[node] & untried))
        for node in untried - links[pivot]:
            yield from grow([*group, node], untried & links[node], tried & links[node])
            untried.remove(node)
            tried.add(node)

    groups = list(grow([], set(links), set()))
    largest = max(groups, key=len)
    print(len(groups), ",".join(sorted(largest)))


main()
