"""Laying the reviewed corrections over a row and its history. The replay never sees them."""

from dataclasses import replace

from ratecard.identity import lab_of, row_id
from ratecard.model.observation import SourceInfo
from ratecard.model.price import BASE, Price, price_from_json, price_to_json
from ratecard.model.row import Day, Dissent, Row
from ratecard_pipeline.compare import agree, differing, headline, overlaid, slots, without
from ratecard_pipeline.errors import BuildError
from ratecard_pipeline.log import UNIT, Correction, Decision, decoded
from ratecard_pipeline.reconcile.causes import change
from ratecard_pipeline.reconcile.rows import named, without_empty
from ratecard_pipeline.reconcile.timeline import FOR_EVER, Cause, Span, Timeline

INFO = SourceInfo("corrections", "correction", "corrections.toml", "MIT")


def came_on(correction: Correction, decisions: list[Decision]) -> Day:
    """Give the day on which a build first saw a correction, or the empty text."""
    own = (one for one in decisions if (one.id, one.answer) == (correction.id, "correct"))
    price = overlaid({BASE: {}}, correction.price)
    return next((one.read_on for one in own if decoded(one.price) == price), "")


def _corrected(price: Price, correction: Correction) -> Price:
    """After another input and output, the sources' other rates belong to another price."""
    is_another = correction.is_whole and not agree(headline(correction.price), price)
    return overlaid({BASE: {}} if is_another else price or {BASE: {}}, correction.price)


def lay_correction(timeline: Timeline, correction: Correction, came: Day, day: Day) -> None:
    """Without a `from`, it starts on the day that it came. `day` is the feed's date."""
    start, end = correction.start or came, correction.until or FOR_EVER
    if start > day or start >= end:
        return
    end, made = FOR_EVER if end > day else end, change("correction", [INFO.name], came)
    basis = "effective" if correction.start else "observed"

    def corrected(old: Span) -> Span:
        price = _corrected(old.price, correction)
        if price == old.price or old.source == INFO.name:
            return old if price == old.price else replace(old, price=price)
        if old.start > start and not correction.is_whole:
            return replace(old, price=price)
        return Span(old.start, price, INFO.name, "", came, basis, made)

    if not timeline.spans or (start < timeline.spans[0].start and correction.is_whole):
        first = Span(start, _corrected({}, correction), INFO.name, "", came, basis)
        timeline.spans.insert(0, first)
    cause = Cause("correction", INFO.name, came, correction.evidence)
    timeline.rewrite(start, end, corrected, cause)
    for span in timeline.spans:
        if span.start == end and not span.changed:
            span.changed = change("correction", [INFO.name], max(came, end))


def corrected_row(row: Row | None, correction: Correction, came: Day) -> Row:
    was = price_from_json(row) if row else {}
    price = _corrected(was, correction)
    fields = {**row} if row else _new_row(correction, came)
    dissent: list[Dissent] = []
    if row and (wrong := differing(was, correction.price)):
        dissent = [{"source": row["source"], **price_to_json(wrong), "settled": True}]  # type: ignore[typeddict-item]
    hold = row and row.get("held")
    # A hold goes on for the rates that the correction does not name.
    moved = differing(price_from_json(hold["proposed"]), was) if hold and "proposed" in hold else {}
    if correction.is_whole or not any(slots(without(moved, correction.price))):
        hold = None
    is_retired = row and row["status"] == "retired" and not correction.is_whole
    for name in ("variants", "filled_from", "seller_agreed", "agreed_by", "as_of_basis"):
        fields.pop(name, None)
    return without_empty(
        fields
        | price_to_json(price)
        | {
            "source": INFO.name,
            "as_of": correction.start,
            "as_of_basis": correction.start and "effective",
            "status": "held" if hold else "retired" if is_retired else "single",
            "rule": "correction",
            "dissent": dissent,
            "held": hold,
            "retired_on": is_retired and fields["retired_on"],
            "correction": {"reason": correction.reason, "evidence": correction.evidence},
        }
    )


def _new_row(correction: Correction, came: Day) -> dict[str, object]:
    row, by_unit = correction.id.removeprefix(UNIT), correction.id.startswith(UNIT)
    seller, _, model = row.partition("/") if "/" in row else (lab_of(row) or "", "", row)
    place = f"corrections.toml: {row}"
    if row_id(seller, model) != row:
        raise BuildError(f"{place}: no such row; write a lab's own model bare, else seller/model")
    is_embedding = "input" in correction.price.get(BASE, ()) and "embed" in model
    if not (by_unit or correction.is_whole or is_embedding):
        raise BuildError(f"{place}: no source lists it, so give both input and output")
    kind = "other" if by_unit else None if correction.is_whole else "embedding"
    return {**named(correction.id, seller), "kind": kind, "first_seen": came}
