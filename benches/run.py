#!/usr/bin/env python3
"""Measures tigerc beside gcc, checks every output, and prints Markdown tables.

parts:
  runtime  time and peak memory of each program against its C twin (the default)
  heap     the collector on much garbage, large live heaps and deep recursion
  mips     instructions executed on MIPS against the twins, and output in SPIM
  passes   what each optimiser pass is worth
  compile  compile time on large programs against gcc
  scaling  what ten times the input costs the compiler
  latency  `tigerc run` on a small program, and REPL entries
"""

import argparse
import json
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from harness import compiling, latency, mips, native
from harness.bench import ROOT, Bench
from harness.programs import SETS, choose, programs_in

TUNING_SETS = ("core", "extra")


def names_in(folders: Sequence[str]) -> list[str]:
    return [program.name for folder in folders for program in programs_in(folder)]


NAMES: dict[str, Sequence[str]] = {
    "runtime": names_in(SETS),
    "heap": names_in(["heap"]),
    "mips": names_in(SETS),
    "passes": names_in(SETS),
    "compile": compiling.SHAPES,
    "scaling": compiling.SCALING_INPUTS,
    "latency": list(latency.MEASURES),
}
"""What each part can be narrowed to."""


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError
    return int(text)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        usage="%(prog)s [PART] [NAME ...] [options]",
        description=__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("names", nargs="*", metavar="NAME", help="the programs or inputs to measure, if not all")
    add("--tigerc", metavar="PATH", help="measure this compiler, and build none")
    add("--flags", type=shlex.split, default=[], help="more options for tigerc, as in --flags=--no-checks")
    add("--runs", type=positive, default=5, metavar="N", help="take the best of N runs (default 5)")
    add("--cpu", action="store_true", help="use user plus system time, for a busy machine")
    add("--set", action="append", choices=[*SETS, "all"], help="repeatable (default: core and extra)")
    add("--clang", action="store_true", help="runtime: add the twins at clang -O2")
    add("--llvm", action="store_true", help="runtime: add tigerc --target llvm")
    add("--O0", action="store_true", help="runtime: add tigerc -O0")
    add("--pass", action="append", default=[], dest="passes", metavar="NAME", help="passes: only this one; repeatable")
    add("--lines", type=positive, default=20_000, metavar="N", help="compile, scaling: program size (default 20000)")
    add("--seed", type=int, default=1, metavar="N", help="compile, scaling: which program (default 1)")
    args = parser.parse_intermixed_args()

    args.part = args.names.pop(0) if args.names and args.names[0] in NAMES else "runtime"
    known = NAMES[args.part]
    for name in args.names:
        if name not in known:
            parser.error(f"{args.part} has nothing named {name}; it has {', '.join(known)}")
    if not args.names:
        sets = SETS if "all" in (args.set or []) else args.set or TUNING_SETS
        args.names = names_in(sets) if known == names_in(SETS) else known
    if args.tigerc and not shutil.which(args.tigerc):
        parser.error(f"{args.tigerc} is not an executable")
    return args


def build_tigerc() -> Path:
    """Asks cargo where the binary went, since the target folder can be configured."""
    command = ["cargo", "build", "--release", "--bin", "tigerc", "--message-format=json-render-diagnostics"]
    messages = subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, check=True).stdout.splitlines()
    return next(Path(path) for message in messages if (path := json.loads(message).get("executable")))


def measure(bench: Bench, args: argparse.Namespace) -> None:
    sets = choose([*SETS, "heap"], args.names)
    programs = [program for members in sets.values() for program in members]
    match args.part:
        case "runtime":
            native.runtime(bench, sets, [extra for extra in ("clang", "llvm", "O0") if getattr(args, extra)])
        case "heap":
            native.heap(bench, programs)
        case "mips":
            mips.mips(bench, sets)
        case "passes":
            native.passes(bench, programs, args.passes)
        case "compile":
            compiling.compile_speed(bench, args.names, args.lines, args.seed)
        case "scaling":
            compiling.scaling(bench, args.names, args.lines, args.seed)
        case "latency":
            latency.latency(bench, args.names)


def main() -> None:
    args = parse_arguments()
    tigerc = Path(shutil.which(args.tigerc) or args.tigerc).absolute() if args.tigerc else build_tigerc()
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(tigerc, Path(folder), flags=args.flags, runs=args.runs, cpu=args.cpu)
        with bench.attempt(args.part):
            measure(bench, args)
    if bench.failures:
        sys.exit(f"failed: {', '.join(bench.failures)}")


if __name__ == "__main__":
    try:
        main()
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"error: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
