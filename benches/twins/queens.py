def queens(n: int) -> int:
    columns: set[int] = set()
    rising: set[int] = set()
    falling: set[int] = set()

    def place(y: int) -> int:
        if y == n:
            return 1
        ways = 0
        for x in range(n):
            if x in columns or x + y in rising or x - y in falling:
                continue
            columns.add(x)
            rising.add(x + y)
            falling.add(x - y)
            ways += place(y + 1)
            columns.remove(x)
            rising.remove(x + y)
            falling.remove(x - y)
        return ways

    return place(0)


print(queens(11))
