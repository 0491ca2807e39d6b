"""A markdown page as the flat run of headings, paragraphs and tables that a reader sees."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from markdown_it import MarkdownIt

from ratecard.model.observation import SourceError

# Vendors nest markdown in their own tags, so neither a tag nor an indent may hide a table.
_BLOCKS = MarkdownIt("zero").enable(["heading", "table", "list", "fence", "hr"]).disable("inline")
_INLINE = MarkdownIt("commonmark")
_MARKUP = re.compile(r"[\\\[*_`<&]")
_FOOTNOTE_MARK = re.compile(r"<sup>[^<]*</sup>|\^[\\*]+\^")
_CELL_BORDER = re.compile(r"(?<!\\)\|")
_HTML_PAGE = re.compile(r"\s*<(!doctype|html|head|body)\b", re.IGNORECASE)


class Heading(NamedTuple):
    level: int
    markup: str


class Paragraph(NamedTuple):
    markup: str


class Table(NamedTuple):
    """Cells hold markup. A row has as many as were written, which may differ from the header."""

    header: list[str]
    rows: list[list[str]]


Block = Heading | Paragraph | Table


def page_text(body: bytes) -> str:
    try:
        text = body.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise SourceError(f"not UTF-8 text: {error}") from error
    if _HTML_PAGE.match(text):
        raise SourceError("HTML where markdown was expected")
    return re.sub(r"\r\n?", "\n", text)


def blocks(page: str) -> Iterator[Block]:
    lines = page.split("\n")
    tokens = _BLOCKS.parse(page)
    rows: list[list[str]] = []
    borders: list[int] = []
    for place, token in enumerate(tokens):
        if token.type == "heading_open":
            yield Heading(int(token.tag[1]), tokens[place + 1].content)
        elif token.type == "paragraph_open":
            yield Paragraph(tokens[place + 1].content)
        elif token.type == "tr_open" and token.map:
            rows.append([])
            borders.append(len(_CELL_BORDER.findall(lines[token.map[0]])))
        elif token.type in ("th_open", "td_open"):
            rows[-1].append(tokens[place + 1].content)
        elif token.type == "table_close":
            yield _as_written(rows, borders)
            rows, borders = [], []


def _as_written(rows: list[list[str]], borders: list[int]) -> Table:
    """Undo the padding and trimming that would hide a shifted or cut-off row."""
    header, *body = rows
    widths = (max(1, len(header) + count - borders[0]) for count in borders[1:])
    return Table(header, [(row + [""] * n)[:n] for row, n in zip(body, widths, strict=True)])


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
