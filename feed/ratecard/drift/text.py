"""The report for a terminal. Nothing is cut or wrapped, so its lines can be searched and pasted."""

from ratecard.drift.outline import Outline
from ratecard.drift.section import Section

# One long cell does not push a whole column aside.
_WIDEST_COLUMN = 44


def as_text(outline: Outline) -> str:
    tables = map(_table, (*outline.in_view, *outline.folded))
    return "\n\n".join((f"{outline.title}\n{outline.summary}", *tables, outline.footer))


def _table(section: Section) -> str:
    rows = [section.headings, *section.rows]
    widths = [
        max(len(cell) for cell in column if len(cell) <= _WIDEST_COLUMN)
        for column in zip(*rows, strict=True)
    ]
    lines = ("  " + "  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
    return "\n".join((section.title, *lines))
