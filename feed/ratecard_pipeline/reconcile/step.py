"""One day of one row: choose its input and output, and then each other rate."""

from decimal import Decimal
from functools import reduce
from typing import NamedTuple

from ratecard.model.compare import times_apart
from ratecard.model.price import BASE, Price, When, price_to_json
from ratecard.model.rates import RATES
from ratecard.model.row import Day, Hold
from ratecard_pipeline.compare import agree, differing, headline, overlaid, slots, without
from ratecard_pipeline.log import TURNED_FREE
from ratecard_pipeline.reconcile import vote
from ratecard_pipeline.reconcile.other_rates import fitting, gathered
from ratecard_pipeline.reconcile.standing import Move, Published, Standing
from ratecard_pipeline.reconcile.track import Offer, Track
from ratecard_pipeline.reconcile.waits import hold_on, judged
from ratecard_pipeline.thresholds import SLIP, SMALL


class Choice(NamedTuple):
    winner: Move | None  # None if nobody gives the old value, and no new one may be published
    is_new: bool = False
    held: tuple[vote.Candidate, Hold] | None = None
    passed_over: bool = False  # a value that outranks the winner is held or rejected


def step(row: Standing, day: Day) -> None:
    offers, was = row.offers(), row.price
    row.hold, row.waits_for, row.wakes_on = None, set(), ""
    if len(offers) > 1 and (excused := vote.about_something_else(offers)):
        offers = [offer for offer in offers if offer not in excused]
    main = _choose(row, day, offers, headline(was), row.backers)
    faulty = [track.source for track in row.tracks.values() if row.key in track.source.faulty]
    if main.winner:
        price, moves = _with_other_rates(row, day, main.winner, has_moved=main.is_new)
        if (main.passed_over or faulty) and not main.is_new:
            price = overlaid(fitting(was, price), price)  # What only the held source gave stands.
        row.backers = main.winner.offers
        if price != was:
            row.price = price
            row.published.append(Published(day, price, row.backers, moves))
    if main.held:
        new, row.hold = main.held
        row.hold["proposed"] = price_to_json(overlaid(gathered(new.offers)[0], new.value))
    elif faulty and was and not (main.winner or row.retired_on):
        (gate, reason), since = faulty[0].faulty[row.key]
        row.hold = {"gate": gate, "reason": reason, "since": since, "source": faulty[0].name}
        if gate == TURNED_FREE:
            row.hold["proposed"] = {"rates": dict.fromkeys(headline(was).get(BASE, ()), "0")}
    if row.hold and not (row.holds and row.holds[-1][1]["reason"] == row.hold["reason"]):
        row.holds.append((day, row.hold))
    row.retired_on = "" if main.winner or main.passed_over or row.hold else row.retired_on or day
    if not offers:
        row.waits_for.update(n for n, t in row.tracks.items() if t.source.is_page and not t.dropped)
    elif row.gateway and not any(offer.source is row.gateway for offer in offers):
        row.waits_for.add(row.gateway.name)


def _choose(
    row: Standing, day: Day, offers: list[Offer], old: Price, backers: list[Offer]
) -> Choice:
    """Take the best value that need not wait. `backers` gave `old` when it was last chosen."""
    if offers and all(offer.value == old for offer in offers):
        return Choice(Move(old, offers))
    held, passed_over, tracks = None, False, row.tracks.values()
    candidates = vote.ranked(offers, tracks, old, row.decisions)
    for new in candidates:
        value, is_new = new.value, not new.gives(old)
        if not is_new:
            # A page's rounded figure takes its digits from another source, and never gives them.
            value = old if all(offer.source.is_page for offer in new.offers) else value
            is_new = mends = bool(differing(value, old))
        elif vote.is_rejected(new, row.decisions):
            passed_over = True
            continue
        elif vote.is_outdated(new, backers, tracks, ties_too=passed_over):
            continue
        else:
            doubt, mends = judged(row, new, old)
            if not (mends or new.rank.accepted) and (
                hold := hold_on(row, day, new, old, doubt, offers)
            ):
                held, passed_over = held or (new, hold), True
                continue
        winner = Move(value, new.offers, vote.rule_of(new, candidates), mends)
        break
    else:
        winner, is_new = None, False
    # The seller's next reading will be newer than whatever outranks it today.
    losers = [o for o in offers if o.source.first_hand and not (winner and o in winner.offers)]
    row.waits_for.update(o.source.name for o in losers if not (held and o in held[0].offers))
    return Choice(winner, is_new, held, passed_over)


def _with_other_rates(
    row: Standing, day: Day, main: Move, *, has_moved: bool
) -> tuple[Price, list[Move]]:
    price, unsettled = gathered(main.offers)
    if not agree(main.value, price, Decimal.__eq__):
        price = overlaid(price, main.value)
    was, moves = {} if main.mends else row.price, [main] * has_moved
    if was and price is not was:
        moved = slots(differing(price, was))
        unsettled |= {(w, n) for w, n, _ in moved if not (has_moved and _in_step(w, n, was, price))}
    outvoted: set[tuple[Track, str]] = set()
    held = []
    for when, name in sorted(
        slot for slot in unsettled if slot[1] not in main.value.get(slot[0], ())
    ):
        stating = [t for t in row.tracks.values() if name in t.said[-1].price.get(when, ())]
        listing = [
            o.track for o in main.offers if o.track in stating and (o.track, name) not in outvoted
        ]
        gone = [track for track in stating if track.dropped and track.offer().gives(price)]
        offers = [track.offer((when, name)) for track in listing]
        old = {when: {name: was[when][name]}} if name in was.get(when, ()) else {}
        backers = [o for o in (*offers, *(t.offer((when, name)) for t in gone)) if o.gives(old)]
        choice = _choose(row, day, offers, old, backers)
        value = choice.winner.value if choice.winner else old if offers else {}
        price = overlaid(price, value) if value else without(price, {when: {name: Decimal()}})
        if when == BASE and choice.winner and not choice.passed_over:
            # A source that is wrong on a base rate has no say on its regional multiples and tiers.
            outvoted |= {(o.track, name) for o in offers if o not in choice.winner.offers}
        if old and choice.winner and choice.is_new and not has_moved:
            moves.append(choice.winner)
        if old and choice.held:
            held.append(choice.held)
    if held:
        row.hold = max((hold for _, hold in held), key=lambda hold: hold.get("releases", "9999"))
        row.hold["proposed"] = price_to_json(
            reduce(overlaid, (new.value for new, _ in held), price)
        )
    return price, moves


def _in_step(when: When, name: str, was: Price, price: Price) -> bool:
    """A rate that moves about as input or output does needs no wait of its own."""
    side = RATES[name].side
    old, new = was[BASE].get(side), price[BASE].get(side)
    if not (old and new):
        return not old and side in was[BASE]
    rate, before = price[when][name], was[when][name]
    is_in_step = times_apart(rate, before * new / old) <= SMALL
    return is_in_step and (times_apart(rate, before) < SLIP or times_apart(old, new) >= SLIP)
