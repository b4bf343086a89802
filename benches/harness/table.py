"""Prints Markdown tables a row at a time, as the figures arrive."""

from collections.abc import Sequence
from statistics import geometric_mean

NAME_WIDTH = 16


class Ratio(float):
    """A cell that counts towards its column's geometric mean."""

    def __str__(self) -> str:
        return f"{self:.2f}"


def milliseconds(seconds: float) -> str:
    return f"{seconds * 1000:,.1f}"


def megabytes(size: float) -> str:
    return f"{size:,.1f}"


class Table:
    """A column of names, then columns of figures."""

    def __init__(self, title: str, subject: str, headings: Sequence[str]) -> None:
        self._widths = [max(len(heading), 6) for heading in headings]
        self._rows: list[Sequence[str | Ratio]] = []
        print(f"\n### {title}\n")
        self._print(subject, headings)
        self._print("-" * NAME_WIDTH, ["-" * (width - 1) + ":" for width in self._widths])

    def row(self, name: str, cells: Sequence[str | Ratio]) -> None:
        self._rows.append(cells)
        self._print(name, cells)

    def means(self) -> None:
        """Says how many rows the means cover, since a program that failed has none."""
        if len(self._rows) > 1:
            columns = [[cell for cell in column if isinstance(cell, Ratio)] for column in zip(*self._rows, strict=True)]
            means = [Ratio(geometric_mean(column)) if column else "" for column in columns]
            self._print(f"geomean of {len(self._rows)}", means)

    def _print(self, name: str, cells: Sequence[str | Ratio]) -> None:
        padded = (str(cell).rjust(width) for cell, width in zip(cells, self._widths, strict=True))
        print(f"| {name:{NAME_WIDTH}} | {' | '.join(padded)} |", flush=True)
