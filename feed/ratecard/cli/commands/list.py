"""`ratecard list`: search the feed."""

from collections import Counter
from collections.abc import Iterable, Sequence
from enum import StrEnum
from typing import Annotated, Any

import typer

from ratecard.cli.console import err, fail, out, print_json
from ratecard.cli.feed_option import FeedOption, JsonOption, open_table
from ratecard.cli.list_filters import ListedRow, Order, token_count
from ratecard.cli.tables import print_table
from ratecard.model.facts import Facts
from ratecard.model.price import Json
from ratecard.model.row import Header
from ratecard.model.times import days_after, today
from ratecard.wording.evidence import confirmations, status_text
from ratecard.wording.prices import brief_price, counted

app = typer.Typer()


class Status(StrEnum):
    confirmed = "confirmed"
    corroborated = "corroborated"
    single = "single"
    disputed = "disputed"
    held = "held"
    retired = "retired"


_LISTED = [status.value for status in Status if status is not Status.retired]


def _tokens(text: str) -> Any:
    return typer.Option(metavar="TOKENS", parser=token_count, help=text)


def _names(text: str) -> Any:
    return typer.Option(metavar="NAME", help=f"{text}. Repeat it, or use commas.")


@app.command("list")
def list_rows(
    words: Annotated[
        list[str] | None, typer.Argument(help="Words or globs that an id or alias must all match.")
    ] = None,
    seller: Annotated[list[str] | None, typer.Option(help="Only this seller's rows.")] = None,
    status: Annotated[list[Status] | None, typer.Option(help="Only rows of this status.")] = None,
    labs: Annotated[bool, typer.Option("--labs", help="Only the labs' own prices.")] = False,
    established: Annotated[
        bool, typer.Option("--established", help="Only the labs and the well-known hosts.")
    ] = False,
    live: Annotated[
        bool, typer.Option("--live", help="Leave out shut-down models and retired rows.")
    ] = False,
    paid: Annotated[bool, typer.Option("--paid", help="Leave out rows listed as free.")] = False,
    units: Annotated[
        bool, typer.Option("--units", help="Only prices by the image, second, page and so on.")
    ] = False,
    supports: Annotated[list[str] | None, _names("A capability, such as tools")] = None,
    takes: Annotated[list[str] | None, _names("A kind of input, such as image")] = None,
    gives: Annotated[list[str] | None, _names("A kind of output, such as audio")] = None,
    min_context: Annotated[int | None, _tokens("The least context window, such as 200k.")] = None,
    min_output: Annotated[int | None, _tokens("The least maximum output.")] = None,
    shutdown_within: Annotated[
        int | None,
        typer.Option(metavar="DAYS", min=0, max=36_500, help="Only models that end this soon."),
    ] = None,
    sort: Annotated[Order, typer.Option(help="`price` is input plus output.")] = Order.id,
    limit: Annotated[int | None, typer.Option(min=1, help="Show only the first rows.")] = None,
    summary: Annotated[
        bool, typer.Option("--summary", help="Show each big seller's share of rows by status.")
    ] = False,
    feed: FeedOption = None,
    as_json: JsonOption = False,
) -> None:
    """List prices, the labs' own first. Exits 1 if nothing matches.

    The cheapest live model with tools and 200k of context:
    ratecard list --live --paid --supports tools --min-context 200k --sort price --limit 1
    """
    from ratecard.identity.sellers import MAJOR_SELLERS, is_established, seller_name

    day, sellers = today(), [seller_name(name) for name in seller or ()]
    ends_by = None if shutdown_within is None else days_after(day, shutdown_within)
    needs = {
        "capabilities": _split(supports),
        "input_modalities": _split(takes),
        "output_modalities": _split(gives),
    }

    def passes(one: ListedRow) -> bool:
        return (
            (not sellers or one.row["seller"] in sellers)
            and (not status or one.row["status"] in status)
            and not (labs and one.row.get("resale"))
            and (not established or is_established(one.row))
            and (not live or one.is_live(day))
            and not (paid and one.is_free)
            and all(one.has_all(fact, names) for fact, names in needs.items())
            and (one.context or 0) >= (min_context or 0)
            and one.facts.get("max_output_tokens", 0) >= (min_output or 0)
            and (not ends_by or day < one.facts.get("shutdown_on", "") <= ends_by)
            and all(one.matches(word.lower()) for word in words or ())
        )

    with open_table(feed) as table:
        facts: Json = dict(table.fact_rows.items())
        rows = (*table.rows.items(), *table.unit_rows.items())
    # Refuse a filter that no row could pass, or that would wrongly pass them all.
    if not facts and any((*needs.values(), min_context, min_output, ends_by)):
        fail("this feed has no facts to filter by; facts.json belongs beside it", 2)
    if not facts and live:
        err.print("warning: this feed has no shutdown dates", style="yellow")
    _check_names(needs, facts)
    everything = [ListedRow(name, row, facts.get(name, {})) for name, row in rows]
    found = sorted(filter(passes, everything), key=sort.key)
    per_token = [] if units else [one for one in found if one.per_token]
    per_unit = [one for one in found if not one.per_token]
    matching = len(per_token) + len(per_unit)
    if summary:
        _print_summary(per_token or per_unit, sellers or MAJOR_SELLERS, as_json)
    elif as_json:
        # Programs count on `rates.input` in a list of token prices, so the two are never mixed.
        print_json([_as_json(one, table.header) for one in (per_token or per_unit)[:limit]])
        if per_token and per_unit:
            err.print(f"--units gives {counted(len(per_unit), 'more row')}, priced by other units")
    elif matching:
        shown = per_token[:limit], per_unit[: limit and max(0, limit - len(per_token))]
        _print_rows(shown[0], ("input", "output", "cache read"), table.header)
        _print_rows(shown[1], ("price",), table.header)
        unit = "USD per million tokens" if shown[0] else "USD"
        err.print(f"{matching:,} of {len(everything):,} rows match; prices are in {unit}")
    if not matching:
        err.print("No row matches.")
        raise typer.Exit(1)


