"""Builds programs, runs and measures commands, and checks what they print."""

import hashlib
import os
import shlex
import subprocess
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import count
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
NO_INPUT = Path(os.devnull)
LONG_SECONDS = 10
"""A command that takes this long is run once: noise is a small part of it."""

Command = Sequence[str | Path]


class Failure(Exception):
    """A command failed, or printed the wrong thing."""


@dataclass(frozen=True)
class Job:
    """A command, its standard input, and the digest of its right output, if it has one."""

    command: Command
    stdin: Path = NO_INPUT
    expected: str | None = None


@dataclass(frozen=True)
class Cost:
    """Time, and peak resident memory."""

    seconds: float
    megabytes: float


def digest(output: bytes) -> str:
    return hashlib.sha256(output).hexdigest()


def spell(command: Command) -> str:
    return shlex.join(map(str, command))


class Bench:
    """One run of the benchmark command: the compiler under test, how to time, and a scratch folder."""

    def __init__(self, tigerc: Path, folder: Path, *, flags: Sequence[str], runs: int, cpu: bool) -> None:
        self.tigerc = tigerc
        self.flags = flags
        self.runs = runs
        self.cpu = cpu
        self.failures: list[str] = []
        # Names of one length, because the C start-up code that `mips` subtracts scans the program's path.
        self._files = (folder / f"file{k:05}" for k in count())
        self._stdout, self._report, measure = self.file(), self.file(), self.file()
        subprocess.run(["gcc", "-O2", Path(__file__).with_name("measure.c"), "-o", measure], check=True)
        self.launcher: Command = [measure, self._report]

    def file(self, suffix: str = "") -> Path:
        """A fresh name in the scratch folder."""
        return next(self._files).with_suffix(suffix)

    def write(self, text: str, suffix: str = "") -> Path:
        path = self.file(suffix)
        path.write_text(text)
        return path

    def compiler(self, *arguments: str | Path) -> Command:
        """A tigerc command with the user's extra options."""
        return [self.tigerc, *arguments, *self.flags]

    def build(self, command: Command) -> Path:
        """Runs a compiler that takes `-o`, and returns the file that it made."""
        product = self.file()
        self.run(Job([*command, "-o", product]))
        return product

    def run(self, job: Job) -> Cost:
        with job.stdin.open("rb") as stdin, self._stdout.open("wb") as stdout:
            done = subprocess.run([*self.launcher, *job.command], stdin=stdin, stdout=stdout, stderr=subprocess.PIPE)
        if done.returncode != 0:
            message = done.stderr[:2000].decode(errors="replace")
            raise Failure(f"status {done.returncode} from {spell(job.command)}\n{message}")
        if job.expected is not None and digest(self._stdout.read_bytes()) != job.expected:
            raise Failure(f"wrong output from {spell(job.command)}, starting {self._stdout.read_bytes()[:200]!r}")
        wall, processor, peak = map(float, self._report.read_text().split())
        return Cost(processor if self.cpu else wall, peak / 1e6)

    def output(self, job: Job) -> bytes:
        self.run(job)
        return self._stdout.read_bytes()

    def race(self, jobs: Mapping[str, Job]) -> dict[str, Cost]:
        """Each job's least time and greatest memory. The jobs take turns, so that all meet the same noise."""
        costs: dict[str, list[Cost]] = {label: [] for label in jobs}
        for _ in range(self.runs):
            for label, job in jobs.items():
                if all(cost.seconds < LONG_SECONDS for cost in costs[label]):
                    try:
                        costs[label].append(self.run(job))
                    except Failure as failure:
                        raise Failure(f"{label}: {failure}") from None
        return {
            label: Cost(min(cost.seconds for cost in runs), max(cost.megabytes for cost in runs))
            for label, runs in costs.items()
        }

    @contextmanager
    def attempt(self, name: str) -> Iterator[None]:
        """Reports a failure and goes on, so that one bad program does not hide the others' figures."""
        try:
            yield
        except Failure as failure:
            self.failures.append(name)
            print(f"FAILED {name}: {failure}", file=sys.stderr)
