import sys
from pathlib import Path
from typing import Any


def decode(line: str) -> tuple[str, str, Any]:
    op, r, operand = line.split()
    if operand.isalpha():
        return op, r, operand
    return op if op == "jnz" else op + "i", r, int(operand)


def main() -> None:
    program = [decode(line) for line in Path(sys.argv[1]).read_text().splitlines()]
    registers = dict.fromkeys("abcd", 0)
    at = steps = 0
    while at < len(program):
        op, r, operand = program[at]
        match op:
            case "seti":
                registers[r] = operand
            case "addi":
                registers[r] += operand
            case "muli":
                registers[r] *= operand
            case "modi":
                registers[r] %= operand
            case "add":
                registers[r] += registers[operand]
            case "jnz":
                if registers[r] != 0:
                    at += operand - 1
        at += 1
        steps += 1
    print(registers["a"], steps)


main()
