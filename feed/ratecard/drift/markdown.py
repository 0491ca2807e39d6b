"""The report as the body of a pull request."""

from bisect import bisect_right

from ratecard.drift.escaping import Quoted
from ratecard.drift.outline import Outline
from ratecard.drift.section import Cells, Section

# GitHub takes 65,536 characters; the rest is for the note that a workflow adds.
BODY_LIMIT = 64_000
_SHORTEST_LINE = 16


def as_markdown(outline: Outline) -> str:
    """Long tables are cut to one common length, the greatest at which the report fits."""
    sections = (*outline.in_view, *outline.folded)
    most = BODY_LIMIT // _SHORTEST_LINE
    lines = [[_line(row) for row in section.rows[:most]] for section in sections]

    def body(kept: int) -> str:
        parts = [f"## {outline.title}", outline.summary]
        for place, section in enumerate(sections):
            table = _table(section, lines[place][:kept])
            if place < len(outline.in_view):
                parts.append(f"### {section.title}\n\n{table}")
            else:
                parts.append(
                    f"<details><summary>{section.title}</summary>\n\n{table}\n\n</details>"
                )
        if cut := sum(len(section.rows[kept:]) for section in sections):
            parts.append(
                f"{cut:,} lines were cut to fit a pull request. "
                "`ratecard diff OLD NEW` prints them all."
            )
        return "\n\n".join((*parts, outline.footer))

    fitting = bisect_right(range(most + 1), BODY_LIMIT, key=lambda kept: len(body(kept).encode()))
    return body(fitting - 1)


def _table(section: Section, lines: list[str]) -> str:
    table = "\n".join((_line(section.headings), "|---" * len(section.headings) + "|", *lines))
    cut = len(section.rows) - len(lines)
    return f"{table}\n\n{cut:,} more were cut." if cut else table


def _line(row: Cells) -> str:
    cells = (f"`{cell}`" if cell and isinstance(cell, Quoted) else cell for cell in row)
    return f"| {' | '.join(cells)} |"
