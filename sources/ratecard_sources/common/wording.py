"""How price pages write an amount, a number of tokens and the days on which a price holds."""

import re
from datetime import date
from decimal import Decimal
from typing import NamedTuple

from ratecard.model.row import Day

DOLLARS = r"\$(\d{1,3}(?:,\d{3})+(?:\.\d+)?|\d+(?:\.\d+)?)"
TOKENS = r"(\d{1,3}(?:,\d{3})+|\d+[kKM])"

# Not strptime's %B, which follows the locale.
_MONTHS = (
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
)
_LIMIT = re.compile(
    rf"\b(through|starting) ({'|'.join(_MONTHS)}) (\d\d?), (\d{{4}})\b", re.IGNORECASE
)


class Span(NamedTuple):
    """The first and the last day of a price. An empty one is open."""

    first: Day = ""
    last: Day = ""

    def holds(self, day: Day) -> bool:
        return self.first <= day <= (self.last or day)


ALWAYS = Span()


def dollars(digits: str) -> Decimal:
    amount = Decimal(digits.replace(",", ""))
    if amount <= 0:
        raise ValueError(f"${digits} is not a price")
    return amount


def token_count(spelled: str) -> int:
    return int(spelled.lower().replace(",", "").replace("k", "000").replace("m", "000000"))


def take_span(text: str) -> tuple[Span, str]:
    """Read `starting May 1, 2027` and `through June 30, 2027`, and give the text without them."""
    days: dict[str, Day] = {}
    for word, month, day, year in _LIMIT.findall(text.lower()):
        if word in days:
            raise ValueError(f"two {word!r} dates")
        days[word] = date(int(year), _MONTHS.index(month) + 1, int(day)).isoformat()
    return Span(days.get("starting", ""), days.get("through", "")), _LIMIT.sub("", text)
