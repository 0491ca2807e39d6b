"""When a price in the history turns out never to have been charged."""

from ratecard.model.compare import PAIR, UNIT_SLIP, times_apart
from ratecard.model.price import BASE, Price
from ratecard.model.row import SELLERS_ACT, Day
from ratecard.model.times import days_after
from ratecard_pipeline.compare import largest_move, overlaid, same_headline, slots, without
from ratecard_pipeline.gates.plausible import PLACEHOLDER, stray_rates
from ratecard_pipeline.reconcile.steps import Step
from ratecard_pipeline.reconcile.timeline import FOR_EVER, Cause, Timeline, with_ends
from ratecard_pipeline.thresholds import HOST_REPAIR_DAYS, TAKEN_BACK_DAYS, TYPICAL_INPUT


def repair_cause(step: Step, day: Day, *, was_slip: bool, is_resale: bool) -> Cause | None:
    """Say why the old value was wrong all along, or give None if the step may be a real change."""
    if not (step.old_spans and step.backers):
        return None
    if was_slip or _was_swapped(step):
        return Cause("implausible", step.old_spans[0].source)
    if not _rested_on_one_aggregator(step):
        return None
    if step.movers:
        word, move = next(iter(step.movers.items()))
        came_by = step.old_spans[0].changed
        nobody_moved_to_it = came_by and came_by["evidence"] == "other-source"
        is_soon = step.began and move.day <= days_after(step.began, TAKEN_BACK_DAYS)
        taken_back = step.is_return and (is_soon or nobody_moved_to_it) and not step.dating
        return Cause("taken-back", word.by.source) if taken_back else None
    is_recent = step.began >= days_after(day, -HOST_REPAIR_DAYS)
    if step.first_hand and not step.dating and (is_recent or not is_resale):
        info = step.first_hand[0].by.info
        return Cause("first-hand", info.name, info.url)
    return None


def mends_a_first_slip(step: Step, day: Day) -> bool:
    """A new row moves by a whole unit within days, and towards what tokens usually cost."""
    old, new = (value.get(BASE, {}).get("input") for value in (step.old, step.new))
    return bool(
        old
        and new
        and step.is_first_price
        and step.began >= days_after(day, -TAKEN_BACK_DAYS)
        and largest_move(step.old, step.new) > UNIT_SLIP
        and times_apart(new, TYPICAL_INPUT) < times_apart(old, TYPICAL_INPUT)
    )


def _was_swapped(step: Step) -> bool:
    old, new = ([value.get(BASE, {}).get(name) for name in PAIR] for value in (step.old, step.new))
    return old == new[::-1] and bool(old[0] and old[1] and old[0] > old[1])


def _rested_on_one_aggregator(step: Step) -> bool:
    first = step.old_spans[0]
    if first.basis != "observed" or (first.changed and first.changed["evidence"] in SELLERS_ACT):
        return False
    gave = [
        word
        for word in step.words
        if word.gives(step.old) or ((move := word.left(step.old)) and move.day >= step.began)
    ]
    return len(gave) <= 1 and not any(word.by.first_hand for word in gave)


def undo(timeline: Timeline, step: Step, present: Price, cause: Cause) -> None:
    """Put the present price in the place of the wrong one, for all its days."""
    start = step.began
    if cause.name == "first-hand":
        # A source that once moved from the old value to the new shows that the old was right then.
        moves = (word.left(step.old) for word in step.words if word.gives(step.new))
        timeline.split(start := max([start, *(move.day for move in moves if move)]))
    if step.is_headline:
        timeline.rewrite(start, FOR_EVER, cause, lambda _: present)
        return
    ((when, name, _),) = slots(step.old)

    def right(price: Price) -> Price:
        if not same_headline(price, present):
            return price
        # Its regional multiples were wrong with it. Later periods fill in the right ones.
        wrong = {w: {name: step.old[when][name]} for w in price if w._replace(region="") == when}
        return overlaid(without(price, wrong), step.new)

    timeline.rewrite(start, FOR_EVER, cause, right)


def drop_implausible(timeline: Timeline) -> None:
    """Take out of past periods the rates that today's gates would not let in."""
    for span, end in list(with_ends(timeline.spans))[:-1]:
        for when, name, reason in list(stray_rates(span.price)):
            if reason != PLACEHOLDER:
                span.price = without(span.price, {when: {name: span.price[when][name]}})
                timeline.blame(span.start, end, Cause("implausible", span.source))
