"""Reading a `ratecard-store/1` folder, which kept the last feed and each source's last claims."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ratecard.feedfile.upgrade import upgrade
from ratecard.model.observation import AsOf
from ratecard.model.price import Json, price_from_json
from ratecard.model.row import Day
from ratecard_pipeline.compare import after, overlaid
from ratecard_pipeline.errors import BuildError
from ratecard_pipeline.log import (
    UNIT,
    Claim,
    Content,
    Decision,
    Opening,
    Reading,
    SourceLog,
    Store,
    encoded,
)
from ratecard_pipeline.store.log_file import DAMAGE

OLD_FILES = ("observations/*.json", "accepted.json")
_TABLES = {"": ("prices.json", "history.json"), UNIT: ("unit-prices.json", "unit-history.json")}


def migrated(folder: Path) -> Store:
    """What was accepted is in the published rows, so the digests that recorded it are not read."""
    store, facts, listed = Store(), Json(), Json()
    if (folder / "facts.json").exists():
        with _reading(folder / "facts.json") as document:
            facts = document["models"]
    for prefix, (prices, history) in _TABLES.items():
        if prefix and not (folder / prices).exists():
            continue  # The first release had no unit prices.
        with _reading(folder / history) as periods, _reading(folder / prices) as feed:
            listed |= feed["sources"]
            for id_, row in feed["models"].items():
                own = periods["models"].get(id_, [])
                store.openings.append(opening(feed["date"], prefix + id_, row, own))
                store.decisions += _settled(feed["date"], prefix + id_, row)
    for name in sorted(name for name, entry in listed.items() if entry["kind"] != "correction"):
        with _reading(folder / "observations" / f"{name}.json") as document:
            if document["schema"] != "ratecard-store/1":
                raise ValueError(f"it has the unknown format {document['schema']}")
            store.logs[name] = _log(document, facts)
            if document.get("accepted_size"):
                day = document["checked"]
                store.decisions.append(Decision(day, name, "accept", day, "it shrank"))
    return store


def opening(day: Day, key: str, row: Json, periods: list[Any]) -> Opening:
    # These were listed as aliases by mistake: they name another tier, or another seller's row.
    wrong = re.compile(r".*:batch" if "/" in key else r"azure/.*|.*:batch")
    aliases = [alias for alias in row.get("aliases", ()) if not wrong.fullmatch(alias)]
    price: Json = {name: row[name] for name in ("rates", "variants") if name in row}
    first = {"from": row["first_seen"], "basis": "observed", "source": row["source"], **price}
    return Opening(day, key, row | {"aliases": aliases}, periods or [first])


def _settled(day: Day, key: str, row: Json) -> Iterator[Decision]:
    for entry in row.get("dissent", ()):
        if entry.get("settled") and "note" not in entry and "correction" not in row:
            price = encoded(price_from_json(entry))
            yield Decision(day, key, "reject", day, "settled earlier", entry["source"], price)


def _log(document: Json, published_facts: Mapping[str, Json]) -> SourceLog:
    days: dict[Day, Content] = defaultdict(Content)
    is_doubted = any(hold["gate"] == "first-read" for hold in document.get("held", ()))
    if document["checked"] and not is_doubted:
        for prefix, table in (("", document["models"]), (UNIT, document.get("units", {}))):
            for id_, fields in table.items():
                for day, claim in _claims(fields):
                    days[day].claims[prefix + id_] = claim
        last = days[document["checked"]]
        for id_, stated in document.get("facts", {}).items():
            line = published_facts.get(id_) or published_facts.get(stated.get("of", ""), {})
            news: Json = {k: line[k] for k in ("shutdown_seen", "shutdown_was") if k in line}
            is_news = {"shutdown_is_news": bool(news), **news} if "shutdown_on" in stated else {}
            last.facts[id_] = stated | is_news
    log = SourceLog([Reading(day, changes=days[day]) for day in sorted(days)])
    if document.get("error") and (since := document.get("failing_since") or document["checked"]):
        log.add(Reading(since, failure=document.get("failure") or "fetch"))
    return log


def _claims(fields: Any) -> Iterator[tuple[Day, Claim | None]]:
    """Give a source's claims on a row, oldest first, from its last one and the values it left."""
    get, price, keys = fields.get, price_from_json(fields), tuple(fields["keys"])
    past, scheduled = (
        tuple((entry["day"], encoded(price_from_json(entry))) for entry in get(name, ()))
        for name in ("past", "scheduled")
    )
    claims = [
        Claim(
            fields["seller"],
            keys,
            encoded(price),
            get("kind", "chat"),
            AsOf(*fields["as_of"]) if "as_of" in fields else None,
            past,
            scheduled,
            base_region=get("base_region", ""),
            by_title=get("by_title", False),
            reason=get("reason", ""),
            reason_url=get("reason_url", ""),
        )
    ]
    moves = get("moves", [])
    for move in reversed(moves):
        price = overlaid(price, price_from_json(move))
        claims.append(
            Claim(fields["seller"], keys, encoded(price), base_region=claims[0].base_region)
        )
    first = min([fields["seen"], *(m.get("after") or after(m["day"], -1) for m in moves[:1])])
    yield from zip([first, *(move["day"] for move in moves)], reversed(claims), strict=True)
    if "dropped" in fields:
        yield fields["dropped"], None


@contextmanager
def _reading(path: Path) -> Iterator[Any]:
    try:
        yield upgrade(json.loads(path.read_bytes()))
    except FileNotFoundError as error:
        raise BuildError(f"{path} is missing; restore it") from error
    except DAMAGE as error:
        raise BuildError(f"{path} is damaged ({error!r:.200}); restore it") from error
