"""prices.csv: one line per row, period and variant, for spreadsheets and SQL joins."""

import csv
import io
from collections.abc import Iterator
from typing import Any, cast

from ratecard.model.price import base_and_variants
from ratecard.model.rates import FEES, TOKEN_RATES
from ratecard.model.row import FeedDocument, HistoryDocument, Period, Row, Variant
from ratecard.text import inert

_RATES = TOKEN_RATES + FEES
COLUMNS = (
    *("id", "seller", "model", "aliases"),
    *("valid_from", "valid_to", "basis", "period", "source", "status"),
    *("tier", "region", "above_tokens", "up_to_tokens", "hours"),
    *_RATES,
    *("as_of", "as_of_basis", "cause"),
)
_UNCONDITIONAL = ("standard", "global", 0, None, "all")


def prices_csv(feed: FeedDocument, history: HistoryDocument) -> bytes:
    """docs/logs.md describes the columns."""
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(COLUMNS)
    periods = history.get("models", {})
    for row_id, row in sorted(feed["models"].items()):
        writer.writerows(_lines(row_id, row, periods.get(row_id)))
    return text.getvalue().encode()


def _lines(row_id: str, row: Row, periods: list[Period] | None) -> Iterator[tuple[Any, ...]]:
    prefix = f"{row['seller']}/" if "/" in row_id else ""
    aliases = "|".join([prefix + alias for alias in row.get("aliases", ())])
    names = (inert(row_id), inert(row["seller"]), inert(row["model"]), inert(aliases))
    periods = periods or [cast(Period, {**row, "from": row["first_seen"], "basis": "observed"})]
    for number, period in enumerate(periods, 1):
        until = period.get("until")
        status = "past" if until else row["status"]
        # The row has the evidence for its present price, and a period for an earlier one.
        source = inert(period.get("source", "") if until else row["source"])
        as_of = (
            (period["from"], period["basis"]) if until else (row["as_of"], row.get("as_of_basis"))
        )
        cause = period["changed"]["cause"] if "changed" in period else None
        head = (*names, period["from"], until, period["basis"], number, source, status)
        variants = period.get("variants")
        for holder in base_and_variants(period):
            conditions = _conditions(holder, variants) if variants else _UNCONDITIONAL
            yield (*head, *conditions, *map(holder["rates"].get, _RATES), *as_of, cause)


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
