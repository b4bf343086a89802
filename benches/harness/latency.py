"""The `latency` part: how soon a small program runs, and how soon the REPL answers."""

import subprocess
import time
from collections.abc import Sequence
from statistics import median

from .bench import ROOT, Bench, Failure, Job, digest
from .table import Ratio, Table, milliseconds

QUEENS = ROOT / "testcases" / "examples" / "queens.tig"
HELLO = '#include <stdio.h>\nint main(void) { puts("hello, world"); }\n'
ENTRIES = 5000
WINDOW = 100


def run_queens(bench: Bench) -> None:
    expected = digest(QUEENS.with_suffix(".out").read_bytes())
    ours = Job(bench.compiler("run", QUEENS), expected=expected)
    gcc = Job(["gcc", "-O0", bench.write(HELLO, ".c"), "-o", bench.file()])
    costs = bench.race({"tigerc": ours, "gcc": gcc})
    run, build = costs["tigerc"].seconds, costs["gcc"].seconds
    table = Table("Start to finish", "program", ["tigerc run ms", "gcc -O0 hello.c ms", "tigerc / gcc"])
    table.row(QUEENS.name, [milliseconds(run), milliseconds(build), Ratio(run / build)])


def repl(bench: Bench) -> None:
    sessions = [repl_session(bench) for _ in range(bench.runs)]
    early = min(median(times[:WINDOW]) for times in sessions)
    late = min(median(times[-WINDOW:]) for times in sessions)
    table = Table("REPL", "entries", ["median ms an entry", "against the first"])
    for first, seconds in [(1, early), (ENTRIES - WINDOW + 1, late)]:
        table.row(f"{first:,} to {first + WINDOW - 1:,}", [f"{seconds * 1000:.3f}", Ratio(seconds / early)])


def repl_session(bench: Bench) -> list[float]:
    """The wall time of each entry. A declaration has no answer to wait for, so it shares its time with a call."""
    times: list[float] = []
    command = [*bench.launcher, bench.tigerc, "repl"]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.STDOUT, text=True) as process:
        assert process.stdin is not None and process.stdout is not None
        for k in range(ENTRIES // 2):
            start = time.perf_counter()
            process.stdin.write(f"function f{k}(x: int): int = x * 2 + {k}\nf{k}(21)\n")
            process.stdin.flush()
            answer = process.stdout.readline()
            times += [(time.perf_counter() - start) / 2] * 2
            if answer != f"{42 + k} : int\n":
                raise Failure(f"the REPL answered {answer!r} to f{k}(21)")
    return times


MEASURES = {"run": run_queens, "repl": repl}


def latency(bench: Bench, names: Sequence[str]) -> None:
    for name in names:
        with bench.attempt(name):
            MEASURES[name](bench)
