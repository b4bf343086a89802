#!/usr/bin/env python3
"""Compiles platform.c into runtime.s, in the dialect that SPIM, QtSpim and MARS share.

Run it after any change to the runtime. With --check it only says whether runtime.s is up to date.

The result is a list of paragraphs, each a function or a variable whose first line gives its name and
size. The compiler copies those that a program can reach, and adds up their sizes.
"""

# ruff: noqa: SIM905
import argparse
import ast
import re
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path

FOLDER = Path(__file__).resolve().parent
COMPILE = """
    mipsel-linux-gnu-gcc -S -o - platform.c -Os -Wall -Wextra -Werror -march=mips32 -msoft-float -G0
    -mno-abicalls -fno-pic -ffreestanding -fno-stack-protector -fno-asynchronous-unwind-tables
    -fno-delayed-branch -mno-explicit-relocs -mno-split-addresses -mno-check-zero-division
    -fno-jump-tables -fno-tree-loop-distribute-patterns -fno-schedule-insns -fno-schedule-insns2
""".split()
HEADER = "# Generated from platform.c by generate.py. Do not edit."

REGISTERS = """
    zero at v0 v1 a0 a1 a2 a3 t0 t1 t2 t3 t4 t5 t6 t7 s0 s1 s2 s3 s4 s5 s6 s7 t8 t9 k0 k1 gp sp fp ra
""".split()
SYMBOL = re.compile(r"(?<![\w$.])(\$L\w+|[A-Za-z_][\w.]*)")

# GNU as chooses these by the last operand, which MARS does not.
WITH_CONSTANT = {"slt": "slti", "sltu": "sltiu"}
WITH_REGISTER = {"sll": "sllv", "srl": "srlv", "sra": "srav"}

# What all three simulators take. Anything else stops the script, so that someone checks it first.
KNOWN = """
    addiu addu and andi b beq bgez bgtz blez bltz bne clz divu j jal jalr jr la lb lbu lh lhu li lui lw lwl lwr
    mfhi mflo move movn movz mul mult multu nor or ori sb sh sll sllv slt slti sltiu sltu sra srav srl srlv subu
    sw swl swr syscall xor xori
""".split()


@dataclass
class Piece:
    name: str
    code: list[str] = field(default_factory=list)
    instructions: int = 0
    data: bytearray = field(default_factory=bytearray)


def rename(symbol: str) -> str:
    """Keeps the runtime's private names apart from mnemonics and from the program's labels."""
    return symbol if symbol.startswith("tiger_") else "rt." + symbol.removeprefix("$")


def add_instruction(piece: Piece, mnemonic: str, text: str) -> None:
    text = re.sub(r"\$(\d+)", lambda number: "$" + REGISTERS[int(number[1])], text)
    operands = SYMBOL.sub(lambda symbol: rename(symbol[1]), text).split(",") if text else []
    last = operands[-1] if operands else ""
    mnemonic = (WITH_REGISTER if last.startswith("$") else WITH_CONSTANT).get(mnemonic, mnemonic)
    if mnemonic not in KNOWN or "$at" in operands or "$gp" in operands:
        sys.exit(f"cannot translate `{mnemonic} {text}` in {piece.name}")
    names_data = SYMBOL.match(last) is not None and mnemonic[0] not in "bj"
    long_constant = mnemonic == "li" and not 0 <= int(last, 0) <= 0xFFFF and int(last, 0) & 0xFFFF != 0
    piece.instructions += 1 + (names_data or long_constant)
    piece.code.append(f"\t{mnemonic}\t{', '.join(operands)}".rstrip())


def parse(assembly: str) -> list[Piece]:
    pieces: list[Piece] = []
    for line in assembly.splitlines():
        word, _, rest = line.strip().partition("\t")
        if word == ".ascii":
            pieces[-1].data += ast.literal_eval("b" + rest)
        elif word == ".word":
            pieces[-1].data += (int(rest) % 2**32).to_bytes(4, "little")
        elif word == ".space":
            pieces[-1].data += bytes(int(rest))
        elif word == ".comm":
            name, size, _ = rest.split(",")
            pieces.append(Piece(rename(name), data=bytearray(int(size))))
        elif word in (".byte", ".half"):
            sys.exit(f"cannot translate `{line.strip()}`")
        elif re.fullmatch(r"\$L\d+:", word):
            pieces[-1].code.append(rename(word))
        elif word.endswith(":"):
            pieces.append(Piece(rename(word[:-1])))
        elif word[:1].isalpha():
            add_instruction(pieces[-1], word, rest.partition("#")[0].strip())
    return pieces


def show_data(data: bytes) -> list[str]:
    text = data.rstrip(b"\0")
    if not text:
        return [f"\t.space\t{len(data)}"]
    if len(text) < len(data) and re.fullmatch(rb"[ !#-\[\]-~\n]+", text):
        padding = len(data) - len(text) - 1
        quoted = text.decode().replace("\n", "\\n")
        return [f'\t.asciiz\t"{quoted}"'] + [f"\t.space\t{padding}"] * (padding > 0)
    words = [str(int.from_bytes(data[i : i + 4], "little", signed=True)) for i in range(0, len(data), 4)]
    return ["\t.word\t" + ", ".join(words[i : i + 32]) for i in range(0, len(words), 32)]


def show(piece: Piece) -> str:
    if piece.code:
        return "\n".join([f"{piece.name}:\t# {piece.instructions} instructions", *piece.code])
    data = bytes(piece.data) + bytes(-len(piece.data) % 4)
    return "\n".join([f"{piece.name}:\t# {len(data)} bytes", *show_data(data)])


def generate() -> str:
    assembly = subprocess.run(COMPILE, cwd=FOLDER, check=True, stdout=subprocess.PIPE, text=True).stdout
    return "\n\n".join([HEADER, *map(show, parse(assembly))]) + "\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="fail if runtime.s differs, and write nothing")
    checking = parser.parse_args().check
    path, text = FOLDER / "runtime.s", generate()
    if not checking:
        path.write_text(text)
    elif path.read_text() != text:
        sys.exit("runtime/spim/runtime.s does not match the C source: run runtime/spim/generate.py")


if __name__ == "__main__":
    main()
