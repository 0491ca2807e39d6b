"""The report as markdown."""

from bisect import bisect_right

from ratecard.drift.escaping import Quoted
from ratecard.drift.outline import Outline
from ratecard.drift.section import Cells, Section

# GitHub takes 65,536 characters; the rest is for the note that a workflow adds.
BODY_LIMIT = 64_000


def as_markdown(outline: Outline, limit: int = BODY_LIMIT) -> str:
    """Long tables are cut to one common length, the greatest at which the report fits."""
    sections = (*outline.in_view, *outline.folded)

    def body(kept: int) -> str:
        parts = [f"## {outline.title}", outline.summary]
        parts += (f"### {one.title}\n\n{table(one, kept)}" for one in outline.in_view)
        parts += (
            f"<details><summary>{one.title}</summary>\n\n{table(one, kept)}\n\n</details>"
            for one in outline.folded
        )
        if cut := sum(len(section.rows[kept:]) for section in sections):
            parts.append(f"{cut:,} lines were cut. `ratecard diff OLD NEW` prints them all.")
        return "\n\n".join((*parts, outline.footer))

    lengths = range(max((len(section.rows) for section in sections), default=0) + 1)
    return body(bisect_right(lengths, limit, key=lambda kept: len(body(kept).encode())) - 1)


def table(section: Section, kept: int) -> str:
    head = (_line(section.headings), "|---" * len(section.headings) + "|")
    text = "\n".join((*head, *map(_line, section.rows[:kept])))
    return f"{text}\n\n{cut:,} more were cut." if (cut := len(section.rows[kept:])) else text


def _line(row: Cells) -> str:
    cells = (f"`{cell}`" if cell and isinstance(cell, Quoted) else cell for cell in row)
    return f"| {' | '.join(cells)} |"
