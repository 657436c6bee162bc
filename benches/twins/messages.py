import sys
from collections import deque
from pathlib import Path


def main() -> None:
    modules: dict[str, tuple[str, list[str]]] = {}
    for line in Path(sys.argv[1]).read_text().splitlines():
        head, tail = line.split("->")
        modules[head[1:].strip()] = head[0], tail.split()
    heard = {name: {other: False for other in modules if name in modules[other][1]} for name in modules}
    on = dict.fromkeys(modules, False)
    counts = [0, 0]
    for _ in range(20_000):
        queue = deque([("", "m0", False)])
        while queue:
            source, to, high = queue.popleft()
            counts[high] += 1
            kind, outs = modules[to]
            if kind == "&":
                heard[to][source] = high
                sent = not all(heard[to].values())
            elif high:
                continue
            else:
                sent = on[to] = not on[to]
            for out in outs:
                queue.append((to, out, sent))
    print(counts)


main()
