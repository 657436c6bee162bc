def main() -> None:
    a = [i * i % 7 for i in range(1000)]
    b = [i * i * i % 11 % 7 for i in range(1000)]
    cost = [[i + j for j in range(len(b) + 1)] for i in range(len(a) + 1)]
    for i in range(len(a)):
        for j in range(len(b)):
            cost[i + 1][j + 1] = min(cost[i][j] + (a[i] != b[j]), min(cost[i][j + 1], cost[i + 1][j]) + 1)
    divisors = [0] * 300_000
    for d in range(1, len(divisors)):
        for n in range(d, len(divisors), d):
            divisors[n] += 1
    print(cost[-1][-1], max(divisors))


main()
