"""The HTML pages. Each is a frame with the feed's header in it; its script adds the rows."""

import json
from base64 import b64encode
from collections import Counter
from collections.abc import Sequence
from hashlib import sha256

from jinja2 import Environment, PackageLoader, StrictUndefined

from ratecard.drift.shutdowns import SOON_DAYS
from ratecard.feedfile.feed import Feed
from ratecard.feedfile.staleness import STALE_AFTER_DAYS
from ratecard.wording.evidence import RULES
from ratecard_site.offers import Offer
from ratecard_site.search_index import CAPABILITIES
from ratecard_site.shards import SHARDS

_PAGES = (
    "index.html",
    "model.html",
    "changes.html",
    "shutdowns.html",
    "sources.html",
    "calculator.html",
)
_IMPORT_MAP = json.dumps(
    {
        "imports": {
            "ratecard": "./assets/ratecard/index.js",
            "ratecard/": "./assets/ratecard/",
            "big.js": "./assets/vendor/big.js/big.js",
            "uplot": "./assets/vendor/uplot/uPlot.esm.js",
        }
    }
)


def page_files(feed: Feed, offers: Sequence[Offer]) -> dict[str, bytes]:
    templates = Environment(
        loader=PackageLoader("ratecard_site"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    rows = [offer.row for offer in offers]
    listed = [row for row in rows if row["status"] != "retired"]
    header = {
        "date": feed.header["date"],
        "url": feed.header.get("url"),
        "listed": len(listed),
        "staleAfterDays": STALE_AFTER_DAYS,
        "soonDays": SOON_DAYS,
        "shards": SHARDS,
        "capabilities": list(CAPABILITIES),
    }
    about_sources = {"sources": feed.header["sources"], "rules": RULES}
    facts = {
        "import_map": _IMPORT_MAP,
        "import_map_hash": b64encode(sha256(_IMPORT_MAP.encode()).digest()).decode(),
        "capabilities": CAPABILITIES,
        "sellers": sorted({row["seller"] for row in rows}),
        "labs": {row["seller"] for row in rows if not row["resale"]},
        "selling": len({row["seller"] for row in listed}),
        "statuses": Counter(row["status"] for row in rows),
        "withheld": feed.units.header.get("withheld", {}) | feed.header.get("withheld", {}),
    }
    return {
        page: templates.get_template(page)
        .render(
            facts,
            page=page,
            header=header | (about_sources if page in ("model.html", "sources.html") else {}),
        )
        .encode()
        for page in _PAGES
    }
