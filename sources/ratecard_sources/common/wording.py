"""How price pages write an amount, a number of tokens and the days on which a price holds."""

import re
from datetime import date
from decimal import Decimal
from typing import NamedTuple

from ratecard.model.row import Day

DOLLARS = r"\$(\d{1,3}(?:,\d{3})+(?:\.\d+)?|\d+(?:\.\d+)?)"
TOKENS = r"(\d{1,3}(?:,\d{3})+|\d+[kKM])"
MODEL_ID = r"[A-Za-z0-9][\w.-]*"
NO_PRICE = ("", "-", "–", "—", "N/A")

# Not strptime's %B, which follows the locale.
_MONTHS = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
DAY = rf"({_MONTHS})[a-z]*\.? (\d\d?)(?:st|nd|rd|th)?,? (\d{{4}})"
_LIMIT = re.compile(rf"\b(through|starting) {DAY}\b", re.IGNORECASE)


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


def bare_amount(text: str) -> Decimal:
    if not (found := re.fullmatch(DOLLARS, text)):
        raise ValueError(f"unreadable price {text!r}")
    return dollars(found[1])


def token_count(spelled: str) -> int:
    return int(spelled.lower().replace(",", "").replace("k", "000").replace("m", "000000"))


def iso_day(month: str, day: str, year: str) -> Day:
    """Take the groups of `DAY`."""
    return date(int(year), _MONTHS.split("|").index(month) + 1, int(day)).isoformat()


def take_span(text: str) -> tuple[Span, str]:
    """Read `starting May 1, 2027` and `through June 30, 2027`, and give the text without them."""
    days: dict[str, Day] = {}
    for word, month, day, year in _LIMIT.findall(text.lower()):
        if word in days:
            raise ValueError(f"two {word!r} dates")
        days[word] = iso_day(month, day, year)
    return Span(days.get("starting", ""), days.get("through", "")), _LIMIT.sub("", text)
