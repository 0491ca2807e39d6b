"""Finding the row for an id that is not a row's own. Nothing is matched by likeness."""

from collections.abc import Callable, Mapping
from functools import cached_property

from ratecard.errors import UnknownModel
from ratecard.feedfile.feed import Feed
from ratecard.identity import identify, lab_of, row_id, seller_name
from ratecard.identity.logged_ids import LoggedId, parse_logged_id, without_suffix
from ratecard.identity.model_names import is_generic
from ratecard.model.row import Row

_SHOWN = 8


def resolve(
    feed: Feed, own: Mapping[str, Row], name: str, seller: str, elsewhere: Callable[[str], bool]
) -> tuple[str, LoggedId]:
    """Give the id of the row, in the feed or among the user's `own`, and what the name held.

    `elsewhere` tells whether the other table, of units or of tokens, has an id.
    """
    wire = parse_logged_id(name, seller and seller_name(seller))
    spelled = identify(wire.seller, wire.spelled)
    lab = lab_of(spelled.model) or ""
    offerer = wire.seller or lab
    withheld, pin = feed.header.get("withheld", {}), feed.header.get("pin", {})

    def exists(candidate: str) -> bool:
        if candidate in own or candidate in feed.rows:
            return True
        if hold := withheld.get(candidate):
            raise UnknownModel(
                f"{candidate} is withheld since {hold['since']}, as its price from "
                f"{hold['source']} failed the {hold['gate']} gate: {hold['reason']}"
            )
        if candidate in pin.get("omitted", ()):
            raise UnknownModel(f"{candidate} is not pinned, and no pinned row has its price")
        return False

    def lists_spelling(candidate: str) -> bool:
        row = feed.rows.get(candidate)
        aliases = row.get("aliases", ()) if row else ()
        return spelled.spelling in (identify(offerer, alias).spelling for alias in aliases)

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
    shorter = without_suffix(name, seller)
    if not (matches or wire.seller or shorter or undated in feed.rows or is_generic(wire.spelled)):
        matches = [] if named and elsewhere(undated) else named
        if feed.is_partial:  # The lab or another host may sell it too, unless a pin says not.
            matches = [
                found for found in matches if pin.get("names", {}).get(wire.spelled) == found
            ]
    if len(matches) == 1:
        return matches[0], wire
    if not matches and shorter:
        # The seller that a suffix implies may have a row for it.
        return resolve(
            feed, own, name if shorter[1] != seller else shorter[0], shorter[1], elsewhere
        )
    raise MissingModel(
        feed, name, seller, matches or named or index.get(spelled.model, []), undated
    )


class MissingModel(UnknownModel):
    """Looking for similar ids takes milliseconds, so it waits until someone reads the message."""

    def __init__(self, feed: Feed, name: str, seller: str, sold_as: list[str], likely: str) -> None:
        LookupError.__init__(
            self, f"no price for {name!r:.200}" + (f" from {seller}" if seller else "")
        )
        self._feed, self._likely = feed, likely
        self._sold_as = sorted(sold_as, key=lambda found: (found != likely, "/" in found, found))

    @cached_property
    def suggestions(self) -> tuple[str, ...]:  # type: ignore[override]
        from difflib import get_close_matches

        if self._sold_as:
            return tuple(self._sold_as)
        prefix, _, model = self._likely.rpartition("/")
        ids = [*self._feed.rows, *self._feed.unit_rows]
        nearby = {
            found.rpartition("/")[2]: found for found in ids if found.rpartition("/")[0] == prefix
        } or {found: found for found in ids if "/" not in found}
        return tuple(nearby[close] for close in get_close_matches(model[:100], nearby, cutoff=0.5))

    def __reduce__(self) -> tuple[type[UnknownModel], tuple[str, tuple[str, ...]]]:
        return UnknownModel, (str(self), self.suggestions)

    def __str__(self) -> str:
        subject, ids = self.args[0], self.suggestions
        if self._sold_as:
            more = f" and {len(ids) - _SHOWN} more" if len(ids) > _SHOWN else ""
            return f"{subject}. Choose one of {', '.join(ids[:_SHOWN])}{more}"
        advice = f"Did you mean {' or '.join(ids)}? " if ids else ""
        return f"{subject}. {advice}A name of your own needs an alias or a price"
