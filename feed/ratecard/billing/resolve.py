"""Finding the row for an id that is not a row's own. Nothing is matched by likeness."""

from collections.abc import Mapping

from ratecard.errors import UnknownModel
from ratecard.feeds.feed import Feed
from ratecard.identity import identify, lab_of, row_id, seller_name
from ratecard.identity.logged_ids import LoggedId, parse_logged_id
from ratecard.model.row import Row

_SHOWN = 8


def resolve(feed: Feed, own: Mapping[str, Row], name: str, seller: str) -> tuple[str, LoggedId]:
    """Give the id of the row, in the feed or among the user's `own`, and what the name held."""
    wire = parse_logged_id(name, seller and seller_name(seller))
    spelled = identify(wire.seller, wire.spelled)
    lab = lab_of(spelled.model) or ""
    offerer = wire.seller or lab
    withheld = feed.header.get("withheld", {})

    def exists(candidate: str) -> bool:
        if candidate in own or candidate in feed.rows:
            return True
        if hold := withheld.get(candidate):
            raise UnknownModel(
                f"{candidate} is withheld since {hold['since']}, as its price from "
                f"{hold['source']} failed the {hold['gate']} gate: {hold['reason']}"
            )
        return False

    def lists_spelling(candidate: str) -> bool:
        row = feed.rows.get(candidate) or {}
        spellings = (identify(row["seller"], alias).spelling for alias in row.get("aliases", ()))
        return spelled.spelling in spellings

    for exact in (row_id(offerer, wire.spelled), row_id(offerer, spelled.spelling)):
        if exists(exact):
            return exact, wire
    undated = row_id(offerer, spelled.model)
    if exists(undated) and (lists_spelling(undated) or lists_spelling(spelled.model)):
        return undated, wire
    if name in own:
        return name, wire
    exists(name)

    index = feed.ids_by_name
    named = sorted({*index.get(wire.spelled, ()), *index.get(spelled.spelling, ())})
    matches = [found for found in named if feed.rows[found]["seller"] == offerer]
    if not matches and not wire.seller and undated not in feed.rows:
        matches = named
    if len(matches) == 1:
        return matches[0], wire
    raise _unknown(feed, name, seller, matches or named or index.get(spelled.model, []), undated)


def _unknown(feed: Feed, name: str, seller: str, sold_as: list[str], likely: str) -> UnknownModel:
    from difflib import get_close_matches

    subject = f"no price for {name!r:.200}" + (f" from {seller}" if seller else "")
    if sold_as:
        ids = sorted(sold_as, key=lambda found: (found != likely, "/" in found, found))
        more = f" and {len(ids) - _SHOWN} more" if len(ids) > _SHOWN else ""
        return UnknownModel(f"{subject}. Choose one of {', '.join(ids[:_SHOWN])}{more}", ids)
    prefix, _, model = likely.rpartition("/")
    nearby = {
        found.rpartition("/")[2]: found for found in feed.rows if found.rpartition("/")[0] == prefix
    } or {found: found for found in feed.rows if "/" not in found}
    ids = [nearby[close] for close in get_close_matches(model[:100], nearby, cutoff=0.5)]
    advice = f"Did you mean {' or '.join(ids)}? " if ids else ""
    return UnknownModel(f"{subject}. {advice}A name of your own needs an alias or a price", ids)
