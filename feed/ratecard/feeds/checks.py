"""What a document must hold before the client prices anything with it."""

import re
from collections.abc import Callable
from datetime import date
from typing import Any

from ratecard.errors import FeedError
from ratecard.model.price import Json

SCHEMA = "ratecard/1"
HISTORY_SCHEMA = "ratecard-history/1"

_AMOUNT = re.compile(r"[0-9]{1,20}(\.[0-9]{1,40})?")
_HOURS = re.compile(r"\d\d:\d\d-\d\d:\d\d")
_HOLD = ("gate", "reason", "since", "source")


def check_feed(document: Any, origin: str) -> None:
    schema = document.get("schema") if isinstance(document, dict) else None
    if schema != SCHEMA:
        if isinstance(schema, str) and schema.startswith("ratecard/"):
            raise FeedError(
                f"{origin} has the format {schema}, and this release reads {SCHEMA}: "
                "upgrade ratecard"
            )
        raise FeedError(f'{origin} is not a Ratecard feed: it lacks "schema": "{SCHEMA}"')
    _check_each({"the header": document}, _check_header, origin)
    _check_each(document["models"], check_row, origin)


def check_history(periods_by_id: Any, origin: str) -> None:
    if not isinstance(periods_by_id, dict):
        raise FeedError(f"{origin} is broken: its history is not an object")
    _check_each(periods_by_id, _check_periods, origin)


def _check_each(entries: Json, check: Callable[[Any], None], origin: str) -> None:
    for name, entry in entries.items():
        try:
            check(entry)
        except KeyError as error:
            raise FeedError(f"{origin} is broken: {name} lacks {error}") from None
        except (ValueError, TypeError, AttributeError) as error:
            raise FeedError(f"{origin} is broken at {name}: {error}") from None


def _check_header(document: Json) -> None:
    _check_day(document["date"])
    if (document["currency"], document["unit"]) != ("USD", "per million tokens"):
        raise ValueError("its rates are not in USD per million tokens")
    if not (isinstance(document["models"], dict) and document["models"]):
        raise ValueError("it has no models")
    _check_texts(document.get("url", ""))
    for source in document["sources"].values():
        _check_texts(source.get("checked") or "")
    for hold in document.get("withheld", {}).values():
        _check_texts(*(hold[name] for name in _HOLD))


def check_row(row: Json) -> None:
    _check_texts(row["seller"], row["model"], row["source"], row["status"])
    _check_texts(*row.get("aliases", ()), *row.get("agreed_by", ()), *row.get("keys", {}).values())
    _check_price(row)
    if "input" not in row["rates"]:
        raise KeyError("input")
    if "held" in row:
        _check_texts(*(row["held"][name] for name in _HOLD))
    for dissent in row.get("dissent", ()):
        _check_texts(dissent["source"])
        _check_price({"rates": {}, **dissent})
    for announced in row.get("scheduled", ()):
        _check_texts(announced["from"], announced["source"])
        _check_price(announced)


def _check_periods(periods: list[Json]) -> None:
    for period in periods:
        _check_texts(period["from"] or "", period.get("until") or "", period["basis"])
        _check_price(period)


def _check_price(holder: Json) -> None:
    _check_rates(holder["rates"])
    for variant in holder.get("variants", ()):
        _check_rates(variant["rates"])
        _check_texts(variant.get("tier", ""), variant.get("region", ""))
        if type(variant.get("above_tokens", 0)) is not int:
            raise ValueError("above_tokens is not a whole number")
        for window in variant.get("windows", ()):
            if not set(window["days"]) <= set(range(1, 8)):
                raise ValueError(f"{window['days']} are not weekdays")
            if not all(map(_HOURS.fullmatch, window["hours"])):
                raise ValueError(f"{window['hours']} are not hours")


def _check_rates(rates: Json) -> None:
    for name, amount in rates.items():
        if not (isinstance(amount, str) and _AMOUNT.fullmatch(amount)):
            raise ValueError(f"the {name} rate {amount!r:.40} is not a decimal string of 0 or more")


def _check_day(day: str) -> None:
    if date.fromisoformat(day).isoformat() != day:
        raise ValueError(f"{day!r} is not written YYYY-MM-DD")


def _check_texts(*values: Any) -> None:
    for value in values:
        if not isinstance(value, str):
            raise ValueError(f"{value!r:.40} is not text")
