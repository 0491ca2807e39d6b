"""`ratecard list`: search the feed."""

from collections import Counter
from enum import StrEnum
from fnmatch import fnmatchcase
from typing import Annotated

import typer

from ratecard.billing.explain import confirmations, status_text
from ratecard.cli.console import err, out, print_json
from ratecard.cli.feed_option import FeedOption, JsonOption, open_table
from ratecard.cli.tables import print_table
from ratecard.model.price import Json
from ratecard.model.row import Header, Row

app = typer.Typer()

BIG_SELLERS = (
    "anthropic",
    "openai",
    "google",
    "vertex",
    "bedrock",
    "azure",
    "openrouter",
    "vercel",
)


class Status(StrEnum):
    confirmed = "confirmed"
    corroborated = "corroborated"
    single = "single"
    disputed = "disputed"
    held = "held"
    retired = "retired"


_LIVE = [status.value for status in Status if status is not Status.retired]


@app.command("list")
def list_rows(
    words: Annotated[
        list[str] | None, typer.Argument(help="Words or globs that an id or alias must all match.")
    ] = None,
    seller: Annotated[list[str] | None, typer.Option(help="Only this seller's rows.")] = None,
    status: Annotated[list[Status] | None, typer.Option(help="Only rows of this status.")] = None,
    labs: Annotated[bool, typer.Option("--labs", help="Only the labs' own prices.")] = False,
    summary: Annotated[
        bool, typer.Option("--summary", help="Show each big seller's share of rows by status.")
    ] = False,
    feed: FeedOption = None,
    as_json: JsonOption = False,
) -> None:
    """List prices, the labs' own first. Exits 1 if nothing matches."""
    from ratecard.identity import seller_name

    sellers = [seller_name(name) for name in seller or ()]
    with open_table(feed) as table:
        rows = {
            row_id: row
            for row_id, row in sorted(table.rows.items(), key=lambda i: ("/" in i[0], i[0]))
            if (not sellers or row["seller"] in sellers)
            and (not status or row["status"] in status)
            and not (labs and row.get("resale"))
            and all(_matches(word.lower(), row_id, row) for word in words or ())
        }
    if summary:
        _print_summary(rows, sellers or list(BIG_SELLERS), as_json)
    elif as_json:
        print_json([_listed(row_id, row, table.header) for row_id, row in rows.items()])
    elif rows:
        lines = (
            (
                row_id,
                *(row["rates"].get(name, "-") for name in ("input", "output", "cache_read")),
                status_text(row, table.header),
                row["source"],
                row.get("as_of") or "-",
            )
            for row_id, row in rows.items()
        )
        headings = ("id", "input", "output", "cache read", "status", "source", "as of")
        print_table(headings, lines, right=range(1, 4))
        err.print(f"{len(rows):,} of {len(table.rows):,} rows, in USD per million tokens")
    if not rows:
        err.print("No row matches.")
        raise typer.Exit(1)


def _matches(word: str, row_id: str, row: Row) -> bool:
    names = (row_id, *row.get("aliases", ()))
    if "*" in word or "?" in word:
        return any(fnmatchcase(name.lower(), word) for name in names)
    return any(word in name.lower() for name in names)


def _listed(row_id: str, row: Row, header: Header) -> Json:
    confirmed = row["status"] == "confirmed"
    read = {"confirmed_on": dict(confirmations(row, header))} if confirmed else {}
    return {"id": row_id, **row, **read}


def _print_summary(rows: dict[str, Row], sellers: list[str], as_json: bool) -> None:
    counts: dict[str, Counter[str]] = {name: Counter() for name in (*sellers, "all sellers")}
    for row in rows.values():
        if row["status"] in _LIVE:
            for name in {row["seller"], "all sellers"} & counts.keys():
                counts[name][row["status"]] += 1
    live = {name: count for name, count in counts.items() if count}
    if as_json:
        return print_json(
            [{"seller": n, "live": c.total(), **{s: c[s] for s in _LIVE}} for n, c in live.items()]
        )
    lines = (
        (name, f"{count.total():,}", *(f"{count[s] / count.total():.1%}" for s in _LIVE))
        for name, count in live.items()
    )
    print_table(("seller", "live rows", *_LIVE), lines, right=range(1, 7))
    return out.print("`ratecard list --status confirmed` shows the day each was confirmed.")
