"""Counting each call once, however many lines and files repeat it."""

import marshal
from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime
from itertools import groupby
from typing import Any

from ratecard.logs.records import REPEATED, Charge, Covered, Entry, Problem, Record, field_of
from ratecard.usage.counts import plain_usage

# A call's lines mostly follow one another, so only the latest calls are kept unpacked.
_RECENT = 2000

Held = Record | Charge | Problem


class Once:
    """Holds back each entry that has an id, since a later line may have its final counts."""

    def __init__(self, wanted: Sequence[str]) -> None:
        self._wanted = wanted  # the fields to keep
        self._recent: dict[str, tuple[str, Held]] = {}
        self._packed: dict[str, bytes | tuple[str, Held]] = {}
        self._covered: set[str] = set()
        self._contexts: dict[bytes, int] = {}
        self._by_number: list[tuple[Any, ...]] = []

    def without_held(self, log: str, entries: Iterable[Entry]) -> Iterator[Entry]:
        for entry in entries:
            if type(entry) is Record:
                if entry[9] is None:
                    yield entry
                elif self._hold(entry[9], log, entry):
                    yield REPEATED
            elif type(entry) is Covered:
                self._covered.add(entry.call_id)
            elif not (isinstance(entry, Charge | Problem) and entry.call_id):
                yield entry
            elif self._hold(entry.call_id, log, entry):
                yield REPEATED

    def _hold(self, call_id: str, log: str, entry: Held) -> bool:
        """Keep the larger of this entry and an earlier one, and tell whether there was one."""
        call_id = str(call_id)
        earlier = self._recent.get(call_id)
        if not earlier and call_id in self._packed:
            earlier = self._unpack(self._packed[call_id])
        if not earlier or _size(entry) > _size(earlier[1]):
            if len(self._recent) >= _RECENT:
                self._pack_recent()
            self._recent[call_id] = (log, entry)
        return earlier is not None

    def _pack_recent(self) -> None:
        self._packed.update((call_id, self._pack(*held)) for call_id, held in self._recent.items())
        self._recent.clear()

    def _pack(self, log: str, entry: Held) -> bytes | tuple[str, Held]:
        if isinstance(entry, Problem):
            return log, entry
        fields = {name: field_of(entry.fields, name) for name in self._wanted}
        if isinstance(entry, Record) and entry.counts == plain_usage(*(short := entry.counts[:7])):
            line, model, _, day, moment, seller, tier, region, _, _, size = entry
            context = (log, model, day, seller, tier, region, fields, size)
            try:
                # Version 2 spells equal values alike.
                number = self._contexts.setdefault(marshal.dumps(context, 2), len(self._contexts))
                self._by_number += [context] * (number == len(self._by_number))
                return marshal.dumps((line, number, short, moment.timestamp() if moment else None))
            except ValueError:  # It has a note or an amount, which marshal cannot write.
                pass
        return log, entry._replace(fields=fields)

    def _unpack(self, packed: bytes | tuple[str, Held]) -> tuple[str, Held]:
        if not isinstance(packed, bytes):
            return packed
        line, number, counts, seconds = marshal.loads(packed)
        log, model, day, seller, tier, region, fields, size = self._by_number[number]
        moment = seconds and datetime.fromtimestamp(seconds, UTC)
        return log, Record(
            line, model, plain_usage(*counts), day, moment, seller, tier, region, fields, None, size
        )

    def held(self) -> Iterator[tuple[str, Iterator[Entry]]]:
        """Give the entries that stand, by log, once every log has been read."""
        self._packed.update(self._recent)
        for log, run in groupby(self._standing(), lambda held: held[0]):
            yield log, (entry for _, entry in run)

    def _standing(self) -> Iterator[tuple[str, Entry]]:
        covered = self._covered
        for call_id, packed in self._packed.items():
            log, entry = self._unpack(packed)
            is_sum = covered and (call_id in covered or call_id.partition("|")[0] in covered)
            yield log, REPEATED if is_sum else entry


def _size(entry: Held) -> Any:
    if isinstance(entry, Record):
        return entry.counts[0] + entry.counts[1] + entry.counts[3]
    return abs(entry.amount) if isinstance(entry, Charge) else -1
