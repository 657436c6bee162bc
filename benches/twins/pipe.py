def main() -> None:
    print(sum(filter(lambda x: x % 2 == 0, map(lambda x: x * 3, range(3000000)))))


main()
