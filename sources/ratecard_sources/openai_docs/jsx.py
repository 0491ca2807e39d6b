"""The JSX layout, whose rows are bare arrays, restated as tables with headers."""

import json
import re
from collections.abc import Iterator

from ratecard_sources.common.markdown import Row, Table
from ratecard_sources.common.page_prices import PagePrices
from ratecard_sources.openai_docs.sections import Section

# The component draws the headers, so only a row's length tells its columns.
_PLAIN = ["Model", "Input", "Cached input", "Output"]
_WITH_WRITES = ["Model", "Input", "Cached input", "Cache writes", "Output"]
_TIER = re.compile(r'\btier="(\w+)"')
_SPECIALIZED = re.compile(r"^ *Specialized models *$(.*?)^ *Fine-?tuning *$", re.M | re.S)
_ROW = re.compile(r'\["([^"\n]*)",[^\[\]\n]*\]')


def jsx_tables(page: str, prices: PagePrices) -> Iterator[tuple[Section, Table]]:
    for component in page.split("<TextTokenPricingTables")[1:]:
        attributes, _, rest = component.partition("rows={[")
        tier = _TIER.search(attributes)
        section = Section("Flagship models", tier[1].capitalize() if tier else "none named")
        if not _ROW.search(rest := rest.partition("]}")[0]):
            prices.remark(section.key(""), "a table in a form that is not read")
        yield from _tables(prices, section, rest, _WITH_WRITES)
    if specialized := _SPECIALIZED.search(page):
        for pane in specialized[1].split('data-value="')[1:]:
            section = Section("Specialized models", pane.partition('"')[0].capitalize())
            yield from _tables(prices, section, pane, _PLAIN)


def _tables(
    prices: PagePrices, section: Section, rows: str, widest: list[str]
) -> Iterator[tuple[Section, Table]]:
    for row in _ROW.finditer(rows):
        with prices.reading(section.key(row[1]), row[1].partition(" ")[0]):
            values = json.loads(row[0], parse_float="${}".format, parse_int="${}".format)
            cells = ["-" if value is None else str(value) for value in values]
            header = widest if len(cells) == len(widest) else _PLAIN
            yield section, Table(header, [Row(cells, f"{' | '.join(header)}\n{row[0]}")])