def _split(options: Iterable[str] | None) -> list[str]:
    names = (name for option in options or () for name in option.split(","))
    return [name.strip().lower().replace("-", "_") for name in names]


def _check_names(needs: dict[str, list[str]], facts: Json) -> None:
    for fact, asked in needs.items():
        known = {name for row in facts.values() for name in row.get(fact, ())}
        if unknown := sorted(set(asked) - known):
            choices = ", ".join(sorted(known)) or "none"
            fail(f"no model's {fact} name {unknown[0]!r}; the feed knows {choices}", 2)


def _print_rows(rows: list[ListedRow], price_headings: Sequence[str], header: Header) -> None:
    if not rows:
        return
    day = today()

    def line(one: ListedRow) -> Sequence[str]:
        row, ends = one.row, one.facts.get("shutdown_on")
        rates = [row["rates"].get(name, "-") for name in ("input", "output", "cache_read")]
        return (
            one.id,
            *(rates if one.per_token else [brief_price(row)]),
            status_text(row, header),
            row["source"],
            row.get("as_of") or "-",
            f"{one.context:,}" if one.context else "",
            f"{'shut down' if one.has_ended(day) else 'ends'} {ends}" if ends else "",
        )

    headings = ("id", *price_headings, "status", "source", "as of", "context", "shutdown")
    print_table(headings, map(line, rows), right=(1, 2, 3, 7) if rows[0].per_token else (5,))


def _as_json(one: ListedRow, header: Header) -> Json:
    confirmed = one.row["status"] == "confirmed"
    return {
        "id": one.id,
        **one.row,
        **({"confirmed_on": dict(confirmations(one.row, header))} if confirmed else {}),
        **({"facts": Facts.from_row(one.id, one.facts).to_json()} if one.facts else {}),
        "shut_down": one.has_ended(today()),
    }


def _print_summary(rows: list[ListedRow], sellers: Sequence[str], as_json: bool) -> None:
    counts: dict[str, Counter[str]] = {name: Counter() for name in (*sellers, "all sellers")}
    for _, row, _ in rows:
        if row["status"] != "retired":
            for name in {row["seller"], "all sellers"} & counts.keys():
                counts[name][row["status"]] += 1
    live = {name: count for name, count in counts.items() if count}
    if as_json:
        shares = {name: {s: count[s] for s in _LISTED} for name, count in live.items()}
        return print_json([{"seller": n, "live": live[n].total(), **shares[n]} for n in live])
    lines = (
        (name, f"{count.total():,}", *(f"{count[s] / count.total():.1%}" for s in _LISTED))
        for name, count in live.items()
    )
    print_table(("seller", "live rows", *_LISTED), lines, right=range(1, 7))
    return out.print("`ratecard list --status confirmed` shows the day each was confirmed.")
