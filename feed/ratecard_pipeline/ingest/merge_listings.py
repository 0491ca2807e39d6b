"""Merge one source's spellings, regions and tiers of a model into one claim per row."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from msgspec import Raw

from ratecard.identity import Name, identify, lab_of, row_id
from ratecard.identity.sellers import traits_of
from ratecard.model.compare import PAIR
from ratecard.model.observation import Dated, Observation, Problem
from ratecard.model.price import BASE, Price, When
from ratecard.model.rates import UNIT_RATES
from ratecard.model.row import Day
from ratecard.text import without_secrets
from ratecard.wording.prices import short_price
from ratecard_pipeline.compare import differing, headline
from ratecard_pipeline.log import UNSCOPED, USUAL_REGIONS, Claim, encoded

_BATCH_ID = ":batch"  # OpenRouter's way to list a tier, which its copies repeat
_PREMIUM_TIERS = ("priority", "fast", "ultrafast")
_MAIN_RATES = frozenset((*PAIR, *UNIT_RATES))
# Snapshots of one model have differed in these. A differing cache rate is mostly an oversight.
_SNAPSHOT_RATES = _MAIN_RATES | {"input_audio", "output_audio", "output_image"}


class _Listing(NamedTuple):
    name: Name
    observation: Observation

    @property
    def region(self) -> str:
        return self.observation.region or self.name.region

    @property
    def slot(self) -> tuple[str, str]:
        return "" if self.region == "global" else self.region, self.observation.tier

    @property
    def preference(self) -> tuple[bool, bool, int, bool]:
        """Sorts first what is not `-latest`, marked global, the main listing, exactly named."""
        exact = self.observation.name.rpartition("/")[2] == self.name.spelling.rpartition("/")[2]
        return self.name.latest, not self.region, self.observation.rank, not exact


def merge_listings(
    observations: Iterable[Observation], day: Day
) -> tuple[dict[str, Claim], list[Problem]]:
    """Give the claims by row id, and the listings that contradict an equal and were left out."""
    models: dict[tuple[str, str], list[_Listing]] = defaultdict(list)
    for observation in observations:
        if observation.name.endswith(_BATCH_ID):
            plain_name = observation.name.removesuffix(_BATCH_ID)
            observation = replace(observation, name=plain_name, tier="batch")
        name = identify(observation.seller, observation.name)
        models[observation.seller, name.model].append(_Listing(name, observation))
    claims: dict[str, Claim] = {}
    problems: list[Problem] = []
    for (seller, model), listings in models.items():
        if len(listings) > 1:
            listings = _unambiguous(listings, problems)
        for row_model, members in _rows(model, listings):
            if claim := _claim(seller, row_model, members, day):
                claims[row_id(seller, row_model)] = claim
    return claims, problems


def _unambiguous(listings: list[_Listing], problems: list[Problem]) -> list[_Listing]:
    """Sort the listings, best first, leaving out the best of a spelling if they disagree."""
    rivals: dict[tuple[object, ...], list[_Listing]] = defaultdict(list)
    for listing in sorted(listings, key=lambda one: (one.preference, one.observation.key)):
        rivals[listing.name.spelling, listing.slot].append(listing)
    kept = []
    for best, *others in rivals.values():
        equals = [other for other in others if other.preference == best.preference]
        if not any(_differ(best, other) for other in equals):
            kept += [best, *others]
            continue
        for _, found in (best, *others):
            price = short_price(found.price)
            reason = f"ambiguous: {price}, and another price under the same name"
            problems.append(Problem(found.key, reason))
    return sorted(kept, key=lambda one: (one.preference, one.observation.key))


def _differ(one: _Listing, other: _Listing, names: frozenset[str] = _MAIN_RATES) -> bool:
    """Compare token prices under the first condition that they share, and units under all."""
    ours, theirs = one.observation.price, other.observation.price
    shared = [when for when in sorted(ours) if "input" in ours[when].keys() & theirs.get(when, ())]
    compared = {shared[0]: ours[shared[0]]} if shared else ours
    return any(not names.isdisjoint(rates) for rates in differing(compared, theirs).values())


def _rows(model: str, listings: list[_Listing]) -> Iterator[tuple[str, list[_Listing]]]:
    """A date or an upstream host stays in the id only where it carries another price."""
    if len(listings) < 2:
        yield from ((model, [listing]) for listing in listings)
        return
    best: dict[str, dict[tuple[str, str], _Listing]] = defaultdict(dict)
    main_rank = min(listing.observation.rank for listing in listings)
    for listing in listings:
        # A side listing under the plain name, such as Bedrock's mantle one, splits nothing off.
        on_the_side = listing.name.spelling == model and listing.observation.rank > main_rank
        if not (listing.name.latest or on_the_side):
            best[listing.name.spelling].setdefault(listing.slot, listing)

    def conflict(one: str, other: str) -> bool:
        shared = min(best[one].keys() & best[other].keys(), default=None)
        names = _MAIN_RATES if "/" in one + other else _SNAPSHOT_RATES
        return shared is not None and _differ(best[one][shared], best[other][shared], names)

    # The plain name sets the price to match or, without it, the newest snapshot.
    anchor = model if model in best else max((s for s in best if "/" not in s), default=None)
    if anchor:
        apart = {spelling for spelling in best if conflict(spelling, anchor)}
    else:
        apart = set(best) if any(conflict(one, other) for one in best for other in best) else set()
    rows: dict[str, list[_Listing]] = defaultdict(list)
    for listing in listings:
        rows[listing.name.spelling if listing.name.spelling in apart else model].append(listing)
    yield from rows.items()


def _claim(seller: str, model: str, listings: list[_Listing], day: Day) -> Claim | None:
    if len(listings) > 1:
        listings = sorted(listings, key=lambda one: (one.slot[1], _region_order(one.slot[0])))
    lead = listings[0]
    price, base_region = _with_base(_merged(listings))
    if not _is_whole(price):
        return None
    if seller == "bedrock" and not base_region and lead.region != "global":
        base_region = UNSCOPED
    aliases = set()
    for name, found in listings:
        aliases.add(name.spelling)
        aliases.update(identify(seller, alias).spelling for alias in found.aliases)
        if seller == lab_of(model):
            aliases.add(found.name.lower())
    found = lead.observation
    return Claim(
        seller,
        tuple([listing.observation.key for listing in listings]),
        encoded(_in_sellers_terms(price, seller, model)),
        found.kind,
        found.as_of if found.as_of and found.as_of.day <= day else None,
        _periods(found.past, seller, model),
        _periods(found.scheduled, seller, model),
        tuple(sorted(aliases - {model})),
        base_region,
        found.by_title,
        found.discounted,
        found.reason,
        without_secrets(found.reason_url),
        found.cites,
    )


def _is_whole(price: Price) -> bool:
    """A tier's rates, or a fee, make no row by themselves."""
    return "input" in price[BASE] or any(
        name in UNIT_RATES for rates in headline(price).values() for name in rates
    )


