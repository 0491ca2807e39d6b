"""The report's tables of what changed. Labs' rows lead, then established hosts'."""

from collections.abc import Iterator, Sequence
from decimal import Decimal

from ratecard.drift.escaping import prose, quoted
from ratecard.drift.layout import FEW, Cells, Section
from ratecard.drift.pin_check import PinCheck
from ratecard.drift.rate_changes import amounts_text, changes_text, of_the_pair, repriced
from ratecard.drift.records import About, RateChange, RowChange, Shutdown
from ratecard.drift.report import Drift
from ratecard.drift.rule_changes import rules_text
from ratecard.identity.sellers import ESTABLISHED_HOSTS
from ratecard.wording import changes as words
from ratecard.wording.facts import ending_text, next_model_text
from ratecard.wording.prices import brief_price

_SOME, _MANY = 6, 12
_RATES_SHOWN = 2


def kind_of(change: RowChange) -> str:
    """Give a change's type, or for a price change its cause."""
    return change.get("cause", change["type"])


def price_of(change: RowChange) -> str:
    return brief_price({"rates": change["rates"], "variants": change.get("variants", [])})


def change_sections(drift: Drift) -> Iterator[Section]:
    changes = sorted(drift.changes, key=_rank)

    def of(*kinds: str, resale: bool | None = None) -> list[RowChange]:
        return [c for c in changes if kind_of(c) in kinds and resale in (None, c["resale"])]

    yield _prices("Labs' price changes", of("seller", "reported", resale=False), _MANY)
    yield from _shutdowns(drift)
    yield _announced(drift.announced if isinstance(drift, PinCheck) else of("announced"))
    yield _listing("Added", of("added"), _SOME)
    yield _rules(drift)
    yield _prices("Hosts' price changes", of("seller", "reported", resale=True), FEW)
    yield _prices("Corrections of our data: labs", of("correction", resale=False), FEW)
    yield _prices("Corrections of our data: hosts", of("correction", resale=True), 0)
    yield _repairs(drift)
    yield _listing("Retired", of("retired"), 0)
    yield _listing("Removed", of("removed"), FEW)
    yield Section(
        "Rates added or dropped",
        ["Model", "Rates", "Source"],
        [[quoted(c["id"]), _rates(c["moves"]), prose(c["source"])] for c in of("coverage")],
    )


def _rank(record: About) -> int:
    return 0 if not record["resale"] else 1 if record["seller"] in ESTABLISHED_HOSTS else 2


def _labs(records: Sequence[About], most: int = FEW) -> int:
    return min(most, sum(not record["resale"] for record in records))


def _announced(changes: list[RowChange]) -> Section:
    rows: list[Cells] = [
        [quoted(c["id"]), prose(c["from"]), _rates(c["moves"]), prose(c["source"])] for c in changes
    ]
    return Section("Announced prices", ["Model", "From", "Rates", "Source"], rows, _labs(changes))


def _listing(title: str, changes: list[RowChange], most: int) -> Section:
    rows: list[Cells] = [
        [quoted(c["id"]), prose(price_of(c)), prose(c["source"]), quoted(c.get("alias_of", ""))]
        for c in changes
    ]
    headings = ["Model", "Price", "Source", "Now an alias of"]
    return Section(title, headings, rows, _labs(changes, most))


def _prices(title: str, changes: list[RowChange], most: int) -> Section:
    rows: list[Cells] = []
    for change in sorted(sorted(changes, key=_weight, reverse=True), key=_rank):
        pair = {one["rate"]: amounts_text(one) for one in change["moves"] if of_the_pair(one)}
        others = [one for one in change["moves"] if not of_the_pair(one)]
        # Other rates mostly follow input and output, and are written out where they moved alone.
        followed = others and _weight(change)[0]
        unmoved = "" if all(one["rate"].startswith("per_") for one in change["moves"]) else "same"
        changed, when = change.get("changed"), ""
        if changed and changed["cause"] != "correction":
            when = f", {words.change_days(changed, change.get('from'))}"
        rows.append(
            [
                quoted(change["id"]),
                pair.get("input", unmoved),
                pair.get("output", unmoved),
                f"{len(others):,} changed" if followed else _rates(others),
                prose(words.change_text(changed) + when),
                quoted(words.reason_text(changed), 400),
            ]
        )
    headings = ["Model", "Input", "Output", "Other rates", "Cause", "Stated reason"]
    return Section(title, headings, rows, min(most, sum(_rank(one) < 2 for one in changes)))


def _weight(change: RowChange) -> tuple[bool, Decimal]:
    """Input and output outrank other rates, and a larger change a smaller one."""
    rates = list(filter(repriced, change["moves"]))
    pair = list(filter(of_the_pair, rates))
    return bool(pair), max(abs(Decimal(one["percent"] or "Infinity")) for one in pair or rates)


def _rules(drift: Drift) -> Section:
    rows: list[Cells] = [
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
    return Section("Billing rules", ["Rule", "Rows", "Evidence"], rows, FEW)


def _shutdowns(drift: Drift) -> Iterator[Section]:
    def row(one: Shutdown, when: str) -> Cells:
        then = quoted(next_model_text(one))
        return [quoted(one["id"]), prose(when), then, prose(one["source"] or "")]

    headings = ["Model", "Shutdown", "Then", "Source"]
    named: list[Shutdown] = []
    if isinstance(drift, PinCheck):
        named = drift.ending
        rows = [row(one, ending_text(one["shutdown_on"], drift.today)) for one in named]
        yield Section("Pinned models that have ended or end soon", headings, rows)
    ids = {one["id"] for one in named}
    dates = [one for one in drift.shutdowns if one["id"] not in ids]
    # A date that is still to come is the one that a reader can act on.
    dates.sort(key=lambda one: (_rank(one), one["shutdown_on"] < drift.new_date))
    rows = [row(one, " → ".join(filter(None, (one["was"], one["shutdown_on"])))) for one in dates]
    yield Section("New or moved shutdown dates", headings, rows, max(FEW, _labs(dates, _SOME)))


def _repairs(drift: Drift) -> Section:
    """A row whose present price changed too has a line already, so it comes last."""
    told = {change["id"] for change in drift.changes if change["type"] == "price"}
    repairs = sorted(drift.repairs, key=lambda one: (one["id"] in told, _rank(one)))
    rows: list[Cells] = [
        [
            quoted(repair["id"]),
            prose(words.repair_days(repair)),
            _rates(repair["moves"]),
            prose(words.repair_cause(repair), 400),
        ]
        for repair in repairs
    ]
    in_view = _labs([one for one in repairs if one["id"] not in told])
    return Section("Past prices that changed", ["Model", "Days", "Rates", "Why"], rows, in_view)


def _rates(moves: list[RateChange]) -> str:
    return prose(changes_text(moves, _RATES_SHOWN))
