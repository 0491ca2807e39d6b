"""The report's tables of what changed, the labs' own prices first."""

from collections.abc import Iterator
from decimal import Decimal

from ratecard.drift.escaping import quoted
from ratecard.drift.pin_check import PinCheck
from ratecard.drift.rate_changes import amounts_text, changes_text, of_the_pair, repriced
from ratecard.drift.records import RowChange, Shutdown
from ratecard.drift.report import Drift
from ratecard.drift.rule_changes import rules_text
from ratecard.drift.section import FEW, Cells, Section, labs_first
from ratecard.wording import evidence
from ratecard.wording.facts import ending_text, next_model_text
from ratecard.wording.prices import brief_price

_MANY = 20
_RATES_SHOWN = 2


def kind_of(change: RowChange) -> str:
    """Give a change's type, or for a price change whose it is."""
    if change["type"] != "price":
        return change["type"]
    return evidence.attribution(change.get("changed"), change.get("cause"))


def change_sections(drift: Drift) -> Iterator[Section]:
    changes = labs_first(drift.changes)
    # Everything in a pin is in use, so none of it is folded away.
    pinned = _MANY if isinstance(drift, PinCheck) else 0

    def of(*kinds: str, resale: bool | None = None) -> list[RowChange]:
        return [c for c in changes if kind_of(c) in kinds and resale in (None, c["resale"])]

    yield _prices("Labs' price changes", of("seller", "reported", resale=False), _MANY)
    yield _rules(drift)
    yield from _shutdowns(drift)
    yield _prices("Corrections of our data: labs", of("correction", resale=False), pinned or FEW)
    yield _prices("Hosts' price changes", of("seller", "reported", resale=True), pinned)
    yield _prices("Corrections of our data: hosts", of("correction", resale=True), pinned)
    yield _repairs(drift)
    yield Section(
        "Announced prices",
        ["Model", "From", "Rates", "Source"],
        [
            [quoted(c["id"]), quoted(c["from"]), _rates(c), quoted(c["source"])]
            for c in (drift.announced if isinstance(drift, PinCheck) else of("announced"))
        ],
        pinned,
    )
    for title, kind in (("Added", "added"), ("Retired", "retired")):
        rows: list[Cells] = [[quoted(c["id"]), _price(c), quoted(c["source"])] for c in of(kind)]
        yield Section(title, ["Model", "Price", "Source"], rows, pinned)
    yield Section(
        "Removed",
        ["Model", "Price", "Now an alias of"],
        [[quoted(c["id"]), _price(c), quoted(c.get("alias_of", ""))] for c in of("removed")],
        pinned,
    )
    yield Section(
        "Rates added or dropped, with no price change",
        ["Model", "Rates", "Source"],
        [[quoted(c["id"]), _rates(c), quoted(c["source"])] for c in of("coverage")],
        pinned,
    )


def _prices(title: str, changes: list[RowChange], in_view: int) -> Section:
    rows: list[Cells] = []
    for change in sorted(changes, key=_weight, reverse=True):
        pair = {one["rate"]: amounts_text(one) for one in change["moves"] if of_the_pair(one)}
        others = [one for one in change["moves"] if not of_the_pair(one)]
        # Other rates mostly follow input and output, and are written out where they moved alone.
        followed = others and _weight(change)[0]
        unmoved = "" if all(one["rate"].startswith("per_") for one in change["moves"]) else "same"
        why = (change.get("changed"), change["cause"], change["source"])
        rows.append(
            [
                quoted(change["id"]),
                pair.get("input", unmoved),
                pair.get("output", unmoved),
                quoted(change["source"]),
                f"{len(others):,} changed"
                if followed
                else quoted(changes_text(others, _RATES_SHOWN)),
                quoted(evidence.change_with_reason(*why), 400),
            ]
        )
    headings = ["Model", "Input", "Output", "Source", "Other rates", "Evidence"]
    return Section(title, headings, rows, in_view)


def _weight(change: RowChange) -> tuple[bool, Decimal]:
    """Input and output outrank other rates, and a larger change a smaller one."""
    rates = list(filter(repriced, change["moves"]))
    pair = list(filter(of_the_pair, rates))
    return bool(pair), max(abs(Decimal(one["percent"] or "Infinity")) for one in pair or rates)


def _rules(drift: Drift) -> Section:
    rows: list[list[str]] = [
        [
            quoted(
                f"{one['subject']} ({one['kind']}): "
                f"{rules_text(one['old'])} to {rules_text(one['new'])}"
            ),
            quoted(f"{len(one['ids']):,}: {', '.join(one['ids'])}"),
            quoted(next((rule.get("evidence", "") for rule in one["new"]), "")),
        ]
        for one in drift.rules
    ]
    return Section("Billing rules", ["Rule", "Rows", "Evidence"], rows, _MANY)


def _shutdowns(drift: Drift) -> Iterator[Section]:
    def row(one: Shutdown, when: str) -> Cells:
        cells = (one["id"], when, next_model_text(one), one["source"] or "")
        return list(map(quoted, cells))

    headings = ["Model", "Shutdown", "Then", "Source"]
    named: list[Shutdown] = []
    if isinstance(drift, PinCheck):
        named = drift.ending
        rows = [row(one, ending_text(one["shutdown_on"], drift.today)) for one in named]
        yield Section("Pinned models that have ended or end soon", headings, rows, _MANY)
    ids = {one["id"] for one in named}
    dates = [one for one in drift.shutdowns if one["id"] not in ids]
    # A date that is still to come is the one that a reader can act on.
    dates.sort(key=lambda one: (one["resale"], one["shutdown_on"] < drift.new_date))
    rows = [row(one, " → ".join(filter(None, (one["was"], one["shutdown_on"])))) for one in dates]
    in_view = min(_MANY // 2, max(FEW, sum(not one["resale"] for one in dates)))
    yield Section("New or moved shutdown dates", headings, rows, in_view)


def _repairs(drift: Drift) -> Section:
    repairs = labs_first(drift.tokens["repairs"] + drift.units["repairs"])
    rows: list[Cells] = [
        [
            quoted(repair["id"]),
            quoted(evidence.repair_days(repair)),
            quoted(changes_text(repair["moves"], _RATES_SHOWN)),
            quoted(evidence.repair_cause(repair), 400),
        ]
        for repair in repairs
    ]
    in_view = min(FEW, sum(not repair["resale"] for repair in repairs))
    return Section("Repairs of past prices", ["Model", "Days", "Rates", "Why"], rows, in_view)


def _price(change: RowChange) -> str:
    text = brief_price({"rates": change["rates"], "variants": change.get("variants", [])})
    return text if "input" in change["rates"] else quoted(text)


def _rates(change: RowChange) -> str:
    return quoted(changes_text(change["moves"], _RATES_SHOWN))
