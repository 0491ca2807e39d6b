"""Reading one prefix's calls, in order of time, for why they missed and what would do better."""

from collections import Counter
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import pairwise
from typing import NamedTuple

from ratecard.billing.quote import EXACT, Quote, exact_sum
from ratecard.cache.terms import CacheTerms, Lifetime

LOW_REUSE = "low reuse"
EXPIRY = "expiry between calls"
CHANGING = "the prompt changes often"
TOO_SHORT = "the prefix is too short"


class Use(NamedTuple):
    """One call's use of the cache."""

    time: float | None
    prompt: int
    read: int
    written: int
    quote: Quote

    @property
    def is_hit(self) -> bool:
        """A call that wrote more than it read had lost most of its prefix."""
        return self.read > 0 and self.read >= self.written


class Timeline:
    def __init__(self, uses: Sequence[Use], terms: CacheTerms, lifetime: Lifetime) -> None:
        self._uses = uses
        self._terms = terms
        self._lifetime = lifetime
        timed = sorted((use for use in uses if use.time is not None), key=lambda use: use.time or 0)
        self._gaps = [((b.time or 0) - (a.time or 0), b) for a, b in pairwise(timed)]
        self.span = (timed[0].time or 0, timed[-1].time or 0) if timed else None

    def _misses(self) -> Counter[str]:
        """Count the misses after the first call, by what would explain each."""
        alive = self._lifetime.seconds
        if alive is None:
            return Counter()
        longest = max(lifetime.seconds or 0 for lifetime in self._terms.lifetimes)
        return Counter(
            CHANGING if gap <= alive else EXPIRY if gap <= longest else LOW_REUSE
            for gap, use in self._gaps
            if not use.is_hit
        )

    def cause(self) -> tuple[str, str] | None:
        """Give the likeliest cause of the misses, and the evidence."""
        calls, lifetime = len(self._uses), self._lifetime.name
        if not (misses := self._misses()):
            if all(use.is_hit for _, use in self._gaps) and len(self._gaps) == calls - 1:
                return LOW_REUSE, f"only {calls:,} call{'s' * (calls > 1)} used this prefix"
            return None
        cause, count = misses.most_common(1)[0]
        when = {
            CHANGING: f"within {lifetime} of the call before",
            EXPIRY: f"after a gap of over {lifetime}",
            LOW_REUSE: "after a gap that no lifetime on offer spans",
        }
        return cause, f"{count:,} of {calls:,} calls missed {when[cause]}"

    def other_lifetimes(self) -> Iterator[tuple[Decimal, Lifetime]]:
        """Give how much more each other lifetime would have saved on the same calls."""
        alive = self._lifetime.seconds
        if alive is None or len(self._gaps) != len(self._uses) - 1:
            return
        soon = [use.is_hit for gap, use in self._gaps if gap <= alive]
        # If the prefix changes even between close calls, a longer lifetime turns no miss to a hit.
        is_steady = 2 * sum(soon) >= len(soon)
        for other in self._terms.lifetimes:
            if other.seconds and other.write_rate not in (self._lifetime.write_rate, "input"):
                yield self._gain(other, alive, other.seconds, is_steady), other

    def _gain(self, other: Lifetime, alive: int, would_live: int, is_steady: bool) -> Decimal:
        change: Counter[tuple[Quote, str]] = Counter()
        for use in self._uses:
            change[use.quote, self._lifetime.write_rate] += use.written
            change[use.quote, other.write_rate] -= use.written
        for gap, use in self._gaps:
            kept = 0  # tokens that would be read and not written, or the reverse
            if alive < gap <= would_live and is_steady and not use.is_hit:
                kept = use.written
            elif would_live < gap:
                kept = -use.read
            change[use.quote, other.write_rate] += kept
            change[use.quote, "cache_read"] -= kept
        return exact_sum(quote.total({name: count}) for (quote, name), count in change.items())


def is_worth_a_change(gain: Decimal, saved: Decimal) -> bool:
    """The other lifetime must beat no cache, and the present one by a twentieth."""
    return EXACT.add(saved, gain) > 0 and EXACT.multiply(gain, 20) > saved.copy_abs()
