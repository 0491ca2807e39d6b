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
from ratecard.identity.sellers import ESTABLISHED_HOSTS
from ratecard.model.price import Json
from ratecard.model.rates import FEES, RATES, UNIT_RATES
from ratecard.wording.evidence import AS_OF_BASES, RULES
from ratecard_site.search_index import CAPABILITIES, examples
from ratecard_site.shards import SHARDS

_PAGES = ("index", "model", "changes", "shutdowns", "sources", "calculator")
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


def page_files(feed: Feed, entries: Sequence[Json], withheld: Json) -> dict[str, bytes]:
    templates = Environment(
        loader=PackageLoader("ratecard_site"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    rows = [entry for entry in entries if "rowId" not in entry]
    listed = [row for row in rows if row["status"] != "retired"]
    header = {
        "date": feed.header["date"],
        "url": feed.header.get("url"),
        "listed": len(listed),
        "establishedHosts": sorted(ESTABLISHED_HOSTS),
        "examples": examples(entries),
        "staleAfterDays": STALE_AFTER_DAYS,
        "soonDays": SOON_DAYS,
        "shards": SHARDS,
        "capabilities": list(CAPABILITIES),
        "rates": {name: (rate.label, rate.unit) for name, rate in RATES.items()},
        "unitRates": UNIT_RATES,
        "fees": FEES,
        "dateKinds": AS_OF_BASES,
    }
    about_sources = {"sources": feed.header["sources"], "rules": RULES}
    facts = {
        "import_map": _IMPORT_MAP,
        "import_map_hash": b64encode(sha256(_IMPORT_MAP.encode()).digest()).decode(),
        "capabilities": CAPABILITIES,
        "sellers": sorted({row["seller"] for row in rows}),
        "labs": {row["seller"] for row in rows if "resale" not in row},
        "selling": len({row["seller"] for row in listed}),
        "statuses": Counter(row["status"] for row in rows),
        "withheld": withheld,
        "questions": feed.header.get("questions", ()),
    }
    files = {}
    for page in (f"{name}.html" for name in _PAGES):
        its = header | about_sources if page in ("model.html", "sources.html") else header
        files[page] = templates.get_template(page).render(facts, page=page, header=its).encode()
    return files
