"""Who is believed on one part of a price: the headline, or a single other rate.

Words always come in their sources' fixed order.
"""

from collections.abc import Callable
from typing import NamedTuple

from ratecard.model.price import Price
from ratecard.model.row import Day
from ratecard.model.times import days_after
from ratecard_pipeline.compare import agree
from ratecard_pipeline.reconcile.word import Word
from ratecard_pipeline.thresholds import FIRST_HAND_FRESH_DAYS, OUTAGE_GRACE_DAYS

Group = list[Word]  # those that give one value


class Verdict(NamedTuple):
    rule: str  # that left the winners alone; empty if they had no rival
    winners: Group
    dissenting: list[Word]
    outdated: list[Word]
    contested: bool = False  # one aggregator moved here, and a source read since has not


def _has(kind: str) -> Callable[[Group], int]:
    return lambda group: any(word.by.info.kind == kind for word in group)


# The names are published, as a row's `rule`.
_PRECEDENCE: dict[str, Callable[[Group], int]] = {
    "correction": _has("correction"),
    "seller-catalog": _has("catalog"),
    "vendor-page": _has("witness"),
    "majority": len,
}


def vote(listed: list[Word], delisted: list[Word], published: Price) -> Verdict | None:
    """Give None if every listed value was overtaken by a source that has since dropped the row."""
    current = current_words(listed, delisted)
    if not current:
        return None
    rule, winners = _choose(_groups(current), published)
    lead = winners[0]
    winners = [w for w in listed if w in winners or (w not in current and w.is_like(lead))]
    others = [word for word in listed if word not in winners]
    is_lone = len(winners) == 1 and lead.by.info.kind == "aggregator" and not lead.effective
    stayed = [w for w in others if is_lone and lead.left(w.value) and read_since(w, lead.moved)]
    return Verdict(
        rule,
        winners,
        [word for word in others if word in current or word in stayed],
        [word for word in others if word not in current and word not in stayed],
        bool(stayed),
    )


def read_since(word: Word, day: Day) -> bool:
    return days_after(word.by.checked, OUTAGE_GRACE_DAYS) >= day


def current_words(listed: list[Word], delisted: list[Word]) -> list[Word]:
    heard = [*listed, *delisted]
    stale = [word for word in listed if _is_outdated(word, heard)]
    vouching = [word for word in listed if word.by.first_hand and word not in stale]
    current = [
        word
        for word in listed
        if word not in stale or (not word.by.first_hand and any(map(word.is_like, vouching)))
    ]
    # Sources that outdate each other all vote.
    return current or [word for word in listed if not _is_outdated(word, delisted)]


def _is_outdated(word: Word, heard: list[Word]) -> bool:
    if word.by.info.kind == "correction":
        return False
    others = [other for other in heard if other is not word]
    rivals = [other for other in others if not word.is_like(other)]
    if any(_overtakes(rival, word) for rival in rivals):
        return True
    if not word.by.first_hand:
        return False
    # An old reading gives way to a later first listing, unless a source read since repeats it.
    aged = days_after(word.by.checked, FIRST_HAND_FRESH_DAYS)
    return any(
        rival.by.claim.seen > aged and _same_scope(word, rival) for rival in rivals
    ) and not any(
        other not in rivals and other.by.checked > aged and not other.by.claim.dropped
        for other in others
    )


def _overtakes(rival: Word, word: Word) -> bool:
    """Tell whether a source that says otherwise shows something newer."""
    announced = word.by.claim.scheduled
    if any((start or "") <= rival.by.checked and agree(rival.value, p) for start, p in announced):
        return True
    if _same_scope(word, rival):
        if rival.effective > word.since or (
            rival.effective == word.since and not word.by.first_hand
        ):
            return True
        # Hosts reprice so often that any later move is news. A lab's must be from this value.
        if word.by.first_hand and rival.moved > word.since and word.by.is_resale:
            return True
    away = rival.left(word.value)
    return bool(away and away.day > word.since)


def _same_scope(word: Word, other: Word) -> bool:
    return bool(word.by.claim.base_region) or not other.by.claim.base_region


def _groups(words: list[Word]) -> list[Group]:
    groups: list[Group] = []
    for word in words:
        if own := next((group for group in groups if all(map(word.is_like, group))), None):
            own.append(word)
        else:
            groups.append([word])
    return groups


def _choose(groups: list[Group], published: Price) -> tuple[str, Group]:
    if len(groups) == 1:
        return "", groups[0]
    for rule, strength in _PRECEDENCE.items():
        best = max(map(strength, groups))
        groups = [group for group in groups if strength(group) == best]
        if len(groups) == 1:
            return rule, groups[0]
    # The first group wins by order, so that publishing it does not rename the rule next day.
    winner = max(groups, key=lambda group: group[0].gives(published))
    return "fixed-order" if winner is groups[0] else "already-published", winner
