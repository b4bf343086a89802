"""The `mips` part: instructions executed under qemu beside the twins', and right output in SPIM."""

import subprocess
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from .bench import Bench, Failure, Job, digest, spell
from .programs import Program
from .table import Ratio, Table


def mips(bench: Bench, sets: Mapping[str, Sequence[Program]]) -> None:
    def tiger(source: Path) -> list[Path]:
        return [bench.build(bench.compiler(source, "--target", "mips-linux"))]

    def c(source: Path) -> list[Path]:
        return [bench.build(["mipsel-linux-gnu-gcc", "-O2", "-static", source])]

    our_start = executed(bench, Job(tiger(bench.write("()", ".tig"))))
    gcc_start = executed(bench, Job(c(bench.write("int main(void) { return 0; }", ".c"))))
    for title, programs in sets.items():
        headings = ["tigerc executed", "gcc executed", "tigerc / gcc", "SPIM"]
        table = Table(f"MIPS instructions: {title}", "program", headings)
        for program in programs:
            spim = "FAILED"
            with bench.attempt(f"{program.name} in SPIM"):
                bench.run(program.job(bench.compiler("run", program.source, "--target", "spim"), small=True))
                spim = "right"
            with bench.attempt(program.name):
                ours = executed(bench, program.job(tiger(program.source), small=True)) - our_start
                gcc = executed(bench, program.job(c(program.twin), small=True)) - gcc_start
                table.row(program.name, [f"{ours:,}", f"{gcc:,}", Ratio(ours / gcc), spim])
        table.means()


def executed(bench: Bench, job: Job) -> int:
    """How many instructions a MIPS executable takes. The log can reach gigabytes, so it stays in a pipe."""
    command = [*bench.launcher, "qemu-mipsel", "-d", "in_asm,exec,nochain", *job.command]
    output = bench.file()
    with (
        job.stdin.open("rb") as stdin,
        output.open("wb") as stdout,
        subprocess.Popen(command, stdin=stdin, stdout=stdout, stderr=subprocess.PIPE) as qemu,
    ):
        assert qemu.stderr is not None
        total = count_instructions(qemu.stderr)
    if qemu.returncode != 0:
        raise Failure(f"status {qemu.returncode} from qemu-mipsel {spell(job.command)}")
    if job.expected not in (None, digest(output.read_bytes())):
        raise Failure(f"wrong output from qemu-mipsel {spell(job.command)}")
    return total


def count_instructions(log: Iterable[bytes]) -> int:
    """Adds up the sizes of the blocks that ran, which is several times quicker than stepping.

    qemu lists a block's instructions when it translates it, and writes a `Trace` line with the
    block's address for each run. The lines of two threads may alternate, so only the address ties
    a run to its listing.
    """
    sizes: dict[bytes, int] = {}
    total, start = 0, b""
    for line in log:
        if line.startswith(b"Trace"):
            total += sizes[line.split(b"/", 2)[1]]
        elif line.startswith(b"IN:"):
            start = b""
        elif line.startswith(b"0x") and start:
            sizes[start] += 1
        elif line.startswith(b"0x"):
            start = line[2:10]
            sizes[start] = 1
    return total
