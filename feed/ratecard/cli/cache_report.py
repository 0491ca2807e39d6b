"""Cache plans and audits, as text."""

from collections.abc import Sequence
from decimal import Decimal

from ratecard.billing.quote import exact_sum
from ratecard.cache import Option, Plan
from ratecard.cache.audit import Audit, Finding
from ratecard.cli.console import out
from ratecard.cli.tables import amount_format, print_notes, print_table
from ratecard.model.money import plain
from ratecard.text import printable

_UNITS = {"cache_storage_per_mtok_hour": "token-hours stored", "request_per_call": "requests"}


def print_plans(plans: Sequence[Plan]) -> None:
    for place, plan in enumerate(plans):
        if place:
            out.print()
        _print_plan(plan)
    if len(plans) > 1:
        out.print()
        _print_side_by_side(plans)


def _print_plan(plan: Plan) -> None:
    price = plan.provenance
    heading = f"{price.row_id}: {price.source}, {price.status}, in the feed of {price.feed_date}"
    out.print(printable(heading), style="bold")
    priced = [option for option in plan.options if option.total is not None]
    usd = amount_format(option.total for option in priced)
    baseline = priced[0].total

    def share(amount: Decimal | None) -> str:
        return f"{amount / baseline:.1%}" if baseline and amount is not None else "-"

    print_table(
        ("option", "USD", "of plain", "saving", "writes", "reads per write", "break-even"),
        ([o.name, usd(o.total), share(o.total), share(o.saving), *_reuse(o)] for o in priced),
        right=range(1, 7),
    )
    for option in plan.options:
        if option.problem:
            out.print(f"{option.name}: {option.problem}")
        elif not plan.has_margin(option):
            out.print(f"{option.name}: under the margin of {plain(plan.min_reads)} reads per write")
    out.print("\nAddends, with rates per million tokens:")
    for option in priced:
        addends = (
            f"{plain(amount)} ({count:,} {_UNITS.get(name, name)} at {plain(rate)})"
            for name, count, rate, amount in option.lines
        )
        out.print(f"  {option.name}: {' + '.join(addends)}")
    best, in_batch = plan.best(), plan.best(batch=True)
    waiting = ""
    if best and in_batch and (in_batch.total or 0) < (best.total or 0):
        waiting = f"; if the answers can wait, {in_batch.name}"
    out.print(f"\nCheapest: {best and best.name}{waiting}")
    print_notes(plan.notes)


def _reuse(option: Option) -> list[str]:
    if not option.writes:
        return ["", "", ""]
    even = "-" if option.break_even is None else f"{option.reads_needed} ({option.break_even:.2f})"
    return [f"{option.writes:,}", f"{Decimal(option.reads) / option.writes:,.2f}", even]


def _print_side_by_side(plans: Sequence[Plan]) -> None:
    picks = [(plan.options[0], plan.best(), plan.best(batch=True)) for plan in plans]
    usd = amount_format(option.total for options in picks for option in options if option)
    rows = (
        [
            plan.provenance.row_id,
            *(usd(option.total if option else None) for option in options),
            "; ".join(option.name for option in options[1:] if option),
        ]
        for plan, options in zip(plans, picks, strict=True)
    )
    print_table(
        ("model", "no cache", "best at once", "best in batch", "by way of"), rows, range(1, 4)
    )


def print_audit(audit: Audit, findings: Sequence[Finding]) -> None:
    usd = amount_format(amount for found in findings for amount in (found.cost, found.saved))
    rows = (
        [
            *_names(found),
            f"{found.calls:,}",
            f"{found.hit_rate:.0%}",
            "-" if found.reads_per_write is None else f"{found.reads_per_write:,.2f}",
            usd(found.cost),
            usd(found.saved),
            found.verdict,
        ]
        for found in findings
    )
    headings = (*audit.by, "model", "calls", "hits", "reads per write", "USD", "saved", "verdict")
    print_table(headings, rows, right=range(len(audit.by) + 1, len(headings) - 1))
    saved = exact_sum(found.saved for found in findings)
    out.print(f"Caching {'lost' if saved < 0 else 'saved'} ${plain(saved.copy_abs())} in all\n")
    for found in findings:
        parts = [": ".join(filter(None, (found.cause, found.evidence)))]
        if found.would_save is not None:
            change = f"{found.better_lifetime} instead of {found.lifetime}"
            parts.append(f"{change} would have saved ${plain(found.would_save)}")
        if advice := "; ".join(filter(None, parts)):
            out.print(printable(f"{', '.join(_names(found))}: {advice}"))
    print_notes(audit.notes)


def _names(found: Finding) -> list[str]:
    return [*("(none)" if name is None else name for name in found.version), found.model]
