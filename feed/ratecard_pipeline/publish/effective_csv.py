"""effective-rates.csv: every rate that the client would bill, stated or derived, for SQL joins."""

import csv
import io
from functools import cache

from ratecard.billing.cost import itemized
from ratecard.billing.effective import EffectivePrice, EffectivePrices
from ratecard.billing.past import in_force, provenance_of
from ratecard.billing.pricer import Match, Pricer
from ratecard.feedfile.feed import Feed
from ratecard.model.money import plain
from ratecard.model.row import Day
from ratecard.text import inert
from ratecard.usage.counts import Usage

RATES = (
    *("input", "output", "cache_read", "cache_write", "cache_write_1h", "reasoning"),
    *("web_search_per_call", "request_per_call"),
)
COLUMNS = (
    *("id", "aliases", "valid_from", "valid_to"),
    *("tier", "region", "above_tokens", "up_to_tokens", "hours", "derived"),
    *RATES,
    *("source", "as_of", "cause"),
)


def effective_csv(prices: EffectivePrices) -> bytes:
    """docs/logs.md describes the columns."""
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(COLUMNS)
    cells, pricer = cache(_cells), Pricer(prices.feed, {}, {}, prices.feed.header["date"])
    for row_id, row in sorted(prices.feed.rows.items()):
        prefix = f"{row['seller']}/" if "/" in row_id else ""
        # An alias that names another row, a tier or a region would join the wrong line.
        names = (prefix + alias for alias in row.get("aliases", ()))
        own = Match(row_id, row)
        aliases = "|".join(n for n in names if n != row_id and pricer.either(n, None) == own)
        for start, end, price in prices.spans(row_id):
            head = (inert(row_id), inert(aliases), start, end)
            evidence = _evidence(prices.feed, row_id, start)
            writer.writerows((*head, *line, *evidence) for line in cells(price))
    return text.getvalue().encode()


def _evidence(feed: Feed, row_id: str, day: Day) -> tuple[str, Day | None, str | None]:
    row = feed.rows[row_id]
    period, *_, due = in_force(feed, row_id, row, day)
    origin, changed = (
        provenance_of(feed.header, row_id, row, period, due),
        (period or row).get("changed"),
    )
    return (
        inert(origin.source),
        origin.as_of,
        "seller" if due else changed["cause"] if changed else None,
    )


def _cells(price: EffectivePrice) -> list[tuple[object, ...]]:
    found: list[tuple[object, ...]] = []
    for region in ("", *price.regions):
        lines = price.lines(region)
        hours = "peak" if any(line.windows for line in lines) else "all"
        for line in (line for line in lines if not line.windows):
            # A search model's fee is due on every call, as a request's is.
            if (empty := itemized(line.quote, Usage())).missing:
                continue
            rates = line.rates(RATES) | ({"request_per_call": empty.total} if empty.total else {})
            derived = "|".join(filter(line.quote.is_derived, rates))
            place = (inert(line.tier or "standard"), inert(region or "global"))
            amounts = (plain(rates[name]) if name in rates else "" for name in RATES)
            found.append((*place, line.above, line.up_to, hours, derived, *amounts))
    return found
