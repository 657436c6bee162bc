import re
import sys
from collections import defaultdict
from pathlib import Path


def main() -> None:
    line = re.compile(r"(\w+) moves (-?\d+) from (-?\d+),(-?\d+) to (-?\d+),(-?\d+)")
    totals: defaultdict[str, int] = defaultdict(int)
    far = 0
    for match in line.finditer(Path(sys.argv[1]).read_text()):
        name, n, x, y, to_x, to_y = match.groups()
        totals[name] += int(n)
        if abs(int(x) - int(to_x)) + abs(int(y) - int(to_y)) > 1000:
            far += 1
    print(len(totals), max(totals.values()), far)


main()
