"""`ratecard.report`: from the names of logs to their report."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from os import PathLike

import ratecard
from ratecard.errors import LogError
from ratecard.logs.discounts import Discounts
from ratecard.logs.logs import Logs, Opener, Paths, open_log
from ratecard.logs.records import Charge, Entry, Record
from ratecard.logs.report import Report
from ratecard.logs.tallies import BUILT_IN, OUTSIDE, Tallies
from ratecard.logs.terms import Contract, Defaults
from ratecard.model.row import Day
from ratecard.model.times import Moment, read_moment
from ratecard.table import PriceTable


def report(
    paths: Paths,
    *,
    by: str | Sequence[str] = "model",
    since: Moment | None = None,
    until: Moment | None = None,
    billed: Paths | None = None,
    discounts: str | PathLike[str] | None = None,
    what_if: Mapping[str, str] | None = None,
    log_format: str | None = None,
    model: str | None = None,
    seller: str | None = None,
    tier: str | None = None,
    region: str | None = None,
    strict: bool = False,
    table: PriceTable | None = None,
    opener: Opener = open_log,
) -> Report:
    """Price each call in these files or folders at its own date. docs/logs.md has the arguments.

    Raises LogError if a file cannot be read at all. Rows with no price are in `unpriced`.
    """
    table = table or ratecard.default_table()
    by = field_names([by] if isinstance(by, str) else by) or ["model"]
    agreed = Discounts(discounts, table) if discounts else None
    result = Report(table, by, has_discounts=bool(agreed), has_what_if=bool(what_if))
    contract, is_wanted = Contract(table, agreed, what_if or {}), _between(since, until)
    tallies = Tallies(
        table,
        contract,
        by,
        Defaults(model, seller, tier, region),
        strict,
        is_wanted,
        result.add_tally,
    )
    charges: list[Charge] = []

    def take(log: str, entries: Iterator[Entry]) -> None:
        for entry in entries:
            if type(entry) is Charge and is_wanted(entry.day):
                charges.append(entry)
            elif type(entry) is Record:
                raise LogError(
                    f"{log} holds usage; --billed takes OpenAI's or Anthropic's cost export"
                )
            else:
                result.add_other(log, OUTSIDE if type(entry) is Charge else entry)

    logs = Logs(paths, log_format, [name for name in by if name not in BUILT_IN], opener)
    logs.read(lambda log, entries: take(log, tallies.add(entries)))
    tallies.settle()
    result.formats = logs.formats
    if billed:
        bills = Logs(billed, None, (), opener)
        bills.read(take)
        result.formats |= bills.formats
    if billed or (charges and (result.groups or result.unpriced.count)):
        result.compare_with(charges)
    else:
        result.add_as_stated(charges)
    result.note_stated_charges()
    unused = (
        f"--what-if: no call went to {row_id}"
        for row_id in contract.what_if.keys() - contract.compared
    )
    result.notes.update(dict.fromkeys((*(agreed.unused() if agreed else ()), *unused)))
    return result


def field_names(by: Sequence[str] | None) -> list[str]:
    """Each name may be several, with commas between."""
    return [name.strip() for group in by or () for name in group.split(",") if name.strip()]


def _between(since: Moment | None, until: Moment | None) -> Callable[[Day | None], bool]:
    first, end = (None if at is None else _day(at) for at in (since, until))
    if first and end and end <= first:
        raise LogError(f"until is the first day after, so {end} leaves no day from {first}")
    if not (first or end):
        return lambda _: True
    return lambda day: day is not None and (first or "") <= day < (end or "9999")


def _day(at: Moment) -> Day:
    day, moment = read_moment(at)
    if moment and (moment.hour or moment.minute or moment.second):
        raise LogError(f"since and until are whole days in UTC, not {at}")
    return day
