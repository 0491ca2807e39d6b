"""effective-rates.csv: every rate that the client would bill, stated or derived, for SQL joins."""

import csv
import io
from collections.abc import Iterator
from functools import cache

from ratecard.billing.effective import EffectivePrice, EffectivePrices
from ratecard.model.money import plain
from ratecard.model.row import Day, Priced
from ratecard.text import inert

RATES = (
    *("input", "output", "cache_read", "cache_write", "cache_write_1h", "reasoning"),
    *("web_search_per_call", "request_per_call"),
)
COLUMNS = (
    *("id", "aliases", "valid_from", "valid_to"),
    *("tier", "region", "above_tokens", "up_to_tokens", "hours", "derived"),
    *RATES,
)


def effective_csv(prices: EffectivePrices) -> bytes:
    """docs/warehouse.md describes the columns."""
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(COLUMNS)
    cells = cache(_cells)
    for row_id, row in sorted(prices.feed.rows.items()):
        prefix = f"{row['seller']}/" if "/" in row_id else ""
        aliases = "|".join([prefix + alias for alias in row.get("aliases", ())])
        for start, end, priced in _spans(prices, row_id):
            head = (inert(row_id), inert(aliases), start, end)
            writer.writerows((*head, *line) for line in cells(prices.of(row_id, priced, start)))
    return text.getvalue().encode()


def _spans(prices: EffectivePrices, row_id: str) -> Iterator[tuple[Day, Day, Priced]]:
    """Cut time wherever the price or a rule changes. The first and last spans have an open end."""
    feed = prices.feed
    periods = feed.periods(row_id)
    starts: dict[Day, Priced] = {p["from"] or "": p for p in periods[1:]}
    starts[""] = periods[0] if periods else feed.rows[row_id]
    days = sorted({*starts, *prices.rule_days(row_id)})
    priced = starts[""]
    for start, end in zip(days, [*days[1:], ""], strict=True):
        priced = starts.get(start, priced)
        yield start, end, priced


def _cells(price: EffectivePrice) -> list[tuple[object, ...]]:
    found: list[tuple[object, ...]] = []
    for region in ("", *price.regions):
        lines = price.lines(region)
        hours = "peak" if any(line.windows for line in lines) else "all"
        for line in (line for line in lines if not line.windows):
            rates = line.rates(RATES)
            derived = "|".join(filter(line.quote.is_derived, rates))
            place = (inert(line.tier or "standard"), inert(region or "global"))
            amounts = (plain(rates[name]) if name in rates else "" for name in RATES)
            found.append((*place, line.above, line.up_to, hours, derived, *amounts))
    return found
