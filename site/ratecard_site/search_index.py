"""What a table needs of each offer. `assets/js/shared/types.js` describes an entry."""

from collections.abc import Sequence
from itertools import groupby

from pydantic_core import to_json

from ratecard.feedfile.feed import Feed
from ratecard.identity.sellers import MAJOR_SELLERS, is_established
from ratecard.model.money import plain
from ratecard.model.price import Json, price_from_json
from ratecard.wording.evidence import confirmed_on
from ratecard.wording.prices import rate_ranges
from ratecard_site.offers import Offer

# An entry has bit N set if it has the Nth of these.
CAPABILITIES = {
    "tools": "Tools",
    "reasoning": "Reasoning",
    "structured_output": "Structured output",
    "caching": "Caching",
    "web_search": "Web search",
    "image": "Image input",
    "audio": "Audio input",
    "pdf": "PDF input",
}
_BITS = {name: 1 << place for place, name in enumerate(CAPABILITIES)}
_FIRST_SCREEN, _WIDELY_SOLD = 30, 10


def entries_of(feed: Feed, offers: Sequence[Offer]) -> list[Json]:
    """Labs first, then established hosts; of each, the newest widely sold models with no end."""
    ranked = []
    for _, group in groupby(offers, lambda offer: offer.group):
        alike = list(group)
        sellers = len({one.row["seller"] for one in alike if one.row["status"] != "retired"})
        lab = next((one.facts for one in alike if not one.row["resale"]), {})
        days = [one.facts["released_on"] for one in alike if "released_on" in one.facts]
        released = lab.get("released_on", min(days, default="")) if sellers >= _WIDELY_SOLD else ""
        for offer in alike:
            row, entry = offer.row, _entry(feed, offer) | {"sellers": sellers}
            if row["resale"] and "shutdown_on" in lab:
                entry["labShutdownOn"] = lab["shutdown_on"]
            standing = (row["status"] != "retired", is_established(row), not row["resale"])
            lasts = entry.keys().isdisjoint(("free", "shutdownOn", "labShutdownOn"))
            ranked.append(((*standing, lasts, released, sellers), entry))
    ranked.sort(key=lambda pair: pair[0], reverse=True)
    return [entry for _, entry in ranked]


def examples(entries: Sequence[Json]) -> list[str]:
    """Name the first lasting chat model of each major lab."""
    unfit = ("resale", "kind", "free", "shutdownOn")
    first = {one["seller"]: one["id"] for one in entries[::-1] if one.keys().isdisjoint(unfit)}
    return [first[seller] for seller in MAJOR_SELLERS if seller in first]


def index_files(entries: Sequence[Json], withheld: Json) -> dict[str, bytes]:
    """The whole index stands in columns, and without the ids that say nothing, to halve it."""
    keys = sorted({key for entry in entries for key in entry})
    columns = {key: [entry.get(key, 0) for entry in entries] for key in keys}
    columns["id"] = [e["id"] != f"{e['seller']}/{e['model']}" and e["id"] for e in entries]
    return {
        "site-data/first.json": to_json(entries[:_FIRST_SCREEN]),
        "site-data/index.json": to_json({"columns": columns, "withheld": withheld}),
    }


def _entry(feed: Feed, offer: Offer) -> Json:
    _, name, row_id, row, unit_row, facts = offer
    units = rate_ranges(price_from_json(unit_row)) if unit_row else {}
    media = _billed_media(offer)
    shown = ("input", "output", "cache_read", *media)
    has = [capability for capability, value in facts.get("capabilities", {}).items() if value]
    entry = {
        "id": name,
        "rowId": name != row_id and row_id,
        "seller": row["seller"],
        "model": row["model"] if name == row_id else name.removeprefix(f"{row['seller']}/"),
        "aliases": name == row_id and row.get("aliases"),
        "lab": row.get("lab"),
        "resale": row["resale"],
        "kind": "video" if next(iter(units), "") == "per_video_second" else row.get("kind"),
        "media": media,
        "scheduled": row.get("scheduled"),
        "units": [(unit, plain(low), plain(high)) for unit, (low, high) in units.items()],
        "free": {*row["rates"].values(), *(plain(high) for _, high in units.values())} == {"0"},
        "status": row["status"],
        "confirmedOn": confirmed_on(row, feed.header),
        "asOf": row["as_of"] and (row["as_of"], row.get("as_of_basis")),
        "maxInput": facts.get("max_input_tokens", facts.get("context_tokens")),
        "capabilities": sum(_BITS.get(one, 0) for one in has + facts.get("input_modalities", [])),
        "shutdownOn": facts.get("shutdown_on"),
        "shutdownWas": facts.get("shutdown_was"),
        "shutdownSource": facts.get("sources", {}).get("shutdown_on"),
        "successor": facts.get("successor"),
        "routedTo": facts.get("routed_to"),
    }
    rates = {rate: row["rates"][rate] for rate in shown if rate in row["rates"]}
    return {key: value for key, value in entry.items() if value} | {"rates": rates}


def _billed_media(offer: Offer) -> list[str]:
    """Name the rates of the audio, images or video that the model is mainly used for."""
    rates, facts = offer.row["rates"], offer.facts
    gives = [f"output_{one}" for one in facts.get("output_modalities", ("image", "video", "audio"))]
    hears = "audio" in facts.get("input_modalities", ("audio",))
    listens = hears and (offer.row.get("kind") == "audio" or "output_audio" in rates)
    return [name for name in ["input_audio"] * listens + gives if name in rates]
