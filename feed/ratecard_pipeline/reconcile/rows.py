"""Writing a row's standing down as a row of the feed, with its evidence."""

from functools import partial, reduce
from typing import Any, cast

from ratecard.identity import is_resale, maker_of
from ratecard.model.observation import AsOf
from ratecard.model.price import Json, Price, price_to_json, when_from_json
from ratecard.model.row import Day, Dissent, Row, is_open
from ratecard_pipeline.compare import agree, differing, headline, largest_move, without
from ratecard_pipeline.log import UNIT, UNSCOPED, decoded
from ratecard_pipeline.plausible import out_of_bounds, stray_rates
from ratecard_pipeline.reconcile import vote
from ratecard_pipeline.reconcile.replay import model_of
from ratecard_pipeline.reconcile.standing import Standing
from ratecard_pipeline.reconcile.track import Offer
from ratecard_pipeline.thresholds import SLIP

_BASES = ("entry", "observed", "published", "effective")  # worst first


def named(key: str, seller: str) -> Json:
    model = model_of(key, seller)
    lab, resale = maker_of(seller, model), "/" in key and is_resale(seller, model)
    return {"seller": seller, "lab": lab, "model": model, "resale": resale}


def without_empty(fields: Json) -> Row:
    kept = ("as_of", "resale", "rates")
    return cast(Row, {name: value for name, value in fields.items() if value or name in kept})


def row_of(row: Standing, day: Day) -> Row:
    """`day` is the feed's date."""
    price, main = row.price, headline(row.price)
    offers = [] if row.retired_on else row.offers()
    listing = [offer for offer in offers if offer.gives(main)]
    retired_on = row.retired_on
    if row.opening and row.is_former_id:
        retired_on = row.opening.row.get("retired_on", row.opening.day)
    state = {"held": not retired_on and row.hold, "retired_on": retired_on}
    status = "retired" if retired_on else "held" if row.hold else ""
    if not (listing or row.backers):
        assert row.opening  # No capture shows its price, so it stays as it was published.
        kept = {k: v for k, v in row.opening.row.items() if k not in ("change", "page_only")}
        return without_empty(kept | state | {"status": status or "single"})
    rivals = [offer for offer in offers if offer not in listing]
    # A reading from before the previous price says nothing of this one.
    left = (one.day for one in reversed(row.published) if not agree(main, one.price))
    if rivals or len(listing) > 1:
        previous = next(left, "")
        listing = [offer for offer in listing if offer.last_read >= previous] or listing
    backers = listing or row.backers
    rule, lead = _decided(row, backers, rivals, day)
    dissent = _dissent(row, listing, rivals) if len(offers) > 1 else []
    own = [o for o in backers if o.source.first_hand and not _differs(o, price)]
    is_confirmed = lead in own and lead in listing and lead.source.is_current(day)
    # Aggregators copy a gateway's catalog, so they do not confirm it.
    agreeing = [] if row.gateway else [o.source.name for o in listing if o is not lead]
    against = filter(is_open, dissent)
    is_disputed = any("input" in d.get("rates", ()) or row.key.startswith(UNIT) for d in against)
    others = "disputed" if is_disputed else "corroborated" if agreeing else "single"
    status = status or ("confirmed" if is_confirmed else others)
    is_shown = lead in listing and not _differs(lead, price) and lead.source.shows(row.key)
    as_of, claims = _as_of(lead), [offer.said.claim for offer in (lead, *backers)]
    regions = [claim.base_region for claim in claims]
    agreed = max(own, key=lambda offer: offer.last_read) if own and status != "confirmed" else None
    return without_empty(
        {
            **named(row.key, row.seller),
            "kind": next((claim.kind for claim in claims if claim.kind != "chat"), None),
            "aliases": sorted(row.aliases),
            **_price_fields(price, lead, [*backers, *row.backers]),
            "base_region": all(regions) and UNSCOPED not in regions and regions[0],
            "source": lead.source.name,
            "as_of": as_of and as_of.day,
            "as_of_basis": as_of and as_of.basis,
            "first_seen": min(offer.since for offer in backers),
            "seen": not is_shown and lead.said.day,
            "status": status,
            "seller_agreed": agreed and {"source": agreed.source.name, "on": agreed.last_read},
            "agreed_by": sorted(agreeing),
            "rule": rule,
            "dissent": dissent,
            "scheduled": any(claim.scheduled for claim in claims) and _scheduled(listing, price),
            "cites": next((claim.cites for claim in claims if claim.cites), None),
            "keys": dict(
                sorted((o.source.name, o.said.claim.keys[0]) for o in (*backers, *rivals))
            ),
            **state,
        }
    )


