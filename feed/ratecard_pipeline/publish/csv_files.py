"""The prices as tables, for spreadsheets and SQL joins. docs/logs.md describes the columns."""

import csv
import io
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import chain
from typing import cast

from ratecard.billing.effective import EffectivePrice, EffectivePrices
from ratecard.billing.past import in_force, provenance_of
from ratecard.billing.pricer import Match, Pricer
from ratecard.feedfile.feed import History, Rows
from ratecard.model.money import plain
from ratecard.model.price import base_and_variants
from ratecard.model.rates import FEES, TOKEN_RATES
from ratecard.model.row import Period, Row, Variant
from ratecard.text import inert

Cells = tuple[object, ...]

_STATED = TOKEN_RATES + FEES
_CONDITIONS = ("tier", "region", "above_tokens", "up_to_tokens", "hours")
_STATED_COLUMNS = (
    *("id", "seller", "model", "aliases", "valid_from", "valid_to", "basis", "period"),
    *("source", "status", *_CONDITIONS, *_STATED, "as_of", "as_of_basis", "cause"),
)
_UNCONDITIONAL = ("standard", "global", 0, None, "all")
_BILLED = (
    *("input", "output", "cache_read", "cache_write", "cache_write_1h", "reasoning"),
    *("web_search_per_call", "request_per_call"),
)
_BILLED_COLUMNS = (
    *("id", "aliases", "valid_from", "valid_to", *_CONDITIONS),
    *("derived", *_BILLED, "source", "as_of", "cause"),
)


def prices_csv(rows: Rows, history: History) -> bytes:
    """prices.csv: one line per row, period and variant."""
    lines = (line for n in sorted(rows) for line in _stated_lines(n, rows[n], history.get(n)))
    return _csv(_STATED_COLUMNS, lines)


def _csv(columns: Cells, lines: Iterable[Cells]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(chain([columns], lines))
    return text.getvalue().encode()


def _aliases(row_id: str, row: Row) -> list[str]:
    prefix = f"{row['seller']}/" if "/" in row_id else ""
    return [prefix + alias for alias in row.get("aliases", ())]


def _stated_lines(row_id: str, row: Row, periods: list[Period] | None) -> Iterator[Cells]:
    aliases = "|".join(_aliases(row_id, row))
    names = (inert(row_id), inert(row["seller"]), inert(row["model"]), inert(aliases))
    periods = periods or [cast(Period, {**row, "from": row["first_seen"], "basis": "observed"})]
    for number, period in enumerate(periods, 1):
        until = period.get("until")
        status = "past" if until else row["status"]
        source, as_of = inert(row["source"]), (row["as_of"], row.get("as_of_basis"))
        if until:  # The row has the evidence for its present price only.
            source, as_of = inert(period.get("source", "")), (period["from"], period["basis"])
        cause = period["changed"]["cause"] if "changed" in period else None
        head = (*names, period["from"], until, period["basis"], number, source, status)
        variants = period.get("variants")
        for holder in base_and_variants(period):
            conditions = _conditions(holder, variants) if variants else _UNCONDITIONAL
            yield (*head, *conditions, *map(holder["rates"].get, _STATED), *as_of, cause)


def _conditions(holder: Variant, variants: list[Variant]) -> tuple[str, str, int, int | None, str]:
    """Close each line's range where another takes over, so that a call never joins a wrong one."""
    tier, region, above = holder.get("tier"), holder.get("region"), holder.get("above_tokens", 0)
    up_to, hours = None, "all"
    for other in variants:
        if other.get("tier") in (None, tier) and (region or "region" not in other):
            threshold = other.get("above_tokens", 0)
            if threshold > above and (up_to is None or threshold < up_to):
                up_to = threshold
            if "windows" in other:
                hours = "peak"
    if windows := holder.get("windows"):
        hours = "; ".join(
            f"days {''.join(map(str, window['days']))} {' '.join(window['hours'])}"
            for window in windows
        )
    return inert(tier or "standard"), inert(region or "global"), above, up_to, hours


def effective_csv(prices: EffectivePrices) -> bytes:
    """effective-rates.csv: every rate that the client would bill, stated or derived."""
    return _csv(_BILLED_COLUMNS, _billed_lines(prices))


def _billed_lines(prices: EffectivePrices) -> Iterator[Cells]:
    feed, cells = prices.feed, cache(_cells)
    pricer = Pricer(feed, {}, {}, feed.header["date"])
    for row_id, row in sorted(feed.rows.items()):
        # An alias that names another row, a tier or a region would join the wrong line.
        own, names = Match(row_id, row), _aliases(row_id, row)
        aliases = "|".join(n for n in names if n != row_id and pricer.either(n, None) == own)
        for start, end, price in prices.spans(row_id):
            period, *_, due = in_force(feed, row_id, row, start)
            origin = provenance_of(feed.header, row_id, row, period, due)
            changed = (period or row).get("changed")
            cause = "seller" if due else changed["cause"] if changed else None
            head = (inert(row_id), inert(aliases), start, end)
            evidence = (inert(origin.source), origin.as_of, cause)
            yield from ((*head, *line, *evidence) for line in cells(price))


def _cells(price: EffectivePrice) -> list[Cells]:
    found: list[Cells] = []
    for region in ("", *price.regions):
        lines = price.lines(region)
        hours = "peak" if any(line.windows for line in lines) else "all"
        for line in (line for line in lines if not line.windows):
            # A search model's fee is due on every call, as a request's is.
            if (empty := line.empty_call).missing:
                continue
            rates = line.rates(_BILLED) | ({"request_per_call": empty.total} if empty.total else {})
            derived = "|".join(filter(line.quote.is_derived, rates))
            place = (inert(line.tier or "standard"), inert(region or "global"))
            amounts = (plain(rates[name]) if name in rates else "" for name in _BILLED)
            found.append((*place, line.above, line.up_to, hours, derived, *amounts))
    return found
