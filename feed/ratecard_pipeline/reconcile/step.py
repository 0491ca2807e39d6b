"""One day of one row: vote on input and output, then on each other rate, and let each wait."""

from collections.abc import Callable
from decimal import Decimal
from itertools import pairwise
from typing import NamedTuple

from ratecard.model.compare import PAIR, times_apart
from ratecard.model.money import plain
from ratecard.model.price import BASE, Price, When, price_to_json
from ratecard.model.rates import RATES
from ratecard.model.row import Day, Hold
from ratecard.wording.prices import short_price
from ratecard_pipeline.compare import (
    Slot,
    after,
    agree,
    differing,
    headline,
    largest_move,
    overlaid,
    overlap,
    slots,
    without,
)
from ratecard_pipeline.log import TURNED_FREE, decoded
from ratecard_pipeline.plausible import CEILING
from ratecard_pipeline.reconcile.other_rates import fitting, gathered
from ratecard_pipeline.reconcile.standing import Move, Published, Standing
from ratecard_pipeline.reconcile.track import Offer, Track
from ratecard_pipeline.reconcile.vote import (
    UNRANKED,
    Candidate,
    about_something_else,
    answered,
    changed_on,
    ranked,
    rule_of,
)
from ratecard_pipeline.reconcile.waits import Proposal, days_to_wait, hold_on
from ratecard_pipeline.thresholds import SLIP, SMALL, WEEK

# Gives why a value is implausible, and whether the value that it would replace is.
Judge = Callable[[Candidate], tuple[str, bool]]


class Choice(NamedTuple):
    winner: Move | None  # None if nobody gives the old value, and no new one may be published
    is_new: bool
    held: tuple[Candidate, Hold] | None = None
    passed_over: bool = False  # a value that outranks the winner is held or rejected


def step(row: Standing, day: Day) -> None:
    offers, was = row.offers(), row.price
    row.hold, row.waits_for = None, set()
    if len(offers) > 1 and (excused := about_something_else(offers)):
        offers = [offer for offer in offers if offer not in excused]
    old = headline(was)
    main = _choose(row, day, offers, old, row.backers, lambda one: _judge_main(row, one, old))
    faults = [track for track in row.tracks.values() if row.key in track.source.faulty]
    if main.winner:
        price, moves = _with_other_rates(row, day, main.winner, has_moved=main.is_new)
        if (main.passed_over or faults) and not main.is_new:
            price = overlaid(fitting(was, price), price)  # What only the held source gave stands.
        row.backers = main.winner.offers
        if price is not was and price != was:
            row.price = price
            row.published.append(Published(day, price, row.backers, moves))
    if main.held:
        candidate, row.hold = main.held
        proposed = overlaid(gathered(candidate.offers)[0], candidate.value)
        row.hold["proposed"] = price_to_json(proposed)
    elif faults and was and not (main.winner or row.retired_on):
        row.hold = _fault_hold(row, faults[0])
    if row.hold and not (row.holds and row.holds[-1][1]["reason"] == row.hold["reason"]):
        row.holds.append((day, row.hold))
    row.retired_on = "" if main.winner or main.passed_over or row.hold else row.retired_on or day
    if offers and row.gateway and not any(offer.source is row.gateway for offer in offers):
        row.waits_for.add(row.gateway.name)
    elif not offers:
        row.waits_for.update(n for n, t in row.tracks.items() if t.source.is_page and not t.dropped)


def _choose(
    row: Standing, day: Day, offers: list[Offer], old: Price, backers: list[Offer], judge: Judge
) -> Choice:
    """Take the best value that need not wait. `backers` gave `old` when it was last chosen."""
    if offers and old and all(offer.value == old for offer in offers):
        return Choice(Move(old, offers), False)
    held, passed_over, tracks = None, False, row.tracks.values()
    if not old and len(offers) == 1 and not row.decisions:
        first = Candidate(UNRANKED, offers)  # Most rows begin so, and need no vote.
        if not judge(first)[0]:
            return Choice(Move(offers[0].value, offers, rule_of(first, [])), True)
    candidates = ranked(offers, tracks, old, row.decisions)
    for candidate in candidates:
        value, winner = candidate.value, None
        if candidate.gives(old):
            # A page's rounded figure takes its digits from another source, and never gives them.
            value = old if all(offer.source.is_page for offer in candidate.offers) else value
            mends = bool(differing(value, old))
            winner = Choice(
                Move(value, candidate.offers, rule_of(candidate, candidates), mends),
                mends,
                held,
                passed_over,
            )
        elif _is_rejected(row, candidate):
            passed_over = True
        elif not _is_outdated(row, candidate, backers, passed_over=passed_over):
            doubt, mends = judge(candidate)
            hold = _hold(row, day, candidate, old, doubt, mends, offers)
            if not hold:
                winner = Choice(
                    Move(value, candidate.offers, rule_of(candidate, candidates), mends),
                    True,
                    held,
                    passed_over,
                )
            else:
                held, passed_over = held or (candidate, hold), True
        if winner:
            later = candidates[candidates.index(candidate) + 1 :]
            # The seller's next reading is newer than whatever outranks it today.
            losers = (offer.source for other in later for offer in other.offers)
            row.waits_for.update(source.name for source in losers if source.first_hand)
            return winner
    return Choice(None, False, held, passed_over)


