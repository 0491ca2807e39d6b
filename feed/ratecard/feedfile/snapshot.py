"""The id of a snapshot, which is a hash of its files."""

from hashlib import sha256

from ratecard.feedfile.feed import COMPANIONS, Feed
from ratecard.feedfile.layout import dump_lines
from ratecard.model.row import Day


def snapshot_id(day: Day, *contents: bytes) -> str:
    """Name prices.json and its companions, in order, so that an id can never mean other prices."""
    return f"{day}-{sha256(b''.join(contents)).hexdigest()[:8]}"


def snapshot_of(feed: Feed) -> str:
    """Give the id that a feed names, or that a build gives to the store it was read from."""
    if named := feed.header.get("snapshot") or feed.header.get("pin", {}).get("snapshot"):
        return str(named)
    documents = [{**feed.header, "models": feed.rows}, *map(feed.companion, COMPANIONS)]
    # A bundled table is read row by row, and has to be whole to be written.
    whole = [{**one, "models": dict(one["models"].items())} for one in documents if one]
    return snapshot_id(feed.header["date"], *map(dump_lines, whole))
