"""What the report says and in which order, for text and markdown alike."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal

from ratecard.drift.escaping import command, quoted
from ratecard.drift.rate_changes import amounts_text, moves_text, of_the_pair, repriced
from ratecard.drift.report import Drift
from ratecard.model.price import Json, pair_text, rates_from_json
from ratecard.model.row import Hold

Cells = list[str]

# Few enough that the labs' price changes begin on the first screen.
_DECISIONS_IN_VIEW = 3
_LAB_CHANGES_IN_VIEW = 20
_RATES_SHOWN = 2


@dataclass
class Section:
    title: str
    headings: Cells
    rows: list[Cells]
    in_view: int = 0  # how many rows stand before the fold


@dataclass
class Outline:
    title: str
    summary: str
    in_view: list[Section]
    folded: list[Section]
    footer: str


def outline(drift: Drift, store: str | None = None) -> Outline:
    """`store` is the folder that the suggested commands name."""
    in_view, folded = [], []
    for section in (*_decisions(drift, store), *_changes(drift), _old_holds(drift, store)):
        shown, rest = section.rows[: section.in_view], section.rows[section.in_view :]
        if shown:
            count = f"{len(shown)} of {len(section.rows):,}" if rest else len(shown)
            in_view.append(replace(section, title=f"{section.title} ({count})", rows=shown))
        if rest:
            title = f"{section.title} ({len(rest):,}{' more' * bool(shown)})"
            folded.append(replace(section, title=title, rows=rest))
    footer = "Rates are USD per million tokens unless named otherwise; 3/15 is input/output."
    if drift.provenance_only:
        rows = _count(len(drift.provenance_only), "row")
        footer += f" {rows} changed in provenance only, which is not drift."
    title = f"{'Price drift' if drift.found else 'No drift'}: {drift.old_date} to {drift.new_date}"
    return Outline(title, summary(drift), in_view, folded, footer)


def summary(drift: Drift) -> str:
    """Count what happened, in words that hold no text from a source."""
    kinds = Counter((c.get("cause", c["type"]), c["resale"]) for c in drift.changes)

    def both(kind: str) -> int:
        return kinds[kind, False] + kinds[kind, True]

    counts = {
        "new hold": sum(hold["new"] for hold in drift.held),
        "new dispute": len(drift.disputes),
        "failed source": sum(source["state"] == "failed" for source in drift.sources),
        "stale source": sum(source["state"] == "stale" for source in drift.sources),
        "lab price change": kinds["seller", False],
        "host price change": kinds["seller", True],
        "correction": both("correction"),
        "announced price": both("announced"),
        "addition": both("added"),
        "retirement": both("retired"),
        "removal": both("removed"),
    }
    parts = [_count(count, noun) for noun, count in counts.items() if count]
    if both("coverage"):
        parts.append(f"{_count(both('coverage'), 'row')} with rates added or dropped")
    return ", ".join(parts if drift.changes else [*parts, "no price changed"])


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def _labs_first(items: list[Json]) -> list[Json]:
    return sorted(items, key=lambda item: "/" in item["id"])


def _decisions(drift: Drift, store: str | None) -> Iterator[Section]:
    held = [_hold_row(hold, store) for hold in _labs_first(drift.held) if hold["new"]]
    yield Section("Held for review", _HOLD_HEADINGS, held, _DECISIONS_IN_VIEW)
    disputes: list[Cells] = [
        [
            quoted(dispute["id"]),
            quoted(f"{_pair(dispute)} ({dispute['source']})"),
            quoted("; ".join(f"{d['says']} ({d['source']})" for d in dispute["dissent"])),
            command("ratecard accept", dispute["id"], store),
        ]
        for dispute in _labs_first(drift.disputes)
    ]
    headings = ["Model", "Published", "Against it", "To keep the published price"]
    yield Section("New disputes", headings, disputes, _DECISIONS_IN_VIEW)
    ailing = sorted(drift.sources, key=lambda source: source["state"] != "failed")
    failed = sum(source["state"] == "failed" for source in ailing)
    yield Section(
        "Failed or stale sources",
        ["Source", "Last read", "Why", "To settle"],
        [_source_row(source, store) for source in ailing],
        failed or 1,
    )


_HOLD_HEADINGS = ["Model", "Why", "Meanwhile", "To release"]


def _hold_row(hold: Hold, store: str | None) -> Cells:
    meanwhile = "old price" if hold["published"] else "left out"
    return [
        quoted(hold["id"]),
        quoted(f"{hold['reason']} ({hold['source']})"),
        quoted(f"{meanwhile} until {hold['releases']}") if "releases" in hold else meanwhile,
        command("ratecard accept", hold["id"], store)
        if hold["acceptable"]
        else "no usable price: add one to corrections.toml",
    ]


def _old_holds(drift: Drift, store: str | None) -> Section:
    rows = [_hold_row(hold, store) for hold in _labs_first(drift.held) if not hold["new"]]
    return Section("Still held from before", _HOLD_HEADINGS, rows)


def _source_row(source: Json, store: str | None) -> Cells:
    words = "ratecard accept" if source.get("acceptable") else "ratecard build --only"
    return [
        quoted(source["name"]),
        f"{source['checked']}, {_count(source['days'], 'day')} old"
        if source["checked"]
        else "never",
        quoted(source["error"]) if source.get("error") else source["state"],
        command(words, source["name"], store),
    ]


def _changes(drift: Drift) -> Iterator[Section]:
    def of(kind: str, *resale: bool) -> list[Json]:
        found = [c for c in drift.changes if c.get("cause", c["type"]) == kind]
        return _labs_first([c for c in found if not resale or c["resale"] in resale])

    yield _price_section("Labs' price changes", of("seller", False), _LAB_CHANGES_IN_VIEW)
    corrected = "Corrections of our data"
    yield _price_section(f"{corrected}: labs", of("correction", False), _DECISIONS_IN_VIEW)
    yield _price_section("Hosts' price changes", of("seller", True))
    yield _price_section(f"{corrected}: hosts", of("correction", True))
    yield Section(
        "Announced prices",
        ["Model", "From", "Rates", "Source"],
        [
            [quoted(c["id"]), quoted(c["from"]), _rates(c), quoted(c["source"])]
            for c in of("announced")
        ],
    )
    for title, kind in (("Added", "added"), ("Retired", "retired")):
        rows: list[Cells] = [[quoted(c["id"]), _pair(c), quoted(c["source"])] for c in of(kind)]
        yield Section(title, ["Model", "Price", "Source"], rows)
    yield Section(
        "Removed",
        ["Model", "Price", "Now an alias of"],
        [[quoted(c["id"]), _pair(c), quoted(c.get("alias_of", ""))] for c in of("removed")],
    )
    yield Section(
        "Rates added or dropped, with no price change",
        ["Model", "Rates", "Source"],
        [[quoted(c["id"]), _rates(c), quoted(c["source"])] for c in of("coverage")],
    )


def _price_section(title: str, changes: list[Json], in_view: int = 0) -> Section:
    rows: list[Cells] = []
    for change in sorted(changes, key=_weight, reverse=True):
        pair = {move["rate"]: amounts_text(move) for move in change["moves"] if of_the_pair(move)}
        others = [move for move in change["moves"] if not of_the_pair(move)]
        # Other rates mostly follow input and output, and are spelled out where they moved alone.
        followed = others and _weight(change)[0]
        other = f"{len(others):,} changed" if followed else quoted(moves_text(others, _RATES_SHOWN))
        rows.append(
            [
                quoted(change["id"]),
                pair.get("input", "same"),
                pair.get("output", "same"),
                quoted(change["source"]),
                other,
            ]
        )
    return Section(title, ["Model", "Input", "Output", "Source", "Other rates"], rows, in_view)


def _weight(change: Json) -> tuple[bool, Decimal]:
    """Input and output outrank other rates, and a larger move a smaller one."""
    moves = [move for move in change["moves"] if repriced(move)]
    pair = [move for move in moves if of_the_pair(move)]
    return bool(pair), max(abs(Decimal(move["percent"] or "Infinity")) for move in pair or moves)


def _pair(holder: Json) -> str:
    return pair_text(rates_from_json(holder["rates"]))


def _rates(change: Json) -> str:
    return quoted(moves_text(change["moves"], _RATES_SHOWN))
