"""A markdown page as the flat run of headings, paragraphs and tables that a reader sees."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from markdown_it import MarkdownIt

from ratecard.model.observation import Remark
from ratecard.text import without_secrets

# Vendors nest markdown in their own tags, so neither a tag nor an indent may hide a table.
_RULES = ["heading", "table", "list", "fence", "hr", "blockquote"]
_BLOCKS = MarkdownIt("zero").enable(_RULES).disable("inline")
_INLINE = MarkdownIt("commonmark")
_MARKUP = re.compile(r"[\\\[*_`<&]")
_FOOTNOTE_MARK = re.compile(r"<sup>[^<]*</sup>|\^[\\*]+\^")
_CELL_BORDER = re.compile(r"(?<!\\)\|")
# OpenAI's adapter reads the one component that is left out here.
_LIKE_A_TABLE = re.compile(r"^[\s>]*\|.*\||<table\b|<(?!TextTokenPricing)[A-Z]\w*Table")


class Heading(NamedTuple):
    level: int
    markup: str


class Paragraph(NamedTuple):
    markup: str


class Row(NamedTuple):
    cells: list[str]  # markup; as many as were written, which may differ from the header
    written: str  # as the page has it, under its header


class Table(NamedTuple):
    header: list[str]  # markup
    rows: list[Row]

    @property
    def columns(self) -> list[str]:
        return [text_of(cell).lower() for cell in self.header]


def blocks(page: str) -> Iterator[Heading | Paragraph | Table]:
    lines = page.split("\n")
    rows: list[Row] = []
    tokens = _BLOCKS.parse(page)
    for place, token in enumerate(tokens):
        if token.type == "heading_open":
            yield Heading(int(token.tag[1]), tokens[place + 1].content)
        elif token.type == "paragraph_open":
            yield Paragraph(tokens[place + 1].content)
        elif token.type == "tr_open" and token.map:
            rows.append(Row([], lines[token.map[0]].strip()))
        elif token.type in ("th_open", "td_open"):
            rows[-1].cells.append(tokens[place + 1].content)
        elif token.type == "table_close":
            yield Table(rows[0].cells, [_as_written(row, rows[0]) for row in rows[1:]])
            rows = []


def _as_written(row: Row, header: Row) -> Row:
    """Undo the padding and trimming that would hide a shifted or cut-off row."""
    extra = len(_CELL_BORDER.findall(row.written)) - len(_CELL_BORDER.findall(header.written))
    width = max(1, len(header.cells) + extra)
    return Row((row.cells + [""] * width)[:width], f"{header.written}\n{row.written}")


def hidden_tables(page: str) -> Iterator[Remark]:
    """Name what looks like a table and is none in markdown: HTML, JSX, or a broken one."""
    spans = (token.map for token in _BLOCKS.parse(page) if token.type == "table_open")
    read = {number for span in spans for number in range(*span or (0,))}
    lines = page.split("\n")
    hidden = {number for number, line in enumerate(lines) if _LIKE_A_TABLE.search(line)} - read
    for number in sorted(number for number in hidden if number - 1 not in hidden):
        line = without_secrets(lines[number]).strip()
        yield Remark(line[:80], "a table in a form that is not read")


@lru_cache(maxsize=4096)
def text_of(markup: str) -> str:
    """Give the words of inline markup on one line, without links' targets or footnote marks."""
    markup = _FOOTNOTE_MARK.sub("", markup)
    if _MARKUP.search(markup):
        markup = "".join(
            " " if token.type in ("softbreak", "hardbreak", "html_inline") else token.content
            for token in _INLINE.parseInline(markup)[0].children or ()
        )
    return " ".join(markup.split())


def check_width(row: list[str], header: list[str]) -> None:
    if len(row) != len(header):
        raise ValueError(f"{len(row)} cells under {len(header)} headers")
