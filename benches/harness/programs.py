"""Finds the benchmark programs, with their inputs and right outputs."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from .bench import ROOT, Command, Job, digest

SETS = ("core", "extra", "held-out")
"""The folders whose programs have C twins."""


@dataclass(frozen=True)
class Program:
    source: Path

    @property
    def name(self) -> str:
        return self.source.stem

    @property
    def twin(self) -> Path:
        return self.source.with_suffix(".c")

    def job(self, command: Command, *, small: bool = False) -> Job:
        """Runs a build of this program or its twin, at full or small size."""
        stdin = self.source.with_suffix(".small.in" if small else ".in")
        stored = stdin.with_suffix(".sha256")
        expected = stored.read_text().strip() if stored.exists() else digest(stdin.with_suffix(".out").read_bytes())
        return Job(command, stdin, expected)


def programs_in(folder: str) -> list[Program]:
    return [Program(source) for source in sorted((ROOT / "benches" / "programs" / folder).glob("*.tig"))]


def choose(folders: Sequence[str], names: Sequence[str]) -> dict[str, list[Program]]:
    """The named programs by folder, leaving out folders that have none."""
    chosen = {folder: [program for program in programs_in(folder) if program.name in names] for folder in folders}
    return {folder: programs for folder, programs in chosen.items() if programs}
