"""Atom for the recent changes: one entry per seller and day, so a bulk import floods no reader."""

from collections import Counter
from html import escape
from urllib.parse import urljoin
from uuid import NAMESPACE_URL, uuid5

from ratecard.drift.rate_changes import moves_text
from ratecard.model.price import Json
from ratecard.model.row import Day, FeedDocument
from ratecard.text import printable

_ENTRIES_KEPT = 500
_LINES_PER_ENTRY = 25
_MOVES_PER_LINE = 4
_KINDS = {
    "price": "repriced",
    "correction": "corrected in our data",
    "added": "added",
    "retired": "retired",
}


def document(feed: FeedDocument, path: str, seller: str, entries: list[str]) -> bytes:
    link = f'<link rel="self" href="{_address(feed, path)}"/>\n' if "url" in feed else ""
    return (
        '<?xml version="1.0" encoding="utf-8"?>\n<feed xmlns="http://www.w3.org/2005/Atom">\n'
        f"<id>{_id(path)}</id>\n<title>Ratecard: {seller or 'LLM API'} price changes</title>\n"
        f"<updated>{feed['date']}T00:00:00Z</updated>\n<author><name>Ratecard</name></author>\n"
        f"{link}{''.join(entries[:_ENTRIES_KEPT])}</feed>\n"
    ).encode()


def entry(feed: FeedDocument, day: Day, seller: str, changes: list[Json]) -> str:
    lines = [_line(change) for change in changes[:_LINES_PER_ENTRY]]
    counts = ", ".join(f"{count:,} {kind}" for kind, count in Counter(map(_kind, changes)).items())
    title = f"{seller}: {lines[0] if len(changes) == 1 else counts}"
    if len(changes) > len(lines):
        lines.append(f"and {len(changes) - len(lines):,} more in changes/{seller}.json")
    items = "".join(f"<li>{escape(printable(line))}</li>" for line in lines)
    link = f'<link href="{_address(feed, f"changes/{seller}.json")}"/>' if "url" in feed else ""
    return (
        f"<entry><id>{_id(f'{seller}/{day}')}</id><title>{escape(printable(title))}</title>"
        f'<updated>{day}T00:00:00Z</updated>{link}<content type="xhtml">'
        f'<div xmlns="http://www.w3.org/1999/xhtml"><ul>{items}</ul>'
        "<p>USD per million tokens, unless a rate names another unit.</p></div></content></entry>\n"
    )


def _kind(change: Json) -> str:
    return _KINDS["correction" if change.get("cause") == "correction" else change["type"]]


def _line(change: Json) -> str:
    if "moves" in change:
        detail = moves_text(change["moves"], _MOVES_PER_LINE)
    else:
        detail = ", ".join(f"{name} {amount}" for name, amount in change["rates"].items())
    return f"{change['id']} {_kind(change)}: {detail} (source: {change['source']})"


def _id(name: str) -> str:
    """Ids leave the address out, so that readers see nothing as new when a feed moves."""
    return uuid5(NAMESPACE_URL, f"ratecard:{name}").urn


def _address(feed: FeedDocument, path: str) -> str:
    return escape(urljoin(feed["url"], path))
