"""Where a vendor's page knows better than every source, with a correction ready to paste."""

from collections.abc import Iterator
from typing import NamedTuple

from ratecard.model.holds import open_dissent
from ratecard.model.price import BASE, Price, price_from_json
from ratecard.pipeline.ingest.claims import SourceState
from ratecard.pipeline.reconcile.corrections import suggested_entry
from ratecard.pipeline.store.state import State


class PageFinding(NamedTuple):
    row: str
    message: str
    entry: str  # for `corrections.toml`


def page_findings(state: State) -> Iterator[PageFinding]:
    for name, page in sorted(state.sources.items()):
        if page.info.kind != "witness":
            continue
        for row, claim in sorted(page.claims.items()):
            if row not in state.rows:
                yield _finding(page, row, claim.price, "lists a model that the feed lacks")
                continue
            for dissent in open_dissent(state.rows[row]):
                if dissent["source"] == name:
                    price = price_from_json(dissent)
                    whole = "input" in price.get(BASE, ())
                    yield _finding(
                        page, row, claim.price if whole else price, "contradicts the feed"
                    )


def _finding(page: SourceState, row: str, price: Price, what: str) -> PageFinding:
    reason = f"The vendor's price page gave these rates on {page.checked}."
    message = f"{page.info.name} (read {page.checked}) {what}"
    return PageFinding(row, message, suggested_entry(row, price, reason, page.info.url))
