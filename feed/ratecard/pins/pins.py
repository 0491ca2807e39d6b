"""Pins: small sealed feeds, which another project keeps in its own repository."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, cast

from ratecard import FeedError, PriceTable
from ratecard.feedfile.feed import Feed, Rows
from ratecard.feedfile.files import whole_document
from ratecard.feedfile.snapshot import snapshot_of
from ratecard.model.price import Json
from ratecard.model.row import Header
from ratecard.pins.names import asked_names, name_fields, present_ids

TABLES = ("models", "history", "unit_prices", "unit_history", "facts")
_CARRIED = ("schema", "url", "date", "currency", "unit")
_OF_A_SOURCE = ("kind", "url", "license", "gateway", "checked", "status")
# The snapshot that a pin names has these.
_LEFT_OUT = {"keys", "rule", "repairs", "page_only"}
# These say why a price is believed, and bear on no bill.
_EVIDENCE = _LEFT_OUT | {
    *("source", "sources", "agreed_by", "filled_from", "seller_agreed", "cites", "dissent"),
    *("as_of", "as_of_basis", "basis", "first_seen", "seen", "changed", "date"),
}


class Choice(NamedTuple):
    """What a pin is to hold."""

    models: Mapping[str, str]  # names with their rows' ids; none for the whole feed
    history: bool = True
    flat: bool = False
    discounts: Sequence[Json] = ()


def choice_of(pin: PriceTable, table: PriceTable, without: Sequence[str] = ()) -> Choice:
    """Give what `pin` holds, by the ids that its rows have in `table`."""
    terms, models = pin.header["pin"], {}
    if terms.get("subset", True) or without:
        present = present_ids(pin, table)
        for name in sorted(pin.feed.all_rows.keys() - without):
            if name in table.feed.unreadable:
                raise FeedError(f"only a later release can price {name} now; upgrade ratecard")
            if name not in present:
                raise FeedError(f"the feed no longer has {name}; drop it with --remove {name}")
            models[name] = present[name]
        if not models:
            raise FeedError("that would leave the pin empty; delete the file instead")
        # A name that was asked for may have become a row of its own, which is then pinned too.
        asked = asked_names(pin, table)
        models |= {name: now for name, (was, now) in asked.items() if was in models}
    return Choice(models, "since" not in terms, "flat" in terms, terms.get("discounts", ()))


def priced_feed(table: PriceTable, choice: Choice) -> Feed:
    """Give the feed that a pin is cut from: the table's, at negotiated prices if there are any."""
    applied = table.header.get("pin", {}).get("discounts")
    if applied and choice.discounts and applied != choice.discounts:
        raise FeedError("the feed is a pin with other discounts; pin from the list prices")
    if applied or not choice.discounts:
        return table.feed
    from ratecard.pins.negotiated import negotiated

    return negotiated(table, set(choice.models.values()), choice.discounts)


def pin_document(table: PriceTable, choice: Choice, earlier: PriceTable | None = None) -> Json:
    """Make a pin. An entry of the `earlier` one stays as it is if only its evidence differs."""
    feed, ids = priced_feed(table, choice), set(choice.models.values())
    rows, unit_rows = (_pinned(part.rows, ids) if ids else part.rows for part in (feed, feed.units))
    terms: Json = {"snapshot": snapshot_of(table.feed), "subset": bool(ids)}
    header: Json = {name: value for name, value in feed.header.items() if name in _CARRIED}
    header |= {"rows": len(rows), "pin": terms, "sources": {}, "sha256": ""}
    if earlier and "url" in earlier.header:
        header.setdefault("url", earlier.header["url"])
    if not ids and "withheld" in feed.header:
        header["withheld"] = feed.header["withheld"]
    parts = {"unit_prices": {"models": unit_rows}}
    parts |= {} if choice.history else {"history": {}, "unit_history": {}}
    made = Feed(cast(Header, header), rows, lambda key: parts.get(key, feed.companion(key)))
    inherited = table.header.get("pin", {})
    if ids or inherited.get("subset"):
        terms["subset"] = True
        terms |= name_fields(table.feed, made, choice.models)
    if not choice.history or "since" in inherited:
        since = {**inherited.get("since", {}), **_last_changes(feed, rows, unit_rows)}
        terms["since"] = {name: since[name] for name in sorted(since) if not ids or name in ids}
    if discounts := choice.discounts or inherited.get("discounts"):
        terms["discounts"] = discounts
    if choice.flat:
        terms["flat"] = True
    document, old = whole_document(made), whole_document(earlier.feed) if earlier else {}
    for key in document.keys() & {"history", "unit_history"}:
        document[key] = {name: _without(past, _LEFT_OUT) for name, past in document[key].items()}
    for key in document.keys() & TABLES:
        document[key] = {n: _kept(old.get(key, {}).get(n), new) for n, new in document[key].items()}
    document["billing_rules"] = _kept(old.get("billing_rules"), document["billing_rules"])
    sources = feed.units.header["sources"] | feed.header["sources"]
    document["sources"] = _cited(sources, document, old)
    return document


def gist(entry: Any) -> Any:
    """Give what in a row, a history, facts or rules bears on a bill or its notes."""
    found = _without(entry, _EVIDENCE)
    if isinstance(found, dict) and found.get("status") in ("single", "corroborated"):
        del found["status"]
    return found


def _kept(old: Any, new: Any) -> Any:
    return old if gist(old) == gist(new) else new


def _without(value: Any, fields: set[str]) -> Any:
    if isinstance(value, dict):
        return {name: _without(one, fields) for name, one in value.items() if name not in fields}
    return [_without(one, fields) for one in value] if isinstance(value, list) else value


def _pinned(rows: Rows, ids: set[str]) -> Rows:
    """Every rate stays, with the row's sources, and the dissent that its status depends on."""
    pinned = {}
    for name in (name for name in sorted(ids) if name in rows):
        dissent = () if rows[name]["status"] in ("disputed", "single") else ("dissent",)
        pinned[name] = row = _without(rows[name], {*_LEFT_OUT, "changed", *dissent})
        if "variants" in row:
            row["variants"] = _without(row["variants"], {"filled_from"})
    return pinned


def _last_changes(feed: Feed, rows: Rows, unit_rows: Rows) -> Json:
    """Give the day before which each row had another price, for a pin that leaves those out."""
    pasts = [(name, feed.units.periods(name)) for name in unit_rows]
    pasts += [(name, feed.periods(name)) for name in rows]
    changes = sorted((past[-1]["from"], name) for name, past in pasts if len(past) > 1)
    return {name: day for day, name in changes}


def _cited(sources: Json, document: Json, old: Json) -> Json:
    """List the rows' sources. One that only unchanged rows cite keeps the day that it had."""
    cited: Json = {}
    for key in ("models", "unit_prices"):
        for name, row in document.get(key, {}).items():
            others = (*row.get("dissent", ()), *row.get("scheduled", ()))
            known = old["sources"] if row is old.get(key, {}).get(name) else sources
            names = {row["source"], *row.get("agreed_by", ()), *(one["source"] for one in others)}
            for source in names & known.keys():
                if known is sources or source not in cited:
                    cited[source] = {k: v for k, v in known[source].items() if k in _OF_A_SOURCE}
    return cited