def _periods(
    periods: tuple[Dated, ...], seller: str, model: str
) -> tuple[tuple[Day | None, Raw], ...]:
    if not periods:
        return ()
    based = [(day, _in_sellers_terms(_with_base(p)[0], seller, model)) for day, p in periods]
    return tuple((day, encoded(price)) for day, price in based if _is_whole(price))


def _in_sellers_terms(price: Price, seller: str, model: str) -> Price:
    if traits_of(seller).get("threshold_is_long"):
        price = {
            when._replace(above_tokens=max(when.above_tokens - 1, 0)): rates
            for when, rates in price.items()
        }
    if len(price) == 1:
        return price
    if lab_of(model) == "openai":
        price = _fast_as_priority(price)
    return {when: rates for when, rates in price.items() if not _is_placeholder(when, price)}


def _is_placeholder(when: When, price: Price) -> bool:
    """Aggregators give a premium tier the standard price where they do not know its own."""
    paid = when.tier in _PREMIUM_TIERS and price[when].get("input")
    return bool(paid) and paid == price.get(when._replace(tier=""), {}).get("input")


def _merged(listings: list[_Listing]) -> Price:
    """Put each listing under its region and tier. Later ones only add to what they agree with."""
    if len(listings) == 1 and listings[0].slot == ("", ""):
        return listings[0].observation.price
    price: Price = {}
    leads: dict[tuple[str, str], _Listing] = {}
    for listing in listings:
        region, tier = listing.slot
        lead = leads.setdefault((region, tier), listing)
        if lead is listing or not _differ(lead, listing):
            for when, rates in listing.observation.price.items():
                placed = When(when.region or region, when.tier or tier, *when[2:])
                price[placed] = rates | price.get(placed, {})
    return price


def _region_order(region: str) -> tuple[int, str]:
    order = ("", *USUAL_REGIONS)
    return order.index(region) if region in order else len(order), region


def _with_base(price: Price) -> tuple[Price, str]:
    """Let a region's rates stand in for global ones. If options decide all, the base is empty."""
    if BASE in price:
        return price, ""
    regions = [w.region for w in price if not (w.tier or w.above_tokens or w.windows)]
    region = min(regions, key=_region_order, default="")
    copied = {w._replace(region=""): rates for w, rates in price.items() if w.region == region}
    return {BASE: {}} | price | copied, region


def _fast_as_priority(price: Price) -> Price:
    """OpenAI renamed its priority tier to fast; sources use either word, or both."""
    merged = {when: rates for when, rates in price.items() if when.tier != "fast"}
    for when, rates in price.items():
        if when.tier == "fast":
            same = when._replace(tier="priority")
            merged[same] = rates | merged.get(same, {})
    return merged
