import sys
from pathlib import Path


def main() -> None:
    under = [set(map(int, line.split())) for line in Path(sys.argv[1]).read_text().splitlines()]

    def falls(i: int) -> int:
        gone = {i}
        for j in range(i + 1, len(under)):
            if under[j] <= gone:
                gone.add(j)
        return len(gone) - 1

    print(sum(map(falls, range(len(under)))))


main()
