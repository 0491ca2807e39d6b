"""The report's tables, and how they are written as markdown and for a terminal."""

from bisect import bisect_right
from dataclasses import dataclass

from ratecard.drift.escaping import Quoted

Cells = list[str]

# Few enough that an ordinary day's tables fit one screen.
FEW = 3
# GitHub takes 65,536 characters; the rest is for the note that a workflow adds.
BODY_LIMIT = 64_000
# One long cell does not push a whole column aside.
_WIDEST_COLUMN = 44


@dataclass
class Section:
    title: str
    headings: Cells
    rows: list[Cells]
    in_view: int = 0  # how many rows stand before the fold

    def __post_init__(self) -> None:
        """Leave out a column that no row fills."""
        filled = [any(column) for column in zip(*self.rows, strict=True)]
        if not all(filled):
            self.headings, *self.rows = (
                [cell for cell, keep in zip(row, filled, strict=True) if keep]
                for row in (self.headings, *self.rows)
            )


@dataclass
class Outline:
    title: str
    summary: str
    in_view: list[Section]
    folded: list[Section]
    footer: str


def as_markdown(outline: Outline, limit: int = BODY_LIMIT) -> str:
    """Long tables are cut to one common length, the greatest at which the report fits."""
    sections = (*outline.in_view, *outline.folded)

    def body(kept: int) -> str:
        parts = [f"## {outline.title}", outline.summary]
        parts += (f"### {one.title}\n\n{_table(one, kept)}" for one in outline.in_view)
        parts += (
            f"<details><summary>{one.title}</summary>\n\n{_table(one, kept)}\n\n</details>"
            for one in outline.folded
        )
        if cut := sum(len(section.rows[kept:]) for section in sections):
            parts.append(f"{cut:,} lines were cut. `ratecard diff OLD NEW` prints them all.")
        return "\n\n".join((*parts, outline.footer))

    lengths = range(max((len(section.rows) for section in sections), default=0) + 1)
    return body(bisect_right(lengths, limit, key=lambda kept: len(body(kept).encode())) - 1)


def _table(section: Section, kept: int) -> str:
    head = (_line(section.headings), "|---" * len(section.headings) + "|")
    text = "\n".join((*head, *map(_line, section.rows[:kept])))
    return f"{text}\n\n{cut:,} more were cut." if (cut := len(section.rows[kept:])) else text


def _line(row: Cells) -> str:
    cells = (f"`{cell}`" if cell and isinstance(cell, Quoted) else cell for cell in row)
    return f"| {' | '.join(cells)} |"


def as_text(outline: Outline) -> str:
    """Nothing is cut or wrapped, so that its lines can be searched and pasted."""
    tables = map(_aligned, (*outline.in_view, *outline.folded))
    return "\n\n".join((f"{outline.title}\n{outline.summary}", *tables, outline.footer))


def _aligned(section: Section) -> str:
    rows = [section.headings, *section.rows]
    widths = [
        max(len(cell) for cell in column if len(cell) <= _WIDEST_COLUMN)
        for column in zip(*rows, strict=True)
    ]
    lines = ("  " + "  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
    return "\n".join((section.title, *lines))
