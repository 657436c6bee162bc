def said(text: str) -> str:
    out, start = "", 0
    for i in range(1, len(text) + 1):
        if i == len(text) or text[i] != text[start]:
            out += f"{i - start}{text[start]}"
            start = i
    return out


def main() -> None:
    text = "1113"
    for _ in range(44):
        text = said(text)
    pieces = {text[i : i + 12] for i in range(len(text) - 12)}
    print(len(text), len(pieces), sum(p == p[::-1] for p in pieces))


main()
