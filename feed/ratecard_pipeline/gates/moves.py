"""The gate between a row's published price and the one that the sources now give."""

from typing import NamedTuple

from ratecard.model.compare import UNIT_SLIP
from ratecard.model.holds import TURNED_FREE
from ratecard.model.money import plain
from ratecard.model.price import BASE, Price
from ratecard.model.row import Day
from ratecard.model.times import days_after
from ratecard.wording.prices import listed, short_price
from ratecard_pipeline import thresholds
from ratecard_pipeline.compare import largest_move, slots
from ratecard_pipeline.reconcile.steps import Step
from ratecard_pipeline.reconcile.vote import read_since
from ratecard_pipeline.reconcile.word import Word


class Objection(NamedTuple):
    gate: str
    reason: str
    passes_with_time: bool = False
    first_proposed: Day = ""  # where the source has proposed this before, and taken it back


def objection(step: Step, price: Price, day: Day) -> Objection | None:
    """Judge a plausible move. `price` is the whole of the new price."""
    move, times = _move_text(step), largest_move(step.old, step.new)
    if not any(rate for _, _, rate in slots(step.old)):
        return None  # A price of zero must not outlast its source's word.
    if not any(rate for _, _, rate in slots(step.new)):
        return Objection(TURNED_FREE, move) if step.is_headline else None
    if len(step.backers) > 1 or (step.is_return and not step.stayed):
        return None
    if times > UNIT_SLIP:
        return Objection("jump", f"{move} is a move of over {UNIT_SLIP}x with no second source")
    jump = f"{move} is a move of over {thresholds.JUMP}x with no second source"
    if step.first_hand or step.dating:
        return Objection("jump", jump, True) if times > thresholds.BACKED_JUMP else None
    if _read_rose_to_input(step, price):
        return Objection("implausible", f"{move} is a rise to the input rate")
    flapped = _flapped(step, day)
    against = [word for word in step.stayed if read_since(word, step.first_sight or day)]
    if times > thresholds.JUMP:
        # Labs seldom move this far, so for their rows even an older reading counts.
        against = [word for word in step.stayed if word in against or not word.by.is_resale]
        return Objection("jump", jump + _stayed(against), not against, flapped)
    if against:
        return Objection("proposal", f"{move} in one source{_stayed(against)}", True, flapped)
    if flapped:
        return Objection("proposal", f"{move} in a source that goes back and forth", True, flapped)
    return None


def _flapped(step: Step, day: Day) -> Day:
    """Give the day on which an aggregator last gave up the value that it now proposes again."""
    moves = (word.left(step.new) for word in step.backers if not word.by.first_hand)
    recent = days_after(day, -thresholds.TAKEN_BACK_DAYS)
    return next((move.day for move in moves if move and move.day >= recent), "")


def _read_rose_to_input(step: Step, price: Price) -> bool:
    old, new = (value.get(BASE, {}).get("cache_read") for value in (step.old, step.new))
    return bool(old and new and old < price[BASE]["input"] <= new)


def _stayed(words: list[Word]) -> str:
    names = [word.by.source for word in words]
    return f"; {listed(names)} stayed" if names else ""


def _move_text(step: Step) -> str:
    if step.is_headline:
        return f"{short_price(step.old)} to {short_price(step.new)}"
    ((when, name, old),) = slots(step.old)
    rate = name if when == BASE else f"{name} ({when})"
    return f"{rate} {plain(old)} to {plain(step.new[when][name])}"
