"""What `ratecard evidence` checks and prints."""

from collections.abc import Callable
from decimal import Decimal
from pathlib import Path

from ratecard import PriceTable
from ratecard.billing.explain import Explanation
from ratecard.cli.console import out, print_json
from ratecard.cli.feed_option import open_table
from ratecard.feedfile.places import beside, shown
from ratecard.feedfile.reader import Reader, parse
from ratecard.model.price import Json, Price, base_and_variants, price_from_json, when_from_json
from ratecard.model.row import Day, KeptCapture, Row
from ratecard.model.times import read_moment
from ratecard.table import MAX_BYTES, TIMEOUT
from ratecard.text import printable
from ratecard.wording.prices import price_text, short_price
from ratecard_pipeline.audit import NoEvidence, claim_in, find_capture, unshown
from ratecard_pipeline.cli.build_errors import reported
from ratecard_pipeline.compare import slots, without
from ratecard_pipeline.log import UNIT
from ratecard_pipeline.reconcile.feed import as_feed
from ratecard_pipeline.run import replayed
from ratecard_pipeline.store.files import BUNDLED
from ratecard_sources import all_sources
from ratecard_sources.common.captures import capture_hash
from ratecard_sources.common.entries import entries_of

_RATES_SHOWN = 6


def print_evidence(
    model: str,
    seller: str | None,
    at: str | None,
    captures: str | None,
    feed: str | None,
    store: Path | None,
    *,
    as_json: bool,
) -> None:
    with reported(""), open_table(None if store else feed) as table:
        outcome = replayed(store) if store else None
        if outcome:
            table._use(as_feed(outcome.documents()))

        def listed(source: str) -> list[KeptCapture]:
            whole = outcome or (None if feed else replayed(BUNDLED))
            document = whole.captures() if whole else _published_captures(table, feed or "")
            return list(document["sources"].get(source, ()))

        day = at and read_moment(at)[0]
        found = _checked(table.explain(model, seller=seller), day, captures, listed)
    return print_json(found) if as_json else _print(found, at)


def _print(found: Json, at: str | None) -> None:
    lines = [f"{found['id']} costs {found['price']}{f' on {at}' * bool(at)}, by {found['source']}"]
    if "correction" in found:
        lines.append(f"  A reviewer set it: {found['correction']}")
    else:
        lines += [
            f"  capture  {found['capture']}, of {found['day']}",
            f"  sha256   {found['sha256']}, as the feed says",
            "  parsed   again, it gives this price",
        ]
        lines += [f"  others   from other captures: {found['others']}"] * bool(found["others"])
        for entry in found["entries"]:
            line = f", line {entry['line']}" if entry["line"] else ""
            title = f"{entry['place'] or entry['key']} ({entry['document']}{line})"
            lines += ["", title, *entry["text"].splitlines()]
    out.print("\n".join(printable(line.expandtabs(2)) for line in lines))


def _checked(
    explained: Explanation,
    day: Day | None,
    where: str | None,
    listed: Callable[[str], list[KeptCapture]],
) -> Json:
    row, id_ = explained.row, explained.row_id
    periods = explained.periods if day and day < explained.header["date"] else []
    if day and day < explained.header["date"] and not periods:
        raise NoEvidence(f"this feed has no history for {id_}")
    period = next((p for p in reversed(periods) if (p["from"] or "") <= (day or "")), None)
    if periods and not period:
        raise NoEvidence(f"the history of {id_} begins on {periods[0]['from']}")
    price, name = price_from_json(period or row), (period or row)["source"]
    found: Json = {"id": id_, "price": short_price(price), "source": name}
    if name == "corrections":
        note = row.get("correction")
        why = f"{note['reason']} ({note['evidence']})" if note else "see `history`"
        return found | {"correction": why}
    entry, source = explained.header["sources"].get(name), all_sources().get(name)
    wanted = [entry["capture"]] if entry and "capture" in entry else []
    if seen := period.get("seen", period["from"]) if period else row.get("seen"):
        wanted = [one for one in reversed(listed(name)) if one["day"] == seen]
    elif entry and wanted and entry["checked"]:
        wanted.append({"day": entry["checked"], "sha256": entry["sha256"]})
    if not (source and wanted):
        raise NoEvidence(f"the feed names no capture of {name} for this price")
    capture, place = find_capture(name, wanted, where)
    claim = claim_in(source, capture, UNIT * ("input" not in row["rates"]) + id_)
    others = unshown(source, claim, price)
    # The present price is all its source's, but for what the row says that others gave.
    if not (seen or "held" in row) and any(slots(missing := without(others, _filled(row)))):
        raise NoEvidence(f"the capture does not give these published rates: {price_text(missing)}")
    count = len(list(slots(others)))
    return found | {
        "capture": place,
        "day": capture.day,
        "sha256": capture_hash(capture),
        "others": price_text(others) if count <= _RATES_SHOWN else f"{count} rates",
        "entries": [one._asdict() for one in entries_of(source, capture, claim.keys)],
    }


def _filled(row: Row) -> Price:
    return {
        when_from_json(holder): {
            n: Decimal() for names in holder.get("filled_from", {}).values() for n in names
        }
        for holder in base_and_variants(row)
    }


def _published_captures(table: PriceTable, feed: str) -> Json:
    """captures.json stands beside the whole feed, whose address a snapshot or pin names."""
    reader = Reader(TIMEOUT, MAX_BYTES)
    for place in (beside(one, "captures.json") for one in (feed, table.header.get("url")) if one):
        if content := reader.find(place):
            return dict(parse(content, shown(place)))
    raise NoEvidence(f"no captures.json stands beside {shown(feed)}")
