"""The steps from one price to the next, each with who backs it. Gates and history both ask."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from ratecard.model.price import Price
from ratecard.model.row import Change, Day
from ratecard_pipeline.compare import agree, differing, headline, overlap, slots
from ratecard_pipeline.ingest.claims import Move
from ratecard_pipeline.reconcile.headline import Decision
from ratecard_pipeline.reconcile.timeline import Span
from ratecard_pipeline.reconcile.word import Word


@dataclass
class Step:
    """The move of a headline, or of one other rate."""

    old: Price
    new: Price
    is_headline: bool
    words: list[Word]
    spans: list[Span]  # the history up to the old value

    @cached_property
    def old_spans(self) -> list[Span]:
        """The run of periods in which the old value has stood."""
        start = len(self.spans)
        while start and agree(self.old, self.spans[start - 1].price):
            start -= 1
        return self.spans[start:]

    @property
    def began(self) -> Day:
        return self.old_spans[0].start if self.old_spans else ""

    @property
    def is_first_price(self) -> bool:
        return len(self.old_spans) == len(self.spans)

    @property
    def is_return(self) -> bool:
        earlier = self.spans[: len(self.spans) - len(self.old_spans)]
        return bool(earlier) and agree(self.new, earlier[-1].price)

    @cached_property
    def backers(self) -> list[Word]:
        return [word for word in self.words if not word.by.claim.dropped and word.gives(self.new)]

    @cached_property
    def movers(self) -> dict[Word, Move]:
        """The backers that were seen to leave the old value."""
        moves = ((word, word.left(self.old)) for word in self.backers)
        return {word: move for word, move in moves if move and move.day >= self.began}

    @property
    def stayed(self) -> list[Word]:
        listed = (word for word in self.words if not word.by.claim.dropped)
        return [word for word in listed if word not in self.backers and word.gives(self.old)]

    @property
    def dating(self) -> list[Word]:
        """A catalog also dates a meter that is merely new, so it must know a price before it."""
        dated = (word for word in self.backers if word.effective > self.began)
        return [word for word in dated if word.by.claim.past or not word.by.first_hand]

    @property
    def first_hand(self) -> list[Word]:
        return [word for word in self.backers if word.by.first_hand]

    @property
    def first_sight(self) -> Day | None:
        """When a source first showed the new value, if one moved to it."""
        return min((word.moved for word in self.backers if word.moved > self.began), default=None)

    def change(self, day: Day) -> Change:
        movers = list(self.movers)
        independent = [word for word in movers if not word.by.info.dates_its_changes]
        evidence, words = next(
            (evidence, words)
            for evidence, words in (
                ("correction", [w for w in self.backers if w.by.info.kind == "correction"]),
                ("first-hand", [word for word in movers if word.by.first_hand]),
                ("effective-date", self.dating),
                ("two-sources", independent if independent[1:] else []),
                ("one-source", (independent or movers)[:1]),
                ("other-source", self.backers),
            )
            if words or evidence == "other-source"
        )
        change: Change = {"evidence": evidence, "sources": [w.by.source for w in words], "on": day}
        start = self.first_sight or day
        if seen := [move.after for move in self.movers.values() if "" < move.after < start]:
            change["old_price_seen"] = max(seen)
        return change


def steps_between(old: Price, new: Price, decision: Decision, spans: list[Span]) -> Iterator[Step]:
    """A headline that moves takes the other rates with it, so it is the only step."""
    was, now = headline(old), headline(new)
    if differing(was, now):
        yield Step(was, now, True, [one.word() for one in decision.heard], spans)
        return
    for when, name, rate in slots(differing(old, new)):
        part = {when: {name: rate}}
        words = [o.word((when, name)) for o in decision.agreeing if overlap(part, o.claim.price)]
        yield Step(part, {when: {name: new[when][name]}}, False, words, spans)