def _is_rejected(row: Standing, candidate: Candidate) -> bool:
    """Rule 4: a rejected value stays out while its source repeats it, but not the seller's."""
    rejected = [offer for offer in candidate.offers if answered(offer, row.decisions, "reject")]
    return bool(rejected) and all(o in rejected for o in candidate.offers if o.source.first_hand)


def _is_outdated(
    row: Standing, candidate: Candidate, backers: list[Offer], *, passed_over: bool
) -> bool:
    """An older value does not come back because the newer one's source dropped it, or slipped."""
    own = {offer.track for offer in candidate.offers}
    days = [changed_on(o, row.tracks.values()) for o in backers if o.track not in own]
    newest, changed = max(days, default=None), candidate.rank.newest_change
    is_outdated = newest is not None and (changed < newest or (passed_over and changed == newest))
    if is_outdated:
        row.waits_for.update(o.source.name for o in candidate.offers if o.source.first_hand)
    return is_outdated


def _hold(
    row: Standing,
    day: Day,
    candidate: Candidate,
    old: Price,
    doubt: str,
    mends: bool,
    offers: list[Offer],
) -> Hold | None:
    value, is_paid = candidate.value, any(rate for _, _, rate in slots(old))
    if candidate.rank.accepted or (not doubt and (mends or not is_paid)):
        return None  # A first price, or one after a free or implausible one, never waits.
    by = max(candidate.offers, key=lambda offer: (offer.source.first_hand, offer.since))
    size, movers = Decimal(1), candidate.offers
    if is_paid:
        accepted = (one.read_on for one in row.decisions if one.answer == "accept")
        over_a_week = largest_move(row.price_on(max([after(by.since, -WEEK), *accepted])), value)
        size = max(largest_move(old, value), over_a_week if over_a_week.is_finite() else size)
        if not overlap(value, headline(row.price)) and not any(o.gives(old) for o in offers):
            # Sources often differ tenfold on a cache rate. Once they agree, the nearer one counts.
            firsts = (o.track.said[0] for o in movers if not o.track.showing(old))
            earlier = (said.price for said in firsts if said.day < by.since)
            size = min([size, *(largest_move(p, value) for p in earlier if overlap(p, value))])
        # A source that never left an earlier price is no second backer of a return to it.
        left = [b.day for a, b in pairwise(row.published) if agree(value, a.price)]
        movers = [offer for offer in movers if offer.since >= max(left, default="")]
    is_backed = len(movers) > 1 or any(o.effective for o in movers) or _was_announced(row, by)
    others = [offer.source for offer in offers if offer is not by]
    proposal = Proposal(by, size, doubt, is_backed, any(one.is_current(day) for one in others))
    days = None if _is_past_belief(value) else days_to_wait(proposal)
    # Once the seller has shown it, any source that agrees can be the one to repeat it.
    repeating = [offer.source for offer in (candidate.offers if by.source.first_hand else [by])]
    if days is not None:
        if any(source.checked >= after(by.since, days) for source in repeating):
            return None
        row.waits_for.update(source.name for source in repeating)
    return hold_on(proposal, days, _move_text(old, value))


def _is_past_belief(value: Price) -> bool:
    """Even from the seller, such a rate means that we read it wrongly."""
    return any(value.get(BASE, {}).get(name, 0) > CEILING for name in PAIR)


def _was_announced(row: Standing, offer: Offer) -> bool:
    return any(
        (start or "") <= offer.since and offer.gives(decoded(price))
        for track in row.tracks.values()
        for start, price in track.said[-1].claim.scheduled
    )


def _move_text(old: Price, new: Price) -> str:
    moved = list(slots(differing(old, new)))
    if len(moved) != 1 or len(list(slots(new))) != 1:
        return f"{short_price(old)} to {short_price(new)}"
    ((when, name, rate),) = moved
    return f"{name}{f' ({when})' * (when != BASE)} {plain(rate)} to {plain(new[when][name])}"


