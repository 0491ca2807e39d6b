"""What a user should know about a row before trusting its price."""

from collections.abc import Iterator

from ratecard.model.note import Note
from ratecard.model.row import Header, Row, open_dissent


def row_remarks(
    row_id: str, row: Row, header: Header, *, is_past: bool = False
) -> tuple[Note, ...]:
    found = (*(() if is_past else _of_present_price(row)), *_of_any_price(row, header))
    return tuple(Note(code, f"{row_id} {text}") for code, text in found)


def _of_present_price(row: Row) -> Iterator[tuple[str, str]]:
    if row["status"] == "registered":
        yield "registered", "has a price set by register_model_price, which outranks the feed"
    if set(row["rates"].values()) == {"0"}:
        yield "free", f"is free, according to {row['source']}"
    if hold := row.get("held"):
        yield "held", f"is held since {hold['since']}: {hold['reason']}. The old price stands"
    if row["status"] == "disputed":
        others = [entry["source"] for entry in open_dissent(row)]
        yield "disputed", f"is disputed by {', '.join(others) or 'another source'}"
    if row["status"] == "retired":
        since = f" since {row['retired_on']}" if "retired_on" in row else ""
        yield "retired", f"is retired: no source lists it{since}, and this is its last price"


def _of_any_price(row: Row, header: Header) -> Iterator[tuple[str, str]]:
    if row.get("negotiated"):
        yield "negotiated", "has a negotiated price, which its pin worked out from the list price"
    if row.get("resale"):
        from ratecard.identity import GATEWAYS

        seller = row["seller"]
        source = header["sources"].get(seller)
        if (source and source.get("gateway")) or seller in GATEWAYS:
            yield "resale", f"is a gateway's resale price, set by {seller} and not by the lab"
        else:
            yield "resale", f"is a resale price, set by {seller} as a host"
