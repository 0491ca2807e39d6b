"""The id of a snapshot, which is a hash of its files."""

from hashlib import sha256
from pathlib import Path

from ratecard.feedfile.bundled import bundled_feed, package_path
from ratecard.feedfile.feed import COMPANIONS, FILES, Feed
from ratecard.feedfile.layout import dump_lines
from ratecard.model.row import Day


def snapshot_id(day: Day, *contents: bytes) -> str:
    """Name prices.json and its companions, in order, so that an id can never mean other prices."""
    return f"{day}-{sha256(b''.join(contents)).hexdigest()[:8]}"


def snapshot_of(feed: Feed) -> str:
    """Give the id that a feed names, or that a build gives to the store it was read from."""
    if named := feed.header.get("snapshot") or feed.header.get("pin", {}).get("snapshot"):
        return str(named)
    if feed is bundled_feed():  # Hashing its files is far quicker than writing them anew.
        contents = [Path(package_path("data", name)).read_bytes() for name in FILES]
    else:
        documents = [{**feed.header, "models": feed.rows}, *map(feed.companion, COMPANIONS)]
        contents = [
            dump_lines(one | {"models": dict(one["models"].items())}) for one in documents if one
        ]
    return snapshot_id(feed.header["date"], *contents)
