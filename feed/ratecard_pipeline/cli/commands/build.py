"""`ratecard build`: the main job."""

import re
from pathlib import Path
from typing import Annotated

import typer

from ratecard_pipeline.cli import options

app = typer.Typer()


@app.command()
def build(
    store: options.Store = options.DEFAULT_STORE,
    out: Annotated[
        Path, typer.Option(metavar="DIR", file_okay=False, help="The publishable folder.")
    ] = Path("public"),
    url: Annotated[
        str | None,
        typer.Option("--url", metavar="URL", help="Where that folder will be served."),
    ] = None,
    offline: Annotated[
        bool, typer.Option("--offline", help="Fetch nothing; use the store's log.")
    ] = False,
    publish: Annotated[
        bool, typer.Option(" /--no-publish", help="Update the store, and make no folder.")
    ] = True,
    captures: options.Captures = None,
    only: options.Only = None,
    without: options.Without = None,
    source_url: options.SourceUrl = None,
    region: options.Region = None,
    record: options.Record = None,
    keep_captures: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR", file_okay=False, help="Keep each capture that adds to the log."
        ),
    ] = None,
    captures_url: Annotated[
        str | None, typer.Option(metavar="URL", help="Where those captures will be served.")
    ] = None,
    keep_unlicensed: Annotated[
        bool, typer.Option("--keep-unlicensed", help="Keep those that state no licence too.")
    ] = False,
    keep_snapshots: Annotated[
        int | None,
        typer.Option(metavar="N", min=1, help="Delete all but the folder's newest N snapshots."),
    ] = None,
    strict: Annotated[
        bool, typer.Option("--strict", help="If a source fails, write nothing and exit 1.")
    ] = False,
    allow_loss: Annotated[
        bool, typer.Option("--allow-loss", help="Pass the gates on canaries and on lost rows.")
    ] = False,
    deadline: options.Deadline = options.DEFAULT_DEADLINE,
    max_mb: options.MaxMb = options.DEFAULT_MAX_MB,
    verbose: options.Verbose = False,
) -> None:
    """Fetch, reconcile, gate, and write the store and the publishable folder."""
    from ratecard.cli import console
    from ratecard_pipeline import run
    from ratecard_pipeline.cli import source_options
    from ratecard_pipeline.cli.build_errors import reported
    from ratecard_pipeline.cli.build_report import print_next_steps, print_report

    if captures_url and not keep_captures:
        raise typer.BadParameter("--captures-url goes with --keep-captures")
    prices_url = url and _address(url, "--url").removesuffix("/prices.json") + "/prices.json"
    kept_at = _address(captures_url, "--captures-url") if captures_url else ""
    sources = {} if offline and not captures else source_options.chosen_sources(only, without)
    urls = source_options.by_source(source_url, "--source-url")
    unlicensed = [] if keep_unlicensed else source_options.source_names(["unlicensed"])
    with reported():
        answers = source_options.answers_of(
            sources, captures, source_url, region, deadline, max_mb, record
        )
        private = [n for n in urls if source_options.repeats_a_secret(answers.get(n), urls[n])]
        kept = answers.keys() - {*unlicensed, *private}
        outcome, report = run.build(
            answers,
            store,
            out if publish else None,
            url=prices_url,
            without=source_options.source_names(without),
            strict=strict,
            allow_loss=allow_loss,
            keeping=run.Keeping(keep_captures, kept_at, kept) if keep_captures else None,
            private=private,
            keep_snapshots=keep_snapshots,
        )
    print_report(outcome, report, store, verbose=verbose)
    if strict and report.errors:
        console.fail(f"--strict: {', '.join(report.errors)} failed; nothing was written")
    if publish:
        print_next_steps(store, out)
    else:
        console.out.print(f"\nWrote the store {store}")


def _address(url: str, option: str) -> str:
    """It is published, so it may hold no user, password or query."""
    if not (re.fullmatch(r"https?://[\w.:-]+(/[^\s?#@]*)?", url) and url.isprintable()):
        example = "https://example.org/ratecard/"
        raise typer.BadParameter(f"expected an address such as {example}", param_hint=option)
    return url.rstrip("/")
