"""Printing a log's report."""

import csv
import io
from collections import Counter
from collections.abc import Iterator
from decimal import Decimal

import typer

from ratecard.billing.quote import EXACT
from ratecard.cli.console import err, out
from ratecard.cli.tables import amount_format, print_notes, print_table
from ratecard.logs.billed import Compared
from ratecard.logs.report import Report
from ratecard.logs.totals import Totals
from ratecard.model.money import plain
from ratecard.text import inert, printable
from ratecard.wording.prices import counted

_COUNTS = ("calls", "input", "of it cached", "cache writes", "output")
_AMOUNTS = {
    "list_total": "list USD",
    "total": "USD",
    "what_if_total": "what if",
    "stated_total": "log states",
}
_SKIPPED = {
    "repeated": "repeat a call",
    "no call": "hold no call",
    "free": "are free",
    "total": "add up other lines",
    "outside the dates": "are outside the dates",
}


def print_csv(report: Report) -> None:
    text, columns = io.StringIO(), list(report.overall.to_json())
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow([*map(inert, report.by), *columns])
    for group, totals in report.sorted_groups():
        names = (inert(printable(name or "")) for name in group)
        writer.writerow([*names, *map(totals.to_json().get, columns)])
    typer.echo(text.getvalue().encode(), nl=False)
    for line in (*_summary(report), *(f"note: {note}" for note in report.notes)):
        err.print(printable(line))


def print_report(report: Report) -> None:
    overall = report.overall
    shown = {name: title for name, title in _AMOUNTS.items() if getattr(overall, name) is not None}
    if "list_total" in shown:
        shown["total"] = "net USD"
    usd = amount_format(getattr(one, name) for one in report.groups.values() for name in shown)

    def cells(totals: Totals) -> list[str]:
        counts = (value for value in vars(totals).values() if type(value) is int)
        return [*(f"{count:,}" for count in counts), *(usd(getattr(totals, n)) for n in shown)]

    rows = [
        [*("(none)" if name is None else name for name in group), *cells(totals)]
        for group, totals in report.sorted_groups()
    ]
    rows.append(["total", *[""] * (len(report.by) - 1), *cells(overall)])
    headings = (*report.by, *_COUNTS, *shown.values())
    print_table(headings, rows, right=range(len(report.by), len(headings)))
    for what, saved in (("Caching", overall.saved_by_caching), ("Batch", overall.saved_by_batch)):
        if saved:
            out.print(f"{what} {'saved' if saved > 0 else 'lost'} ${plain(saved.copy_abs())}")
    if differing := [line for line in report.comparison or () if line.difference]:
        out.print("\nWhere the bill and the computed cost part:")
        _print_differences(differing)
    for line in _summary(report):
        out.print(printable(line))
    print_notes(report.notes)


def _print_differences(lines: list[Compared]) -> None:
    usd = amount_format(amount for line in lines for amount in (line.computed, line.billed))
    rows = [
        [line.day or "(none)", line.item, *map(usd, (line.computed, line.billed, line.difference))]
        for line in lines
    ]
    print_table(("day", "model or tool", "computed", "billed", "difference"), rows, range(2, 5))


def _summary(report: Report) -> Iterator[str]:
    total = f"${plain(report.total)}"
    if (after := report.overall.what_if_total) is not None:
        yield f"What if: ${plain(after)}, {_more(EXACT.subtract(after, report.total))} {total}"
    if count := report.what_if_left_out:
        yield f"  Calls in it that keep their cost, as the other model has no price: {count:,}"
    if count := report.incomplete_rows:
        known = f"${plain(report.incomplete_total)}"
        yield f"Incomplete calls: {count:,}. Their known part, {known}, counts only with --estimate"
    if report.billed is not None and report.difference is not None:
        yield f"Billed ${plain(report.billed)}, {_more(report.difference)} the computed {total}"
    formats = Counter(report.formats.values()).items()
    yield "Read " + ", ".join(f"{counted(count, 'file')} as {name}" for name, count in formats)
    yield f"Priced with the feed of {report.feed_date}, snapshot {report.snapshot}"
    counts = report.skipped
    if skipped := [f"{counts[why]:,} {text}" for why, text in _SKIPPED.items() if counts[why]]:
        yield f"Lines with nothing to bill: {', '.join(skipped)}"


def _more(difference: Decimal) -> str:
    if not difference:
        return "the same as"
    return f"${plain(difference.copy_abs())} {'more' if difference > 0 else 'less'} than"
