"""The parts that time the compiler itself on generated programs: `compile` and `scaling`."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from generators import big_program, long_runs

from .bench import Bench, Job, digest
from .table import Ratio, Table, megabytes, milliseconds

SHAPES = ("many", "one")
LEVELS = ("-O2", "-O0")
RUN_LENGTH = 10_000
LARGEST = "largest"
LARGEST_LINES = 200_000
SCALING_INPUTS = (*SHAPES, *long_runs.KINDS, LARGEST)


@dataclass(frozen=True)
class Generated:
    """A generated Tiger program, an input, and the digest of what it must then print."""

    source: Path
    stdin: Path
    expected: str

    def compilation(self, bench: Bench, level: str) -> Job:
        """The job to time, from source to assembly, once the program is seen to run correctly at that level."""
        command = bench.compiler(self.source, level)
        bench.run(Job([bench.build(command)], self.stdin, self.expected))
        return Job([*command, "-S", "-o", bench.file(".s")])


def big(bench: Bench, shape: str, lines: int, seed: int) -> tuple[Generated, Path]:
    """A large program and its twin, which says what the right output is."""
    tiger, c = big_program.generate(shape, lines, seed)
    twin, stdin = bench.write(c, ".c"), bench.write("7\n")
    output = bench.output(Job([bench.build(["gcc", "-O0", twin])], stdin))
    return Generated(bench.write(tiger, ".tig"), stdin, digest(output)), twin


def long_run(bench: Bench, kind: str, count: int) -> Generated:
    run = long_runs.KINDS[kind](count)
    return Generated(bench.write(run.source, ".tig"), bench.write(long_runs.INPUT), digest(run.output.encode()))


def compile_speed(bench: Bench, shapes: Sequence[str], lines: int, seed: int) -> None:
    headings = ["tigerc ms", "tigerc MB", "lines a second", "gcc level", "gcc -S ms", "gcc / tigerc"]
    table = Table(f"Compile time: {lines:,} lines, seed {seed}", "shape, command", headings)
    for shape in shapes:
        with bench.attempt(shape):
            program, twin = big(bench, shape, lines, seed)
            written = program.source.read_text().count("\n")
            jobs = {"check": Job([bench.tigerc, "check", program.source])}
            for level in LEVELS:
                jobs[f"{level} -S"] = program.compilation(bench, level)
                jobs[f"gcc {level}"] = Job(["gcc", level, "-S", twin, "-o", bench.file(".s")])
            costs = bench.race(jobs)
            for label, level in [("-O2 -S", "-O2"), ("-O0 -S", "-O0"), ("check", "-O0")]:
                ours, gcc = costs[label], costs[f"gcc {level}"]
                cells = [milliseconds(ours.seconds), megabytes(ours.megabytes), f"{written / ours.seconds:,.0f}"]
                peer = [level, milliseconds(gcc.seconds)]
                table.row(f"{shape}, {label}", [*cells, *peer, Ratio(gcc.seconds / ours.seconds)])


def scaling(bench: Bench, names: Sequence[str], lines: int, seed: int) -> None:
    if growing := [name for name in names if name != LARGEST]:
        growth(bench, growing, lines, seed)
    if LARGEST in names:
        table = Table(f"{LARGEST_LINES:,} lines at -O2", "shape", ["time ms", "peak MB"])
        for shape in SHAPES:
            with bench.attempt(f"{LARGEST} {shape}"):
                program, _ = big(bench, shape, LARGEST_LINES, seed)
                cost = bench.race({LARGEST: program.compilation(bench, "-O2")})[LARGEST]
                table.row(shape, [milliseconds(cost.seconds), megabytes(cost.megabytes)])


def growth(bench: Bench, names: Sequence[str], lines: int, seed: int) -> None:
    """What ten times the input costs."""

    def generate(name: str, size: int) -> Generated:
        return big(bench, name, size, seed)[0] if name in SHAPES else long_run(bench, name, size)

    headings = ["size", "tenth ms", "full ms", "time growth", "tenth MB", "full MB", "memory growth"]
    table = Table("Scaling, from source to assembly", "input", headings)
    for name in names:
        size = lines if name in SHAPES else RUN_LENGTH
        with bench.attempt(name):
            programs = {"tenth": generate(name, size // 10), "full": generate(name, size)}
            for level in LEVELS:
                costs = bench.race({label: program.compilation(bench, level) for label, program in programs.items()})
                tenth, full = costs["tenth"], costs["full"]
                times = [milliseconds(tenth.seconds), milliseconds(full.seconds)]
                sizes = [megabytes(tenth.megabytes), megabytes(full.megabytes)]
                slower, larger = Ratio(full.seconds / tenth.seconds), Ratio(full.megabytes / tenth.megabytes)
                table.row(f"{name} {level}", [f"{size:,}", *times, slower, *sizes, larger])
