"""The HTML pages. Each is a frame with the feed's header in it; its script adds the rows."""

from collections import Counter

from jinja2 import Environment, PackageLoader, StrictUndefined

from ratecard.feeds.staleness import STALE_AFTER_DAYS
from ratecard.model.row import FeedDocument
from ratecard_site.shards import SHARDS

_PAGES = ("index.html", "model.html", "changes.html", "sources.html", "calculator.html")


def page_files(feed: FeedDocument) -> dict[str, bytes]:
    templates = Environment(
        loader=PackageLoader("ratecard_site"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    listed = [row for row in feed["models"].values() if row["status"] != "retired"]
    facts = {
        "header": {
            "date": feed["date"],
            "url": feed.get("url"),
            "sources": feed["sources"],
            "listed": len(listed),
            "staleAfterDays": STALE_AFTER_DAYS,
            "shards": SHARDS,
        },
        "sellers": sorted({row["seller"] for row in feed["models"].values()}),
        "labs": {row["seller"] for row in feed["models"].values() if not row["resale"]},
        "selling": len({row["seller"] for row in listed}),
        "statuses": Counter(row["status"] for row in feed["models"].values()),
        "withheld": feed.get("withheld", {}),
    }
    return {page: templates.get_template(page).render(facts, page=page).encode() for page in _PAGES}
