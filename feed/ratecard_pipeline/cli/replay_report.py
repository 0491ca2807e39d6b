"""What `ratecard explain --replay` adds: what each source said when, and what was published."""

from collections.abc import Iterator
from pathlib import Path

from ratecard.cli.console import print_section
from ratecard.model.price import Price
from ratecard.model.row import Day
from ratecard.text import printable
from ratecard.wording.prices import listed, price_text, short_price
from ratecard_pipeline.cli.build_errors import reported
from ratecard_pipeline.cli.options import DEFAULT_STORE
from ratecard_pipeline.compare import differing, same_headline, slots
from ratecard_pipeline.log import UNIT, decoded
from ratecard_pipeline.reconcile.standing import Standing
from ratecard_pipeline.run import replayed

_RATES_SHOWN = 3


def print_replay(row_id: str, store: Path | None) -> None:
    with reported(""):
        rows = replayed(store or DEFAULT_STORE).replay.rows
    for row in filter(None, (rows.get(row_id), rows.get(UNIT + row_id))):
        events = sorted(_events(row), key=lambda event: event[:2])
        print_section(f"The replay of {row.key}", [printable(f"{d}  {t}") for d, _, t in events])


def _events(row: Standing) -> Iterator[tuple[Day, int, str]]:
    for name, track in row.tracks.items():
        before: Price = {}
        for said in track.said:
            if moved := _moved(before, said.price):
                dated = f", dated {said.claim.effective}" if said.claim.effective else ""
                yield said.day, 0, f"{name} says {moved}{dated}"
            before = said.price
        if track.dropped:
            yield track.dropped, 0, f"{name} no longer lists it"
    for day, hold in row.holds:
        until = f"a repeat from {hold['releases']}" if "releases" in hold else "a person"
        yield day, 2, f"-> held for {until}: {hold['reason']}"
    for one in row.decisions:
        what, why = short_price(decoded(one.price)), f": {one.reason}" if one.reason else ""
        yield one.read_on, 3, f"a person {one.answer}s {what} on {one.day}{why}"
    before = {}
    for day, price, _, moves in row.published:
        if moved := _moved(before, price):
            names = listed(sorted({o.source.name for m in moves for o in m.offers}))
            rule = f" (rule: {moves[0].rule})" if moves else ""
            order = 4 if any(one.read_on == day for one in row.decisions) else 1
            yield day, order, f"-> published {moved}, from {names or 'an earlier store'}{rule}"
        before = price
    if row.retired_on:
        yield row.retired_on, 4, "-> retired"


def _moved(old: Price, new: Price) -> str:
    if not same_headline(old, new):
        return short_price(new)
    rates = differing(new, old)
    count = len(list(slots(rates)))
    return price_text(rates) if count <= _RATES_SHOWN else f"{count} other rates anew"
