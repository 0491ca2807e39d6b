"""DeepSeek's price page: an HTML table with a column for each model, and footnotes."""

import re
from typing import TYPE_CHECKING

from ratecard.model.observation import ModelFacts, SourceError
from ratecard.model.price import BASE, When
from ratecard_sources.common import weekly_hours
from ratecard_sources.common.page_prices import PagePrices, Statement
from ratecard_sources.common.pages import price_page
from ratecard_sources.common.wording import MODEL_ID, bare_amount

if TYPE_CHECKING:
    from bs4 import Tag

_SELLER = "deepseek"
_RATES = {
    "1M INPUT TOKENS (CACHE HIT)": "cache_read",
    "1M INPUT TOKENS (CACHE MISS)": "input",
    "1M OUTPUT TOKENS": "output",
}
_LABEL = re.compile(r"PRICING (.+?)(?: (OFF-PEAK|PEAK))?")
_MARK = re.compile(r" ?\(\d\)")
_TIME = r"(?:(?:[01]\d|2[0-3]):[0-5]\d|24:00)"
_HOURS = f"{_TIME} ?- ?{_TIME}"
_PEAK = re.compile(
    rf"Peak hours are ({_HOURS}(?:(?:,| and) {_HOURS})*) UTC(, Monday through Friday)?"
    r"(, excluding Chinese public holidays)?(?: \(all other hours are off-peak\))?\."
)
_LEGACY = re.compile(
    rf"Use ({MODEL_ID}) as the model name\. The legacy names? (.+?) (?:is|are) still accepted, "
    r".* served by the .* model and billed at the \w+ price\."
)
_WIDEST_SPAN = 50


def _read(page: str, prices: PagePrices) -> None:
    from bs4 import BeautifulSoup  # slow to load, and most commands list the sources only

    soup = BeautifulSoup(page, "html.parser")
    notes = [_text(paragraph) for paragraph in soup.select("p")]
    legacy = {
        name: (found[1], note)
        for note in notes
        if (found := _LEGACY.search(note))
        for name in re.split(r" ?,? and | ?, ", found[2])
        if re.fullmatch(MODEL_ID, name)
    }
    for name, (model, _) in legacy.items():
        prices.others.append(ModelFacts(_SELLER, name, name, {"routed_to": model}))
    for number, table in enumerate(soup.select("table"), 1):
        header, *rows = _grid(table) or [[]]
        labels = header.count("MODEL")
        if not (labels and any(row and row[0] == "PRICING" for row in rows)):
            prices.remark(f"table {number}", "a table with no rows of present prices is not read")
            continue
        for row in (row for row in rows if "PRICING" in row[:1] or "$" in "".join(row)):
            label, written = " ".join(dict.fromkeys(row[:labels])), " | ".join(row)
            for column, model in enumerate(header[labels:], labels):
                for name in (model, *(old for old in legacy if legacy[old][0] == model)):
                    above = "\n".join((*legacy.get(name, ())[1:], " | ".join(header)))
                    with prices.reading(name, name, f"{above}\n{written}"):
                        if len(row) != len(header) or not re.fullmatch(MODEL_ID, name):
                            raise ValueError(f"the row {label!r} does not fit the models above it")
                        prices.add(name, name, [_statement(label, row[column], notes, prices)])


def _statement(label: str, cell: str, notes: list[str], prices: PagePrices) -> Statement:
    named = _LABEL.fullmatch(label)
    if not (named and named[1] in _RATES):
        raise ValueError(f"unknown row {label!r}")
    when = _off_peak(notes, prices) if named[2] == "OFF-PEAK" else BASE
    return Statement(when, _RATES[named[1]], bare_amount(cell))


def _off_peak(notes: list[str], prices: PagePrices) -> When:
    """Without the hours, every call would be billed at the peak price, so the page fails."""
    found = list(filter(None, map(_PEAK.search, notes)))
    if len(found) != 1 or (not found[0][2] and re.search("week|day", " ".join(notes).lower())):
        raise SourceError("off-peak prices, and no sentence that we can read on their hours")
    hours, on_weekdays, holidays = found[0].groups()
    if holidays:
        prices.remark("Off-peak", "Chinese public holidays are off-peak too, which is not carried")
    days = weekly_hours.weekdays(range(1, 6) if on_weekdays else weekly_hours.EVERY_DAY)
    peak = weekly_hours.of_spans(re.findall(_HOURS, hours)) & days
    return When(windows=weekly_hours.windows(peak ^ weekly_hours.WHOLE_WEEK))


def _grid(table: "Tag") -> list[list[str]]:
    """Repeat a cell's text in each row and column that it spans."""
    rows: list[dict[int, str]] = [{} for _ in table.select("tr")]
    for place, row in enumerate(table.select("tr")):
        for cell in row.select("td, th"):
            first = min(set(range(len(rows[place]) + 1)) - rows[place].keys())
            columns = range(first, first + _span(cell, "colspan"))
            for spanned in rows[place : place + _span(cell, "rowspan")]:
                spanned.update(dict.fromkeys(columns, _MARK.sub("", _text(cell))))
    return [[row[column] for column in sorted(row)] for row in rows]


def _span(cell: "Tag", attribute: str) -> int:
    span = str(cell.get(attribute))
    return min(int(span), _WIDEST_SPAN) if span.isdecimal() else 1


def _text(tag: "Tag") -> str:
    return " ".join(tag.get_text(" ").replace("–", "-").split())


_URL = "https://api-docs.deepseek.com/quick_start/pricing"
SOURCE = price_page("deepseek-docs", _SELLER, _URL, _read, group="sellers")
