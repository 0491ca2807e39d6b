"""What earlier releases wrote, put into today's form as it is loaded. Nothing else knows it."""

from collections.abc import Mapping

from ratecard.feedfile.bundled import bundled_feed
from ratecard.feedfile.feed import Feed
from ratecard.feedfile.places import public
from ratecard.model.price import Json
from ratecard.model.row import SELLERS_ACT
from ratecard.text import without_secrets


def upgrade(document: Json) -> Json:
    """Upgrade a feed, a pin, a saved table or a companion in place. Check its seal first."""
    if isinstance(document.get("url"), str):
        document["url"] = public(document["url"])
    for source in document.get("sources", {}).values():
        _upgrade_source(source)
    for table in ("models", "history", "unit_prices", "unit_history"):
        for entry in document.get(table, {}).values():
            for priced in entry if isinstance(entry, list) else [entry]:
                if "change" in priced or "changed" in priced:
                    _upgrade_change(priced)
    return document


def _upgrade_source(source: Json) -> None:
    if source.pop("page", False) or source.get("kind") == "witness":
        source["kind"] = "page"
    for words in source.keys() & {"error", "unread"}:
        source[words] = without_secrets(str(source[words]))
    if "error" in source:
        shrunk = source["error"].startswith("table shrunk")
        source.setdefault("failure", "shrunk" if shrunk else "fetch")


def _upgrade_change(priced: Json) -> None:
    # `change` said `seller` of whatever one source moved, so it is no evidence of the seller's act.
    evidence = "correction" if priced.pop("change", None) == "correction" else "one-source"
    if "changed" not in priced:
        day = priced.get("from") or priced.get("first_seen", "")
        sources = [priced["source"]] if "source" in priced else []
        priced["changed"] = {"evidence": evidence, "sources": sources, "on": day}
    changed = priced["changed"]
    if changed["evidence"] in SELLERS_ACT:
        changed.setdefault("cause", "seller")
    changed.setdefault("cause", "reported" if changed["evidence"] == "one-source" else "correction")


def missing_rules(feed: Feed) -> Json:
    """A feed without billing rules is billed by those of this release."""
    from ratecard.billing.settle import rules_document

    return rules_document(feed.all_rows, feed.header["date"])


def cache_facts(feed: Feed) -> Mapping[str, Json]:
    """Give the facts to plan a cache with: this release's, for a feed that has none.

    The feed does not get them, since it would then seem to know which models are shut down.
    """
    return feed.fact_rows or bundled_feed().fact_rows
