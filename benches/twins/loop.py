def main() -> None:
    i = 0
    s = 0
    while i < 10000000:
        s = (s + i) % 1000003
        i += 1
    print(s)


main()
