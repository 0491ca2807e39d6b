"""The Gemini API's price page: a section for each model, with a table for each tier."""

import re
from typing import NamedTuple

from ratecard.model.price import BASE
from ratecard_sources.common.markdown import Heading, Table, blocks, check_width, text_of
from ratecard_sources.common.page_prices import PagePrices, Statement, Why
from ratecard_sources.common.pages import price_page
from ratecard_sources.common.units import ESTIMATE
from ratecard_sources.common.wording import DOLLARS, dollars
from ratecard_sources.gemini_docs import cells

_TIERS = ("", "batch", "flex", "priority")
_RATES = {
    "input price": "input",
    "output price": "output",
    "context caching price": "cache_read",
    "context caching (storage)": cells.STORAGE,
}
_OTHER_ROWS = {"grounding": Why.TOOL_PRICE, "tuning": Why.FINE_TUNING, "image generation": ESTIMATE}
_LEADING_MODALITY = re.compile(r"^(text|image|audio|video) (?=input|output)")
_PER_TOKEN = "paid tier, per 1m tokens in usd"
_BY_UNIT = {
    "paid tier, per image in usd": "per_image",
    "paid tier, per second in usd": "per_video_second",
}
_ID = r"`([a-z][a-z0-9.-]*)`"
_ID_LINE = re.compile(rf"[*_]\[?{_ID}")
# Where the table has only what one image comes to, a footnote has the rate that is billed.
_IMAGE_FOOTNOTE = re.compile(rf"Image output is priced at {DOLLARS} per 1,000,000 tokens")
_PRICED_IN_PROSE = re.compile(rf"{_ID}: ")


class _Section(NamedTuple):
    title: str = ""
    ids: tuple[str, ...] = ()
    tab: str = ""
    tier: str = ""  # the tab, in the feed's spelling

    def key(self, label: str = "") -> str:
        place = ", ".join(filter(None, (self.title, self.tab))) or "a table with no heading"
        return f"{place}: {label}" if label else place


def _read(page: str, prices: PagePrices) -> None:
    section = _Section()
    for block in blocks(page):
        if isinstance(block, Table):
            _read_table(prices, section, block)
        elif isinstance(block, Heading):
            text = text_of(block.markup)
            tier = "" if text.lower() == "standard" else text.lower()
            section = _Section(text) if block.level <= 2 else section._replace(tab=text, tier=tier)
        elif _ID_LINE.match(block.markup):
            section = section._replace(ids=tuple(re.findall(_ID, block.markup)))
        elif prose := _PRICED_IN_PROSE.match(block.markup):
            prices.remark(section.key(prose[1]), "a price in a sentence is not read")
        elif footnote := _IMAGE_FOOTNOTE.search(" ".join(block.markup.split())):
            # It gives the standard rate, under whichever tier's table it stands.
            for name in section.ids:
                key = section._replace(tab="Standard").key(name)
                with prices.reading(key, name, footnote[0]):
                    prices.add(name, key, [Statement(BASE, "output_image", dollars(footnote[1]))])


def _read_table(prices: PagePrices, section: _Section, table: Table) -> None:
    header = [column.rstrip("*") for column in table.columns]
    if reason := _out_of_scope(section, header, table):
        prices.skip(section.key(), reason)
    elif section.tier not in _TIERS:
        prices.remark(section.key(), f"unknown tier {section.tab!r}")
    elif column := next((column for column in header if column in _BY_UNIT), None):
        for row, written in (each for each in table.rows if "$" in "".join(each.cells)):
            with prices.reading(section.key(label := text_of(row[0])), written=written):
                check_width(row, header)
                paid, rate = text_of(row[header.index(column)]), _BY_UNIT[column]
                names, stated = cells.read_unit_row(section.ids, label, paid, rate, section.tier)
                for name in names:
                    prices.add(name, section.key(name), stated)
    else:
        for name in section.ids or ("",):
            with prices.reading(section.key(), name):
                if not name:
                    raise ValueError("no model id above the table")
                if _PER_TOKEN not in header:
                    raise ValueError(f"no {_PER_TOKEN!r} column")
                for row, written in table.rows:
                    with prices.reading(section.key(text_of(row[0])), name, written):
                        check_width(row, header)
                        paid = row[header.index(_PER_TOKEN)]
                        _read_row(prices, section, name, text_of(row[0]), paid)


def _out_of_scope(section: _Section, header: list[str], table: Table) -> str:
    if section.title.lower() in ("pricing for tools", "pricing for agents"):
        return Why.TOOL_PRICE
    if section.tier == "contributor" or not any("$" in "".join(r) for r, _ in table.rows):
        return Why.NO_LIST_PRICE
    units = [column for column in header if re.match(r"paid tier, per (?!.*token)", column)]
    return Why.NOT_PER_TOKEN if any(column not in _BY_UNIT for column in units) else ""


def _read_row(prices: PagePrices, section: _Section, name: str, label: str, paid: str) -> None:
    words = label.lower().replace("(including thinking tokens)", "")
    modalities = " ".join(_LEADING_MODALITY.findall(words) + cells.MODALITIES.findall(words))
    rate = _RATES.get(_LEADING_MODALITY.sub("", cells.MODALITIES.sub("", words)).strip(" *"))
    if rate and paid not in ("Not available", "Free of charge"):
        stated = cells.read_cell(text_of(paid), rate, modalities, section.tier)
        prices.add(name, section.key(name), stated)
        if not stated:
            prices.skip(section.key(label), Why.NOT_PER_TOKEN)
    elif "$" in paid and words.startswith("grounding") and not section.tier:
        prices.add(name, section.key(name), cells.read_grounding(label, text_of(paid)))
    elif "$" in paid:
        reasons = [reason for start, reason in _OTHER_ROWS.items() if words.startswith(start)]
        if not reasons:
            raise ValueError(f"unknown row {label!r}")
        prices.skip(section.key(label), reasons[0])


SOURCE = price_page("gemini-docs", "google", "https://aistudio.google.com/docs/pricing.md", _read)