def _judge_main(row: Standing, candidate: Candidate, old: Price) -> tuple[str, bool]:
    value, market, seller = candidate.value, row.market, row.seller
    kind = candidate.offers[0].said.claim.kind
    doubt = market.doubt(seller, value, kind)
    if not old:
        # The seller's own first price needs no wait. A page is easily misread, so not a page alone.
        is_vouched = any(o.source.first_hand for o in candidate.offers) and not all(
            offer.source.is_page for offer in candidate.offers
        )
        is_by_token = "input" in value.get(BASE, ())
        return "" if is_vouched and is_by_token and not _is_past_belief(value) else doubt, False
    was_doubted = bool(market.doubt(seller, old, kind))
    if doubt:
        return "" if was_doubted and largest_move(old, value) <= SMALL else doubt, False
    if any(t.source.first_hand and t.showing(old) for t in row.tracks.values()):
        return "", False
    return "", was_doubted or market.favours(seller, value, old)


def _with_other_rates(
    row: Standing, day: Day, main: Move, *, has_moved: bool
) -> tuple[Price, list[Move]]:
    price, unsettled = gathered(main.offers)
    if main.value is not main.offers[0].value or main.offers[1:]:
        price = price if agree(main.value, price, Decimal.__eq__) else overlaid(price, main.value)
    was, moves = {} if main.mends else row.price, [main] * has_moved
    if was and price is not was:
        moved = slots(differing(price, was))
        unsettled |= {(w, n) for w, n, _ in moved if not (has_moved and _in_step(w, n, was, price))}
    outvoted: set[tuple[Track, str]] = set()
    proposed: Price = {}
    for when, name in sorted(unsettled):
        if name in main.value.get(when, ()):
            continue
        # A source that is wrong on a base rate has no say on its regional multiples and tiers.
        stating = [o.track for o in main.offers if name in o.said.price.get(when, ())]
        offers = [t.offer((when, name)) for t in stating if (t, name) not in outvoted]
        old = {when: {name: was[when][name]}} if name in was.get(when, ()) else {}
        choice = _choose_rate(row, day, (when, name), offers, old, price)
        value = choice.winner.value if choice.winner else old if offers else {}
        price = overlaid(price, value) if value else without(price, {when: {name: Decimal()}})
        if when == BASE and choice.winner and not choice.passed_over:
            outvoted |= {(o.track, name) for o in offers if o not in choice.winner.offers}
        if choice.winner and choice.is_new and old and not has_moved:
            moves.append(choice.winner)
        if choice.held and old:
            proposed = overlaid(proposed, choice.held[0].value)
            if not row.hold or row.hold.get("releases", "9999") < choice.held[1].get(
                "releases", "9999"
            ):
                row.hold = choice.held[1]
    if row.hold:
        row.hold["proposed"] = price_to_json(overlaid(price, proposed))
    return price, moves


def _choose_rate(
    row: Standing, day: Day, slot: Slot, offers: list[Offer], old: Price, price: Price
) -> Choice:
    when, name = slot

    def judge(candidate: Candidate) -> tuple[str, bool]:
        rate, reasons = (
            candidate.value[when][name],
            [o.said.strays.get(slot) for o in candidate.offers],
        )
        if all(reasons):
            return f"{name} {plain(rate)} is {reasons[0]}", False
        if not old or any(t.source.first_hand and t.showing(old) for t in row.tracks.values()):
            return "", False
        if name == "cache_read" and "input" in price[when].keys() & row.price[when].keys():
            # Aggregators put the input rate where they know of no discount.
            was, is_full = old[when][name], rate >= price[when]["input"]
            if (
                is_full != (was >= row.price[when]["input"])
                and not candidate.offers[0].source.first_hand
            ):
                return f"cache_read {plain(was)} rose to the input rate" * is_full, not is_full
        return "", row.market.favours(row.seller, candidate.value, old)

    gone = (t for t in row.tracks.values() if t.dropped and name in t.said[-1].price.get(when, ()))
    backers = [o for t in gone if (o := t.offer(slot)).gives(old) and t.offer().gives(price)]
    return _choose(row, day, offers, old, [*backers, *(o for o in offers if o.gives(old))], judge)


def _in_step(when: When, name: str, was: Price, price: Price) -> bool:
    """A rate that moves about as input or output does needs no wait of its own."""
    side = RATES[name].side
    old, new = was[BASE].get(side), price[BASE].get(side)
    if not (old and new):
        return not old and side in was[BASE]
    rate, before = price[when][name], was[when][name]
    is_in_step = times_apart(rate, before * new / old) <= SMALL
    return is_in_step and (times_apart(rate, before) < SLIP or times_apart(old, new) >= SLIP)


def _fault_hold(row: Standing, track: Track) -> Hold:
    (gate, reason), since = track.source.faulty[row.key]
    hold: Hold = {"gate": gate, "reason": reason, "since": since, "source": track.source.name}
    if gate == TURNED_FREE:
        hold["proposed"] = {"rates": dict.fromkeys(headline(row.price).get(BASE, ()), "0")}
    return hold
