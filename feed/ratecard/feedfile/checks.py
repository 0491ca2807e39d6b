"""What a document must hold before the client prices anything with it."""

import re
from collections.abc import Callable
from typing import Any

from ratecard.errors import FeedError
from ratecard.model.price import Json
from ratecard.model.times import checked_day

SCHEMA = "ratecard/1"
FLAT_SCHEMA = "ratecard-flat/1"
CONDITIONS = frozenset({"tier", "region", "above_tokens", "windows"})
UNIT_CONDITIONS = CONDITIONS | {"options"}

_AMOUNT = re.compile(r"[0-9]{1,20}(\.[0-9]{1,40})?")
_HOURS = re.compile(r"\d\d:\d\d-\d\d:\d\d")
_NOT_CONDITIONS = frozenset({"rates", "filled_from"})
_HOLD = ("gate", "reason", "since", "source")


def check_header(document: Any, origin: str) -> None:
    schema = document.get("schema") if isinstance(document, dict) else None
    if schema not in (SCHEMA, FLAT_SCHEMA):
        if isinstance(schema, str) and schema.startswith(("ratecard/", "ratecard-flat/")):
            raise FeedError(
                f"{origin} has the format {schema}, and this release reads {SCHEMA}: "
                "upgrade ratecard"
            )
        raise FeedError(f'{origin} is not a Ratecard feed: it lacks "schema": "{SCHEMA}"')
    _check_each({"the header": document}, _check_header, origin)


def check_rows(rows: Any, origin: str, *, units: bool = False) -> set[str]:
    """Take out the rows and variants that only a later release can price. Give those rows' ids."""
    _check_each(rows, lambda row: row["seller"], origin)
    unreadable = {row_id for row_id, row in rows.items() if not _can_price(row, units)}
    for row_id in unreadable:
        del rows[row_id]
    _check_each(rows, lambda row: _check_row(row, units), origin)
    return unreadable


def check_companion(key: str, document: Json, origin: str) -> set[str]:
    """Check a file that stands beside a feed, or what a feed embeds under `key`."""
    models, units = document.get("models"), key.startswith("unit_")
    if key == "unit_prices":
        _check_each({"the header": document}, _check_unit_header, origin)
        return check_rows(models, origin, units=True)
    if key == "facts":
        _check_each(models, _check_facts, origin)
    elif key == "billing_rules":
        _check_each({"the header": document}, lambda rules: checked_day(rules["date"]), origin)
        _check_each(document.get("sets"), _check_rule_set, origin)
        _check_each(models, lambda names: [document["sets"][name] for name in names], origin)
        _check_each({"default": document}, lambda d: [d["sets"][n] for n in d["default"]], origin)
    else:
        _check_each(models, lambda periods: _check_periods(periods, units), origin)
    return set()


def _can_price(row: Json, units: bool) -> bool:
    rates = row.get("rates", {})
    if not isinstance(rates, dict):
        return True  # It is broken, which the checks will say.
    if "unit" in row or "currency" in row or _has_structured_rate(rates):
        return False
    return units or "input" in rates


def _has_structured_rate(rates: Json) -> bool:
    return any(type(amount) in (dict, list) for amount in rates.values())


def is_known_variant(variant: Json, units: bool) -> bool:
    """Say whether it has a condition, and none that this release would overlook."""
    conditions = variant.keys() - _NOT_CONDITIONS
    return (
        conditions <= (UNIT_CONDITIONS if units else CONDITIONS)
        and any(variant[name] for name in conditions)
        and all(window.keys() <= {"days", "hours"} for window in variant.get("windows", ()))
    )


def _check_each(entries: Any, check: Callable[[Any], object], origin: str) -> None:
    if not isinstance(entries, dict):
        raise FeedError(f"{origin} is broken: {entries!r:.40} stands where an object belongs")
    for name, entry in entries.items():
        try:
            check(entry)
        except KeyError as error:
            raise FeedError(f"{origin} is broken: {name} lacks {error}") from None
        except (ValueError, TypeError, AttributeError) as error:
            raise FeedError(f"{origin} is broken at {name}: {error}") from None


def _check_header(document: Json) -> None:
    checked_day(document["date"])
    if (document["currency"], document["unit"]) != ("USD", "per million tokens"):
        raise ValueError("its rates are not in USD per million tokens")
    if not (isinstance(document["models"], dict) and (document["models"] or "pin" in document)):
        raise ValueError("it has no models")
    _check_texts(document.get("url", ""))
    _check_sources_and_holds(document["sources"], document.get("withheld", {}))


def _check_unit_header(document: Json) -> None:
    if document.get("currency", "USD") != "USD":
        raise ValueError("its rates are not in USD")
    if "date" in document:
        checked_day(document["date"])
    _check_sources_and_holds(document.get("sources", {}), document.get("withheld", {}))


def _check_sources_and_holds(sources: Json, withheld: Json) -> None:
    for source in sources.values():
        _check_texts(source.get("checked") or "")
    for hold in withheld.values():
        _check_texts(*(hold[name] for name in _HOLD))


def _check_row(row: Json, units: bool) -> None:
    _check_texts(row["seller"], row["model"], row["source"], row["status"])
    _check_texts(*row.get("aliases", ()), *row.get("agreed_by", ()), *row.get("keys", {}).values())
    _check_price(row, units)
    if "held" in row:
        _check_texts(*(row["held"][name] for name in _HOLD))
    for dissent in row.get("dissent", ()):
        _check_texts(dissent["source"])
        _check_rates(dissent.get("rates", {}))
        _check_variants(dissent, units)
    for announced in row.get("scheduled", ()):
        _check_texts(announced["from"], announced["source"])
        _check_price(announced, units)


def _check_periods(periods: list[Json], units: bool) -> None:
    for period in periods:
        _check_texts(period["from"] or "", period.get("until") or "", period["basis"])
        _check_price(period, units)


def _check_facts(facts: Json) -> None:
    _check_texts(*facts.get("sources", {}).values())
    for name in facts.keys() & {"released_on", "shutdown_on"}:
        checked_day(facts[name])


def _check_rule_set(rule_set: Json) -> None:
    for rule in rule_set["rules"]:
        _check_texts(rule["kind"], rule["subject"], rule["says"])
        if rule["kind"] in ("tier", "region", "cache", "fee", "minimum", "storage"):
            _check_rates({rule["subject"]: rule["value"]})
        for name in rule.keys() & {"from", "until"}:
            checked_day(rule[name])


def _check_price(holder: Json, units: bool) -> None:
    if "changed" in holder:
        _check_texts(holder["changed"]["evidence"], holder["changed"]["on"])
    _check_rates(holder["rates"])
    _check_variants(holder, units)


def _check_variants(holder: Json, units: bool) -> None:
    """Check the variants that this release can price, and drop the others from `holder`."""
    if "variants" not in holder:
        return
    holder["variants"] = [
        variant
        for variant in holder["variants"]
        if is_known_variant(variant, units) and not _has_structured_rate(variant["rates"])
    ]
    for variant in holder["variants"]:
        check_variant(variant)
    if not holder["variants"]:
        del holder["variants"]


def check_variant(variant: Json) -> None:
    _check_rates(variant["rates"])
    _check_texts(variant.get("tier", ""), variant.get("region", ""))
    _check_texts(*variant.get("options", {}).values())
    if type(size := variant.get("above_tokens", 0)) is not int or size < 0:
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


def _check_texts(*values: Any) -> None:
    for value in values:
        if not isinstance(value, str):
            raise ValueError(f"{value!r:.40} is not text")
