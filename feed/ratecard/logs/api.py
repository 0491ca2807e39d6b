"""`ratecard.report`: from the names of logs to their report."""

from collections.abc import Iterable, Mapping, Sequence
from os import PathLike

import ratecard
from ratecard.errors import LogError
from ratecard.logs.biller import Biller, Defaults
from ratecard.logs.discounts import Discounts
from ratecard.logs.folders import Paths
from ratecard.logs.ledger import Ledger, Options
from ratecard.logs.logs import Opener, open_log, read_logs
from ratecard.logs.records import Charge, Entry, Record
from ratecard.logs.report import Report, own_fields
from ratecard.model.row import Day
from ratecard.model.times import Moment, read_moment
from ratecard.table import PriceTable

_SAME_COUNTS = "--what-if keeps every count, though models count tokens differently"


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
    estimate: bool = False,
    table: PriceTable | None = None,
    opener: Opener = open_log,
    may_spawn: bool = False,
) -> Report:
    """Price each call in these files or folders at its own date. docs/logs.md has the arguments.

    Raises LogError if a file cannot be read at all. Rows with no price are in `unpriced`.
    """
    table = table or ratecard.default_table()
    by = field_names([by] if isinstance(by, str) else by) or ["model"]
    agreed = Discounts(discounts, table) if discounts else None
    result = Report(table, by, has_discounts=bool(agreed), has_what_if=bool(what_if))
    swaps = {table.resolve(old): table.resolve(new) for old, new in (what_if or {}).items()}
    first, end = _day(since), _day(until)
    if first and end and end <= first:
        raise LogError(f"until is the first day after, so {end} leaves no day from {first}")
    biller = Biller(table, Defaults(model, seller, tier, region))
    ledger = Ledger(biller, Options(agreed, swaps, strict, estimate, first, end), result)
    charges: list[Charge] = []

    def take(log: str, entries: Iterable[Entry]) -> None:
        for entry in entries:
            if type(entry) is Record:
                raise LogError(f"{log} holds usage; --billed takes a vendor's cost export")
            if type(entry) is not Charge:
                result.add_other(log, entry)
            elif left_out := ledger.outside(entry.line, entry.day):
                result.add_other(log, left_out)
            else:
                charges.append(entry)

    for log, entries in read_logs(paths, log_format, own_fields(by), opener, may_spawn=may_spawn):
        take(log, ledger.add(entries))
    ledger.settle()
    for log, entries in read_logs(billed, None, (), opener) if billed else ():
        take(log, entries)
    if billed or (charges and (result.groups or result.unpriced.count)):
        result.compare_with(charges)
    else:
        result.add_as_stated(charges)
    result.note_stated_charges()
    notes = [*(agreed.unused() if agreed else ()), *([_SAME_COUNTS] if ledger.compared else ())]
    notes += (f"--what-if: no call went to {row_id}" for row_id in swaps.keys() - ledger.compared)
    result.notes.update(dict.fromkeys(notes))
    return result


def field_names(by: Sequence[str] | None) -> list[str]:
    """Each name may be several, with commas between."""
    return [name.strip() for group in by or () for name in group.split(",") if name.strip()]


def _day(at: Moment | None) -> Day:
    if at is None:
        return ""
    day, moment = read_moment(at)
    if moment and (moment.hour or moment.minute or moment.second):
        raise LogError(f"since and until are whole days in UTC, not {at}")
    return day
