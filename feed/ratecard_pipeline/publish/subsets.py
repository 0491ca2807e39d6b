"""The smaller feeds: the labs' own rows, and each seller's."""

from collections import defaultdict
from collections.abc import Iterator
from urllib.parse import urljoin

from ratecard.identity import lab_of
from ratecard.model.row import FeedDocument, Hold, Row


def smaller_feeds(feed: FeedDocument) -> dict[str, FeedDocument]:
    """Give each by its path in the published folder."""
    rows: dict[str, dict[str, Row]] = defaultdict(dict)
    withheld: dict[str, dict[str, Hold]] = defaultdict(dict)
    for name, row in feed["models"].items():
        for path in _paths(name, row["seller"]):
            rows[path][name] = row
    for name, hold in feed.get("withheld", {}).items():
        host, slash, _ = name.partition("/")
        for path in _paths(name, host if slash else lab_of(name)):
            withheld[path][name] = hold

    feeds: dict[str, FeedDocument] = {}
    for path, models in rows.items():
        held = withheld[path]
        part: FeedDocument = {**feed, "rows": len(models), "withheld": held, "models": models}
        if not held:
            del part["withheld"]
        if "url" in feed:
            part["url"] = urljoin(feed["url"], path)
        feeds[path] = part
    return feeds


def _paths(name: str, seller: str | None) -> Iterator[str]:
    yield f"sellers/{seller}.json"
    if "/" not in name:
        yield "labs.json"
