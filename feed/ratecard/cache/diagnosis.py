"""Reading one prefix's calls, in order of time, for why they missed and what would do better."""

from collections import Counter
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import pairwise
from operator import itemgetter
from typing import NamedTuple

from ratecard.billing.quote import Quote, exact_sum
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
        self.lifetime = lifetime
        timed = sorted(((use.time, use) for use in uses if use.time is not None), key=itemgetter(0))
        self._gaps = [(time - before, use) for (before, _), (time, use) in pairwise(timed)]
        self.span = (timed[0][0], timed[-1][0]) if timed else None

    def cause(self) -> tuple[str, str] | None:
        """Give the likeliest cause of the misses, and the evidence."""
        calls, lifetime, alive = len(self._uses), self.lifetime.name, self.lifetime.seconds
        longest = max(one.seconds or 0 for one in self._terms.lifetimes)
        misses = Counter(  # after the first call, by what would explain each
            CHANGING if gap <= alive else EXPIRY if gap <= longest else LOW_REUSE
            for gap, use in self._gaps
            if alive is not None and not use.is_hit
        )
        if not misses:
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
        alive = self.lifetime.seconds
        if alive is None or len(self._gaps) != len(self._uses) - 1:
            return
        soon = [use.is_hit for gap, use in self._gaps if gap <= alive]
        # If the prefix changes even between close calls, a longer lifetime turns no miss to a hit.
        is_steady = 2 * sum(soon) >= len(soon)
        for other in self._terms.lifetimes:
            if other.seconds and other.write_rate not in (self.lifetime.write_rate, "input"):
                yield self._gain(other, alive, other.seconds, is_steady), other

    def _gain(self, other: Lifetime, alive: int, would_live: int, is_steady: bool) -> Decimal:
        change: Counter[tuple[Quote, str]] = Counter()
        for use in self._uses:
            change[use.quote, self.lifetime.write_rate] += use.written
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
