"""One row's price on one day, tier and region. The prompt's size and the hour pick the quote."""

from collections.abc import Iterator
from datetime import datetime

from ratecard.billing.derive import Deriver, Moved, Rate
from ratecard.billing.quote import Provenance, Quote
from ratecard.billing.rules import Rules
from ratecard.billing.tiers import STANDARD
from ratecard.errors import UnknownRate, UnknownTier
from ratecard.model.note import Note
from ratecard.model.price import Price, When, Window
from ratecard.model.row import Row

Windows = tuple[Window, ...]
_SAME_TIER = {"fast": "priority", "priority": "fast"}
_LONG_ELSEWHERE = Note(
    "long_context_unpriced",
    "so long a prompt may cost more: a long-context price is listed only for another tier or "
    "region, or by the model's lab",
)
_PEAK = Note("peak_assumed", "peak rates are used; give the time of the call for off-peak ones")


class Offer:
    def __init__(
        self,
        provenance: Provenance,
        row: Row,
        price: Price,
        tier: str,
        region: str,
        rules: Rules,
        remarks: tuple[Note, ...],
        assumptions: tuple[Note, ...],
        unsettled: dict[str, UnknownRate] | None = None,
        moved: Moved = frozenset(),
    ) -> None:
        self._provenance = provenance
        self._remarks = remarks
        self._assumptions = assumptions
        self._rules, self._unsettled = rules, unsettled or {}
        self._multiples: dict[When, Rate] = {}
        self._tier = self._choose_tier(price, tier)
        self._region = ""
        narrowed = self._narrow(price, region, row.get("base_region", ""))
        self._deriver = Deriver(narrowed, rules, row.get("kind", ""), self._multiples, moved)
        self._quotes: dict[tuple[int, Windows | None], Quote] = {}
        self._any_threshold = min((w.above_tokens for w in price if w.above_tokens), default=0)
        labs = provenance.status != "registered" and rules.value("threshold", "long_context")
        if labs and not self._any_threshold:
            self._any_threshold = int(labs[0])
        self._thresholds = sorted({when.above_tokens for when in narrowed}, reverse=True)
        self._windows = sorted({when.windows for when in narrowed if when.windows})
        self.timed = bool(self._windows)
        # Up to this prompt size every call gets `usual`, unless the hour matters.
        self.usual_up_to = -1 if self.timed else self._any_threshold or 1 << 62
        self.usual = self.quote(0, None)

    def _choose_tier(self, price: Price, tier: str) -> str:
        if tier == STANDARD:
            return ""
        listed = {when.tier for when in price if when.tier}
        if tier in listed:
            return tier
        if _SAME_TIER.get(tier) in listed and self._rules.holds("fast_is_priority"):
            return _SAME_TIER[tier]
        if rule := self._rules.value("tier", tier):
            self._multiples[When(tier=tier)] = Rate(rule[0], (rule[1],))
            return tier
        if self._unsettled:
            raise next(iter(self._unsettled.values()))
        raise UnknownTier(
            f"{self._provenance.row_id} has no price on the tier {tier!r:.40}. "
            f"It has {', '.join([STANDARD, *sorted(listed)])}"
        )

    def _narrow(self, price: Price, region: str, base_region: str) -> Price:
        """Keep this tier's variants, with the regions that stand for `region` merged into it."""
        price = {when: rates for when, rates in price.items() if when.tier in ("", self._tier)}
        narrowed = {when: rates for when, rates in price.items() if not when.region}
        for when in price:
            if base_region and when.region == base_region:
                narrowed.setdefault(when._replace(region=""), price[when])
        if region in ("", "global"):
            if base_region:
                text = f"no global price is known; this is the price in {base_region}"
                self._remarks += (Note("regional_base", text),)
            return narrowed
        from ratecard.identity.regions import is_region, widening

        listed = {when.region for when in price if when.region}
        if region not in listed and not is_region(region):
            known = ", ".join(["global", *sorted(listed)])
            raise UnknownRate(
                f"unknown region {region!r:.40}. {self._provenance.row_id} is priced in {known}"
            )
        chain = widening(region)
        # A geography with no price of its own costs what its cloud regions do, if they agree.
        inside = sorted(name for name in listed - set(chain) if region in widening(name)[1:])
        if len({price.get(When(name), {}).get("input") for name in inside}) == 1:
            chain += inside
        standing = [
            name for name in chain if When(name) in price or When(name, self._tier) in price
        ]
        if standing:
            self._region = standing[0]
            nearest = price.get(When(standing[0]), {}).get("input")
            for name in reversed(standing):
                if price.get(When(name), {}).get("input") == nearest:
                    for when in (when for when in price if when.region == name):
                        merged = when._replace(region=self._region)
                        narrowed[merged] = {**narrowed.get(merged, {}), **price[when]}
        elif not (base_region and region in widening(base_region)):
            self._apply_region_rule(chain, base_region)
        return narrowed

    def _apply_region_rule(self, chain: list[str], base_region: str) -> None:
        rules = (self._rules.value("region", name) for name in chain if not base_region)
        if rule := next(filter(None, rules), None):
            self._region = chain[0]
            self._multiples[When(chain[0])] = Rate(rule[0], (rule[1],))
        else:
            used = f"price in {base_region}" if base_region else "base price"
            text = f"no price is listed for region {chain[0]}; the {used} is used"
            self._assumptions += (Note("region_unpriced", text),)

    def has_threshold_under(self, prompt_tokens: int) -> bool:
        return 0 < self._any_threshold < prompt_tokens

    def quote(self, prompt_tokens: int, moment: datetime | None) -> Quote:
        above = 0
        if self._any_threshold and prompt_tokens > self._any_threshold:
            # -1: only the lab, or some other tier or region, says what so long a prompt costs.
            above = next(size for size in self._thresholds if size < prompt_tokens)
            above = above or (-1 if len(self._thresholds) == 1 else 0)
        windows = None
        if self.timed and moment:
            windows = next((found for found in self._windows if _covers(found, moment)), ())
        key = (above, windows)
        return self._quotes.get(key) or self._quotes.setdefault(key, self._make_quote(*key))

    def every_quote(self) -> Iterator[tuple[int, int | None, Windows, Quote]]:
        """Give each quote, after the prompt sizes (above, up to) and the hours that it is for."""
        sizes = sorted({0, self._any_threshold, *self._thresholds})
        for above, up_to in zip(sizes, [*sizes[1:], None], strict=True):
            quote = self.quote(above + 1, None)
            yield above, up_to, (), quote
            for windows in self._windows:
                yield above, up_to, windows, self._make_quote(quote.above_tokens, windows)

    def _make_quote(self, above: int, windows: Windows | None) -> Quote:
        assumptions = self._assumptions
        if above < 0:
            assumptions += (_LONG_ELSEWHERE,)
        if self.timed and windows is None:
            assumptions += (_PEAK,)
        when = When(self._region, self._tier, max(above, 0), windows or ())
        return Quote(
            self._provenance, when, self._deriver, self._remarks, assumptions, self._unsettled
        )


def _covers(windows: Windows, moment: datetime) -> bool:
    clock = f"{moment.hour:02}:{moment.minute:02}"
    for window in windows:
        if moment.isoweekday() in window.days:
            for span in window.hours:
                start, end = span.split("-")
                if (start <= clock < end) if start < end else not (end <= clock < start):
                    return True
    return False
