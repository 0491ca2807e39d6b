"""What a user should know about a row before trusting its price."""

from ratecard.model.holds import open_dissent
from ratecard.model.row import Header, Row


def row_remarks(row_id: str, row: Row, header: Header) -> tuple[str, ...]:
    remarks = []
    if row["status"] == "registered":
        remarks.append(f"{row_id} has a price set by register_model_price, which outranks the feed")
    if set(row["rates"].values()) == {"0"}:
        remarks.append(f"{row_id} is free, according to {row['source']}")
    if hold := row.get("held"):
        remarks.append(
            f"{row_id} is held since {hold['since']}: {hold['reason']}. The old price stands"
        )
    if row["status"] == "disputed":
        others = [entry["source"] for entry in open_dissent(row)]
        remarks.append(f"{row_id} is disputed by {', '.join(others) or 'another source'}")
    if row["status"] == "retired":
        since = f" since {row['retired_on']}" if "retired_on" in row else ""
        remarks.append(
            f"{row_id} is retired: no source lists it{since}, and this is its last price"
        )
    return (*remarks, *resale_remarks(row_id, row, header))


def resale_remarks(row_id: str, row: Row, header: Header) -> tuple[str, ...]:
    if not row.get("resale"):
        return ()
    seller = row["seller"]
    if header["sources"].get(seller, {}).get("gateway") or _is_gateway(seller):
        return (f"{row_id} is a gateway's resale price, set by {seller} and not by the lab",)
    return (f"{row_id} is a resale price, set by {seller} as a host",)


def _is_gateway(seller: str) -> bool:
    from ratecard.identity import GATEWAYS

    return seller in GATEWAYS
