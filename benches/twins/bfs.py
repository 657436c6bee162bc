def main() -> None:
    n = 500
    g = [[1 if (x * 7 + y * 13 + x * y) % 11 == 1 else 0 for x in range(n)] for y in range(n)]
    dirs = [(1, 0), (-1, 0), (0, 1), (0, -1)]
    seen = {(0, 0)}
    front = [(0, 0)]
    d = 0
    total = 0
    while front:
        nxt = []
        for x, y in front:
            total += d
            for dx, dy in dirs:
                a = x + dx
                b = y + dy
                if a >= 0 and a < n and b >= 0 and b < n and g[b][a] == 0 and (a, b) not in seen:
                    seen.add((a, b))
                    nxt.append((a, b))
        front = nxt
        d += 1
    print(len(seen), total)


main()
