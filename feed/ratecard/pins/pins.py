"""Pins: small feeds with a checksum, which another project keeps in its own repository."""

from collections.abc import Collection, Iterator, Mapping
from typing import cast

from ratecard import FeedError, PriceTable, UnknownModel
from ratecard.drift.pin_check import PinCheck, check_pin
from ratecard.feedfile.feed import Feed, Rows
from ratecard.feedfile.snapshot import snapshot_of
from ratecard.identity.fact_ids import alias_ids, spelled_id
from ratecard.identity.logged_ids import parse_logged_id
from ratecard.model.price import Json
from ratecard.model.row import Header, Row, SourceEntry
from ratecard.model.times import today
from ratecard.wording.facts import ending_text

_CARRIED = ("schema", "url", "date", "currency", "unit")
# The snapshot that a pin names has these.
_LEFT_OUT = ("keys", "rule", "changed", "page_only")


def make_pin(table: PriceTable, models: Mapping[str, str], *, history: bool) -> Feed:
    """Pin some models, each a name with its row's id, or without any the whole table."""
    feed, ids = table.feed, set(models.values())
    rows, unit_rows = (_pinned(part.rows, ids) for part in (feed, feed.units))
    header: Json = {name: value for name, value in feed.header.items() if name in _CARRIED}
    header["rows"] = len(rows)
    header["pin"] = {"snapshot": snapshot_of(feed), "subset": bool(ids)}
    if aliases := _aliases_among(models, {**unit_rows, **rows} if ids else {}):
        header["pin"]["aliases"] = aliases
    header["sources"] = sources = feed.units.header["sources"] | feed.header["sources"]
    if ids:
        header["sources"] = _cited(sources, [*rows.values(), *unit_rows.values()])
    elif "withheld" in feed.header:
        header["withheld"] = feed.header["withheld"]
    header["sha256"] = ""  # `write_feed` fills it in
    return feed.subset(cast(Header, header), rows, unit_rows, history=history)


def renewed(pin: PriceTable, table: PriceTable, more: Mapping[str, str]) -> Feed:
    """Pin the same models again from `table`, with `more` rows."""
    _check_order(pin, table)
    models = {}
    if pin.header["pin"].get("subset", True):
        present = _present_ids(pin, table)
        for name in (*pin.rows, *pin.unit_rows):
            if name in table.feed.unreadable:
                raise FeedError(f"only a later release can price {name} now; upgrade ratecard")
            if name not in present:
                raise FeedError(f"the feed no longer has {name}; pin the models you need afresh")
        rows = {**pin.unit_rows, **pin.rows}
        named = set(pin.header["pin"].get("aliases", ()))
        aliases = {a: present[name] for name in rows for a in named & set(alias_ids(rows[name]))}
        models = {**present, **aliases, **more}
    return make_pin(table, models, history=bool(pin.history or pin.unit_history))


def pin_drift(pin: PriceTable, table: PriceTable, shutdown_within: int | None = None) -> PinCheck:
    _check_order(pin, table)
    present = _present_ids(pin, table)

    def as_pinned(entries: Mapping[str, object]) -> Json:
        return {name: entries[now] for name, now in present.items() if now in entries}

    def read(key: str) -> Json:
        document = table.feed.companion(key)
        if not document:
            return {}
        models = as_pinned(document["models"])
        # An alias may have facts of its own.
        return {
            **document,
            "models": {**models, **document["models"]} if key == "facts" else models,
        }

    feed = Feed(table.header, as_pinned(table.rows), read)
    return check_pin(pin.feed, feed, today(), shutdown_within)


def warnings(pin: Feed) -> Iterator[str]:
    """Say what a person should know of the models that they have just pinned."""
    for name, row in (*pin.rows.items(), *pin.unit_rows.items()):
        if row["status"] in ("held", "disputed", "retired"):
            yield f"{name} is {row['status']}; see `ratecard explain`"
    for one in check_pin(pin, pin, today(), None).ending:
        yield f"{one['id']} {ending_text(one['shutdown_on'], today())}"


def _check_order(pin: PriceTable, table: PriceTable) -> None:
    if table.date < pin.date:
        newer = pin.header.get("url", "a newer one")
        raise FeedError(
            f"the feed is from {table.date}, older than the pin of {pin.date}; give --feed {newer}"
        )


def _present_ids(pin: PriceTable, table: PriceTable) -> dict[str, str]:
    """Give each pinned row's id in `table`, where it may have become an alias of another row."""
    rows = dict(table.unit_rows.items()) | dict(table.rows.items())
    present = {}
    for name, pinned in (*pin.rows.items(), *pin.unit_rows.items()):
        try:
            now = name if name in rows else table.resolve(name)
        except UnknownModel:
            continue
        if rows[now]["seller"] == pinned["seller"]:  # No other seller's row may stand in for it.
            present[name] = now
    return present


def _aliases_among(models: Mapping[str, str], rows: Rows) -> list[str]:
    """A dated snapshot can end before its row does, so the pin remembers that it was asked for."""
    asked = {
        spelled_id(rows[row]["seller"], parse_logged_id(name, "").spelled)
        for name, row in models.items()
    }
    return sorted(asked & {alias for row in rows.values() for alias in alias_ids(row)})


def _pinned(rows: Rows, ids: Collection[str]) -> Rows:
    return {name: _essentials(rows[name]) for name in ids if name in rows} if ids else rows


def _essentials(row: Row) -> Row:
    """Every rate stays, with the row's sources, and the dissent that its status depends on."""
    dropped = _LEFT_OUT if row["status"] in ("disputed", "single") else (*_LEFT_OUT, "dissent")
    kept = {name: value for name, value in row.items() if name not in dropped}
    if "variants" in row:
        kept["variants"] = [
            {name: value for name, value in variant.items() if name != "filled_from"}
            for variant in row["variants"]
        ]
    return cast(Row, kept)


def _cited(sources: Mapping[str, SourceEntry], rows: list[Row]) -> Json:
    cited = {name for row in rows for name in (row["source"], *row.get("agreed_by", ()))}
    cited |= {entry["source"] for row in rows for entry in row.get("dissent", ())}
    cited |= {entry["source"] for row in rows for entry in row.get("scheduled", ())}
    return {
        name: {field: value for field, value in source.items() if field not in ("rows", "held")}
        for name, source in sources.items()
        if name in cited
    }
