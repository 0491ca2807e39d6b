"""The rows of the home page's table, as `assets/js/shared/search.js` reads them.

The labs' rows are a file of their own, since the first screen needs no others.
"""

from collections import Counter

from ratecard.billing.explain import confirmed_on
from ratecard.feeds.layout import compact
from ratecard.model.row import FeedDocument
from ratecard_site.rows import model_name


def index_files(feed: FeedDocument) -> dict[str, bytes]:
    on_sale = {
        (model_name(row_id), row["seller"])
        for row_id, row in feed["models"].items()
        if row["status"] != "retired"
    }
    sellers = Counter(name for name, _ in on_sale)
    labs: list[object] = []
    resale: list[object] = []
    # Offers of one model are much alike, so side by side they compress far better.
    for row_id in sorted(feed["models"], key=lambda row_id: (model_name(row_id), row_id)):
        row = feed["models"][row_id]
        rates = row["rates"]
        entry = (
            row["seller"],
            row["model"],
            row.get("lab"),
            row.get("kind"),
            sellers[model_name(row_id)],
            row["as_of"],
            rates.get("input"),
            rates.get("output"),
            rates.get("cache_read"),
            row["status"],
            confirmed_on(row, feed),
            *row.get("aliases", ()),
        )
        (resale if row["resale"] else labs).append(entry)
    return {
        "site-data/labs.json": compact(labs).encode(),
        "site-data/resale.json": compact(resale).encode(),
    }
