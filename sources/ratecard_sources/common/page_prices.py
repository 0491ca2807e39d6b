"""Gathers what a price page says, cell by cell, into one observation for each model."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from decimal import Decimal
from typing import NamedTuple

from ratecard.model.money import THOUSANDTH, scaled
from ratecard.model.observation import (
    Dated,
    Finding,
    ModelKind,
    Observation,
    Problem,
    Remark,
    Skipped,
    SourceError,
)
from ratecard.model.price import BASE, Price, When
from ratecard.model.row import Day
from ratecard.text import without_secrets
from ratecard_sources.common.kinds import kind_by_name
from ratecard_sources.common.units import unit_kind
from ratecard_sources.common.wording import ALWAYS, Span, dollars

_AUDIO_MODEL = re.compile(r"audio|realtime|transcribe|whisper|\b(tts|live)\b")
_MAX_TEXT = 120


class Why:
    """The reasons for which a row is skipped."""

    TOOL_PRICE = "tool price"
    FINE_TUNING = "fine-tuning price"
    NOT_PER_TOKEN = "not priced per token"
    NO_LIST_PRICE = "no list price"


class Statement(NamedTuple):
    when: When
    rate: str
    amount: Decimal
    span: Span = ALWAYS


def fee(rate: str, dollars_a_thousand: str, span: Span = ALWAYS) -> Statement:
    return Statement(BASE, rate, scaled(dollars(dollars_a_thousand), THOUSANDTH), span)


class PagePrices:
    """One page's statements. A rate that the page gives two values is reported and left out."""

    def __init__(self, seller: str, *, by_title: bool = False) -> None:
        """With `by_title`, the page names models in prose and not by their API ids."""
        self._seller, self._by_title = seller, by_title
        self._statements: dict[str, list[Statement]] = defaultdict(list)
        self._base_keys: dict[str, str] = {}
        self._discounted: set[str] = set()
        self._row = ""
        self.written: dict[str, dict[tuple[str, str], None]] = defaultdict(dict)  # row and place
        self.others: list[Finding] = []
        self._unread: list[tuple[str, Problem]] = []  # each with its model
        self._asides: list[Skipped | Remark] = []

    def add(
        self, name: str, key: str, statements: Iterable[Statement], *, discounted: bool = False
    ) -> None:
        if stated := list(statements):
            self._discounted.update([name] if discounted else [])
            self._statements[name] += stated
            self.written[name][self._row, key] = None
            if any(each.when == BASE for each in stated):
                self._base_keys.setdefault(name, _short(key))

    def add_to_chat_models(
        self, fees: Sequence[Statement], leave_out: re.Pattern[str] | None = None
    ) -> None:
        """State fees, which the page gives once, of each chat model that it has priced so far."""
        for name, stated in self._statements.items():
            priced = any(each.when == BASE and each.rate == "output" for each in stated)
            if priced and _kind(name) == "chat" and not (leave_out and leave_out.fullmatch(name)):
                stated += fees

    def skip(self, key: str, reason: str) -> None:
        self._asides.append(Skipped(_short(key), reason))

    def remark(self, key: str, reason: str) -> None:
        self._asides.append(Remark(_short(key), _short(reason)))

    @contextmanager
    def reading(self, key: str, name: str = "", written: str = "") -> Iterator[None]:
        """Report a ValueError as a Remark if the model is priced after all, else as a Problem.

        `written` is the row that is being read, as the page has it.
        """
        self._row = written or self._row
        try:
            yield
        except ValueError as error:
            self._unread.append((name, Problem(_short(key), _short(str(error)))))

    def findings(self, day: Day) -> list[Finding]:
        found: list[Finding] = []
        for name, rows in self.written.items():
            keys = [_short(key) for _, key in rows]
            with self.reading(keys[0], name):
                found += self._model(name, keys, day)
        kinds = {each.name: each.kind for each in found if isinstance(each, Observation)}
        if "chat" not in kinds.values():
            causes = [f" ({each.key}: {each.reason})" for _, each in self._unread[:1]]
            raise SourceError(f"no readable text-model prices on the page{''.join(causes)}")
        found += (Remark(*one) if name in kinds else one for name, one in self._unread)
        return [*found, *dict.fromkeys(self._asides), *self.others]

    def _model(self, name: str, keys: list[str], day: Day) -> list[Finding]:
        statements = self._statements[name]
        price, conflicts = _price_on(day, statements)
        by_unit = unit_kind(price)
        kind = by_unit or _kind(name)
        if BASE not in price and not conflicts and not by_unit:
            return [Skipped(keys[0], Why.NO_LIST_PRICE)]
        if not by_unit and (missing := _missing(price, kind)):
            raise ValueError(conflicts[0] if conflicts else f"no readable {missing} price")
        starts = sorted({each.span.first for each in statements if each.span.first > day})
        later = (Dated(start, _price_on(start, statements)[0]) for start in starts)
        scheduled = tuple(each for each in later if not _missing(each.price, kind))
        key = self._base_keys.get(name, keys[0])
        found = Observation(self._seller, name, key, price, kind, scheduled=scheduled)
        found.by_title, found.discounted = self._by_title, name in self._discounted
        # An amount of zero is refused when it is read, unless the page says "free".
        found.rows, found.free = len(set(keys)), not any(each.amount for each in statements)
        return [found, *(Remark(key, conflict) for conflict in conflicts)]


def _kind(name: str) -> ModelKind:
    return "audio" if _AUDIO_MODEL.search(name) else kind_by_name(name)


def _price_on(day: Day, statements: list[Statement]) -> tuple[Price, list[str]]:
    stated: dict[tuple[When, str], set[Decimal]] = defaultdict(set)
    for each in statements:
        if each.span.holds(day):
            stated[each.when, each.rate].add(each.amount)
    price: Price = {}
    conflicts = []
    for (when, rate), amounts in stated.items():
        if len(amounts) == 1:
            price.setdefault(when, {})[rate] = amounts.pop()
        else:
            values = " and ".join(map(str, sorted(amounts)))
            conflicts.append(f"the page gives {values} for {rate} ({when})")
    return price, conflicts


def _missing(price: Price, kind: ModelKind) -> str:
    rates = price.get(BASE, {})
    if kind == "chat":
        return " or ".join(rate for rate in ("input", "output") if rate not in rates)
    return "" if rates else "standard"


def _short(text: str) -> str:
    text = without_secrets(text)
    return text if len(text) <= _MAX_TEXT else f"{text[: _MAX_TEXT - 3]}..."
