def main() -> None:
    m = {}
    for x in range(1000):
        for y in range(1000):
            m[(x, y)] = x + y
    s = 0
    for x in range(1000):
        for y in range(1000):
            s += m[(x, y)]
    print(s)


main()
