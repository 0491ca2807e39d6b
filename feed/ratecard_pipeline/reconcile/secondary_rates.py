"""Complete a row's price, rate by rate, from the sources that agree on its headline."""

from collections import defaultdict
from dataclasses import dataclass, field
from decimal import Decimal

from ratecard.model.money import plain
from ratecard.model.price import BASE, Price, When
from ratecard_pipeline.compare import Slot, headline, slots
from ratecard_pipeline.reconcile.vote import Verdict, vote
from ratecard_pipeline.reconcile.word import SourcedClaim


@dataclass(slots=True)
class Filled:
    price: Price
    # Who gives each rate. Empty where one source gives them all.
    givers: dict[Slot, list[SourcedClaim]] = field(default_factory=dict)
    # The rates on which a source differs, and whether it has been overtaken on them.
    differing: dict[tuple[str, bool], Price] = field(default_factory=dict)
    disputed: set[str] = field(default_factory=set)  # sources that stayed while one moved


def fill(agreeing: list[SourcedClaim], published: Price, held: Price | None = None) -> Filled:
    """Vote on each rate. Those in `held` keep that amount, whoever wins."""
    if len(agreeing) == 1 and not held:
        return Filled(agreeing[0].claim.price)
    held = held or {}
    filled = Filled({BASE: {}})
    main = headline(agreeing[0].claim.price)
    outvoted: set[tuple[SourcedClaim, str]] = set()
    for (when, name), stating in _stated(agreeing).items():
        # A source that is wrong on a base rate has no say on its regional multiples and tiers.
        if outvoted and name not in held.get(when, ()):
            stating = [one for one in stating if (one, name) not in outvoted]
        if not stating:
            continue
        rate = stating[0].claim.price[when][name]
        if name in held.get(when, ()) or any(o.claim.price[when][name] != rate for o in stating):
            verdict = _verdict((when, name), stating, published, held, main)
            stating = [word.by for word in verdict.winners]
            rate = held.get(when, {}).get(name) or _exact(stating, when, name)
            for word in (*verdict.dissenting, *verdict.outdated):
                own = filled.differing.setdefault((word.by.source, word in verdict.outdated), {})
                own.setdefault(when, {})[name] = word.value[when][name]
                if when == BASE and not any(one.info.kind == "correction" for one in stating):
                    outvoted.add((word.by, name))
            if verdict.contested:
                filled.disputed.update(word.by.source for word in verdict.dissenting)
        filled.price.setdefault(when, {})[name] = rate
        filled.givers[when, name] = stating
    for when, name, rate in slots(held):
        filled.price.setdefault(when, {})[name] = rate
    return filled


def _exact(givers: list[SourcedClaim], when: When, name: str) -> Decimal:
    """Of aggregators' amounts that agree, the shortest: 3, and not a converted 2.99999."""
    alike = [one for one in givers if one.info.kind == givers[0].info.kind]
    return min((one.claim.price[when][name] for one in alike), key=lambda rate: len(plain(rate)))


def _verdict(
    slot: Slot, stating: list[SourcedClaim], published: Price, held: Price, main: Price
) -> Verdict:
    when, name = slot
    words = [one.word(slot) for one in stating]
    # The headline was decided before, and a held rate by its gate.
    if fixed := next((price for price in (held, main) if name in price.get(when, ())), None):
        winners = [word for word in words if word.gives(fixed)]
        return Verdict("", winners, [word for word in words if word not in winners], [])
    verdict = vote(words, [], published)
    assert verdict  # only a delisted word can leave no winner
    return verdict


def withdrawn_thresholds(one: SourcedClaim) -> set[int]:
    """Long-context thresholds that a source says, with a date, no longer apply."""
    if not one.claim.past:
        return set()
    before = {when.above_tokens for when in one.claim.past[-1].price}
    return before - {when.above_tokens for when in one.claim.price}


def _stated(agreeing: list[SourcedClaim]) -> dict[Slot, list[SourcedClaim]]:
    """List who states each rate, base rates first. Each scheme of conditions has one source."""
    withdrawn = {tokens for one in agreeing for tokens in withdrawn_thresholds(one)}
    schemes: list[set[object]] = [set(), set(), set()]
    for one in sorted(agreeing, key=lambda one: one.info.kind == "aggregator"):
        is_dated_later = any(
            o.claim.past and (o.claim.effective or "") > one.checked for o in agreeing
        )
        dropped = withdrawn if not one.first_hand or is_dated_later else set()
        own = [_schemes(when) for when in one.claim.price if when.above_tokens not in dropped]
        for place, known in enumerate(schemes):
            schemes[place] = known or {parts[place] for parts in own if parts[place]}
    stated: dict[Slot, list[SourcedClaim]] = defaultdict(list)
    for one in agreeing:
        for name in one.claim.price[BASE]:
            stated[BASE, name].append(one)
    for one in agreeing:
        for when, rates in one.claim.price.items():
            parts = zip(_schemes(when), schemes, strict=True)
            if when != BASE and all(not part or part in known for part, known in parts):
                for name in rates:
                    stated[when, name].append(one)
    return stated


def _schemes(when: When) -> tuple[object, ...]:
    return when.above_tokens, when.windows, tuple(name for name, _ in when.options)
