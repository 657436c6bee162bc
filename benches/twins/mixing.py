from collections import defaultdict


def mixed(n: int) -> int:
    n = (n ^ n << 6) & 0xFFFFFF
    n = (n ^ n >> 5) & 0xFFFFFF
    return (n ^ n << 11) & 0xFFFFFF


def main() -> None:
    totals: defaultdict[tuple[int, int, int, int], int] = defaultdict(int)
    for seed in range(1, 401):
        seen = set()
        n, a, b, c = seed * 7919, 0, 0, 0
        for i in range(2000):
            following = mixed(n)
            d = following % 10 - n % 10
            changes = (a, b, c, d)
            if i >= 3 and changes not in seen:
                seen.add(changes)
                totals[changes] += following % 10
            n, a, b, c = following, b, c, d
    print(len(totals), max(totals.values()))


main()
