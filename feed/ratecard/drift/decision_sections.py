"""The report's tables of what needs a person, each row with the command that settles it."""

from collections.abc import Iterator

from ratecard.drift.escaping import command, quoted
from ratecard.drift.records import AilingSource, HeldRow
from ratecard.drift.report import Drift
from ratecard.drift.section import FEW, Cells, Section, labs_first
from ratecard.wording.evidence import proposal_text
from ratecard.wording.prices import brief_price, counted, whole_price

_ACCEPT = "ratecard accept"
_HOLD_HEADINGS = ["Model", "Why", "Meanwhile", "To release", "Proposed price"]
# Room for a price with every tier in a dozen regions.
_LONGEST_PRICE = 4000


def decision_sections(drift: Drift, store: str | None) -> Iterator[Section]:
    yield Section(
        "Sources held for review",
        ["Source", "Why", "Since", "To release"],
        [
            [
                quoted(hold["name"]),
                quoted(hold["reason"], 400),
                quoted(hold["since"]),
                command(_ACCEPT, hold["name"], store),
            ]
            for hold in sorted(drift.source_holds, key=lambda hold: not hold["new"])
        ],
        sum(hold["new"] for hold in drift.source_holds),
    )
    held = [_hold_row(hold, store) for hold in _holds(drift) if hold["new"]]
    yield Section("Held for review", _HOLD_HEADINGS, held, FEW)
    yield Section(
        "New disputes",
        ["Model", "Published, and the one to use", "Against it", "To keep the published price"],
        [
            [
                quoted(dispute["id"]),
                quoted(f"{brief_price(dispute)} ({dispute['source']})"),
                quoted("; ".join(f"{d['says']} ({d['source']})" for d in dispute["dissent"])),
                command(_ACCEPT, dispute["id"], store),
            ]
            for dispute in labs_first(drift.tokens["disputes"] + drift.units["disputes"])
        ],
        FEW,
    )
    yield Section(
        "Published on the word of a price page alone",
        ["Model", "Page", "Once you have checked it", "Rates"],
        [
            [
                quoted(row["id"]),
                quoted(row["source"]),
                command(_ACCEPT, row["id"], store),
                quoted(whole_price(row), _LONGEST_PRICE),
            ]
            for row in labs_first(drift.tokens["page_only"] + drift.units["page_only"])
        ],
        FEW,
    )
    ailing = sorted(drift.sources, key=lambda source: source["state"] != "failed")
    yield Section(
        "Failed or stale sources",
        ["Source", "Last read", "Why", "To settle"],
        [_source_row(source, store) for source in ailing],
        sum(source["state"] == "failed" for source in ailing) or 1,
    )


def older_holds(drift: Drift, store: str | None) -> Section:
    rows = [_hold_row(hold, store) for hold in _holds(drift) if not hold["new"]]
    return Section("Still held from before", _HOLD_HEADINGS, rows)


def _holds(drift: Drift) -> list[HeldRow]:
    return labs_first(drift.tokens["held"] + drift.units["held"])


def _hold_row(hold: HeldRow, store: str | None) -> Cells:
    meanwhile = "old price" if hold["published"] else "left out"
    return [
        quoted(hold["id"]),
        quoted(f"{hold['reason']} ({hold['source']})"),
        quoted(f"{meanwhile} until {hold['releases']}") if "releases" in hold else meanwhile,
        command(_ACCEPT, hold["id"], store)
        if hold["acceptable"]
        else "no usable price: add one to corrections.toml",
        quoted(proposal_text(hold), _LONGEST_PRICE),
    ]


def _source_row(source: AilingSource, store: str | None) -> Cells:
    days = source["days"]
    return [
        quoted(source["name"]),
        "never" if days is None else f"{source['checked']}, {counted(days, 'day')} old",
        quoted(source["error"]) if source.get("error") else source["state"],
        command(
            _ACCEPT if source.get("acceptable") else "ratecard build --only", source["name"], store
        ),
    ]
