"""Write a Tiger program that repeats one construct COUNT times, to show what grows faster than its input.

usage: long_runs.py KIND COUNT > prog.tig

Each program reads one byte into `x`, so that the run cannot be folded away, and prints one line.
"""

import argparse
from collections.abc import Callable
from dataclasses import dataclass

INPUT = "7"
X = ord(INPUT)


@dataclass(frozen=True)
class LongRun:
    """A program's source, and what it prints when it reads INPUT."""

    source: str
    output: str


def program(declarations: list[str], result: str, value: int) -> LongRun:
    lines = ["let", "var x := ord(getchar())", *declarations, "in", f"printiline({result})", "end", ""]
    return LongRun("\n".join(lines), f"{value}\n")


def statements(count: int) -> LongRun:
    value = X
    for k in range(count):
        value += k - value // 3
    return program([], "(" + "".join(f"x := x + {k} - x / 3;\n" for k in range(count)) + "x)", value)


def operands(count: int) -> LongRun:
    terms = (f"(x + {k}) / 3" for k in range(count))
    return program([], "\n+ ".join(terms), sum((X + k) // 3 for k in range(count)))


def else_ifs(count: int) -> LongRun:
    arms = "".join(f"if x = {k} then x * {k} + 1 else\n" for k in reversed(range(count)))
    return program([], arms + "0", X * X + 1 if count > X else 0)


def and_terms(count: int) -> LongRun:
    terms = "\n& ".join(f"x <> {256 + 2 * k}" for k in range(count))
    return program([], f"if {terms} then x else 0", X)


def variables(count: int) -> LongRun:
    """Each is read by the next, and again at the end, so all are live at once."""
    values = [X]
    for k in range(1, count):
        values.append(values[-1] // 2 + k)
    declarations = ["var v0 := x", *(f"var v{k} := v{k - 1} / 2 + {k}" for k in range(1, count))]
    return program(declarations, "\n+ ".join(f"v{k}" for k in reversed(range(count))), sum(values))


def functions(count: int) -> LongRun:
    """One recursive group, in which each function calls the one before."""
    value = X
    for k in range(1, count):
        value = value // 2 + k
    chain = (f"function f{k}(a: int): int = f{k - 1}(a) / 2 + {k}" for k in range(1, count))
    return program(["function f0(a: int): int = a", *chain], f"f{count - 1}(x)", value)


def aliases(count: int) -> LongRun:
    """One recursive group, in which each name stands for a later one."""
    chain = (f"type t{k} = t{k + 1}" for k in range(count))
    return program([*chain, f"type t{count} = int", "var y: t0 := x"], "y", X)


def strings(count: int) -> LongRun:
    prints = "".join(f'print("text {k}, ");\n' for k in range(count))
    run = program([], f"({prints}x)", X)
    return LongRun(run.source, "".join(f"text {k}, " for k in range(count)) + run.output)


KINDS: dict[str, Callable[[int], LongRun]] = {
    "statements": statements,
    "operands": operands,
    "else-ifs": else_ifs,
    "and-terms": and_terms,
    "variables": variables,
    "functions": functions,
    "aliases": aliases,
    "strings": strings,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("kind", choices=KINDS)
    parser.add_argument("count", type=int)
    args = parser.parse_args()
    print(KINDS[args.kind](args.count).source, end="")


if __name__ == "__main__":
    main()