def _decided(
    row: Standing, backers: list[Offer], rivals: list[Offer], day: Day
) -> tuple[str, Offer]:
    """Give the rule that decided, and the offer that is credited."""
    if not (rivals or backers[1:] or backers[0].source.first_hand):
        return "only-source", backers[0]
    offers = [*backers, *rivals]
    excused = vote.about_something_else(offers) if rivals else {}
    voting = [offer for offer in offers if offer in backers or offer not in excused]
    candidates = vote.ranked(voting, row.tracks.values(), row.price, row.decisions)
    won = next(one for one in candidates if any(offer in backers for offer in one.offers))
    lead = next(offer for offer in won.offers if offer in backers)
    agreeing = [offer for offer in backers if not _differs(offer, row.price)] or backers
    if own := [o for o in agreeing if o.source.first_hand and o.source.is_current(day)]:
        lead = own[0]
    elif lead not in agreeing or won is candidates[-1] or not lead.source.first_hand:
        # Of those that moved to it or else of all, the source with the best date says the most.
        movers = [offer for offer in agreeing if offer.has_moved or offer.effective]
        lead = max(movers or agreeing, key=lambda offer: _worth(offer, day))
    others = [offer for offer in won.offers if offer is not lead]
    return vote.rule_of(won._replace(offers=[lead, *others]), candidates), lead


def _worth(offer: Offer, day: Day) -> tuple[int, ...]:
    as_of, source = _as_of(offer), offer.source
    basis = _BASES.index(as_of.basis) if as_of else -1
    is_named, is_current = not offer.said.claim.by_title, source.is_current(day)
    return is_named, basis > 0, is_current, basis, source.first_hand, -source.info.precedence


def _differs(offer: Offer, price: Price) -> Price:
    """Give the offer's plausible rates that are not the published ones."""
    said = offer.said
    if said.price is price:
        return {}
    return differing(said.price, price, lambda stated, rate: offer.track.same(rate, stated))


def _as_of(offer: Offer) -> AsOf | None:
    """Give the day since which a source has stated its present rates."""
    said = offer.track.said
    first = last = said.index(offer.said) if offer.said in said else 0
    while first and not differing(offer.said.price, said[first - 1].price):
        first -= 1
    # A date is not this price's if other rates stood under it, or if we saw the price before it.
    before = said[first - 1].claim.as_of if first else None
    for one in reversed(said[first : last + 1]):
        own = one.claim.as_of
        is_start = own and (own.day <= said[first].day or one.claim.past)
        if own and own.basis != "entry" and is_start and not (before and before.day >= own.day):
            return own
    if said[first].day > offer.source.first_read:
        return AsOf(said[first].day, "observed")
    return said[first].claim.as_of


def _price_fields(price: Price, lead: Offer, backers: list[Offer]) -> Json:
    fields: Any = price_to_json(price)
    if lead.said.price is price:
        return dict(fields)
    for holder in (fields, *fields.get("variants", ())):
        when = when_from_json(holder)
        if lead.said.price.get(when) == price[when]:
            continue
        lent: dict[str, list[str]] = {}
        for name, rate in sorted(price[when].items()):
            stating = (o for o in (lead, *backers) if name in o.said.price.get(when, ()))
            giver = next((o for o in stating if o.track.same(rate, o.said.price[when][name])), lead)
            if giver is not lead:
                lent.setdefault(giver.source.name, []).append(name)
        if lent:
            holder["filled_from"] = dict(sorted(lent.items()))
    return dict(fields)


def _dissent(row: Standing, listing: list[Offer], rivals: list[Offer]) -> list[Dissent]:
    excused = vote.about_something_else([*listing, *rivals]) if rivals else {}
    changed_on = partial(vote.changed_on, tracks=row.tracks.values())
    entries = []
    for offer in sorted((*listing, *rivals), key=lambda offer: offer.source.name):
        theirs = offer.value if offer in rivals else _differs(offer, row.price)
        if not theirs or (row.hold and row.hold["source"] == offer.source.name):
            continue
        entry = cast(Dissent, {"source": offer.source.name, **price_to_json(theirs)})
        ours = listing
        if offer not in rivals:  # It differs on other rates, and the first stands for them all.
            when = min(theirs)
            slot = when, (name := min(theirs[when]))
            stating = [o.track.offer(slot) for o in listing if name in o.said.price.get(when, ())]
            ours, offer = [o for o in stating if o.gives(row.price)], offer.track.offer(slot)
        is_accepted = any(vote.answered(one, row.decisions, "accept") for one in ours)
        if offer in excused:
            entry["settled"], entry["note"] = True, excused[offer]
        elif is_accepted or vote.answered(offer, row.decisions, "reject"):
            entry["settled"] = True
        elif not ours or changed_on(offer) < max(changed_on(o) for o in ours):
            entry["outdated"] = True
        entries.append(entry)
    return entries


def _scheduled(listing: list[Offer], price: Price) -> list[Json]:
    """Clients bill an announced price from its day on, so it passes the gates as a dated one."""
    announced: dict[Day, Json] = {}
    read = max((o.last_read for o in listing if o.source.first_hand), default="")
    for offer in sorted(listing, key=lambda o: (not o.source.first_hand, o.source.info.precedence)):
        for start, raw in offer.said.claim.scheduled:
            due = decoded(raw)
            due = reduce(without, ({w: {n: due[w][n]}} for (w, n), _ in stray_rates(due)), due)
            is_slip = largest_move(price, due) >= SLIP or out_of_bounds(due, offer.said.claim.kind)
            # The seller's own reading since that day shows that the change did not come.
            if start and start > read and not is_slip and start not in announced:
                announced[start] = {"source": offer.source.name, **price_to_json(due)}
    return [{"from": start, **announced[start]} for start in sorted(announced)]
