"""What the report says and in which order, for text and markdown alike."""

from collections import Counter
from dataclasses import replace

from ratecard.drift.change_sections import change_sections, kind_of
from ratecard.drift.decision_sections import decision_sections
from ratecard.drift.layout import Outline
from ratecard.drift.pin_check import PinCheck
from ratecard.drift.report import Drift
from ratecard.wording.prices import UNITS_NOTE, counted


def outline(drift: Drift, store: str | None = None) -> Outline:
    """`store` is the folder that the suggested commands name."""
    in_view, folded = [], []
    for section in (*change_sections(drift), *decision_sections(drift, store)):
        # Everything in a pin is in use, so none of it is folded away.
        fold = len(section.rows) if isinstance(drift, PinCheck) else section.in_view
        shown, rest = section.rows[:fold], section.rows[fold:]
        if shown:
            count = f"{len(shown)} of {len(section.rows):,}" if rest else len(shown)
            in_view.append(replace(section, title=f"{section.title} ({count})", rows=shown))
        if rest:
            title = f"{section.title} ({len(rest):,}{' more' * bool(shown)})"
            folded.append(replace(section, title=title, rows=rest))
    footer = [f"{UNITS_NOTE}; 3/15 is input/output.", *drift.notes]
    if rows := sum(len(table["provenance_only"]) for table in drift.tables):
        footer.append(f"{counted(rows, 'row')} changed in provenance only, which is not drift.")
    title = f"{'Price drift' if drift.found else 'No drift'}: {drift.old_date} to {drift.new_date}"
    return Outline(title, summary(drift), in_view, folded, " ".join(footer))


def summary(drift: Drift) -> str:
    """Count what happened, in words that hold no text from a source."""
    kinds = Counter((kind_of(change), change["resale"]) for change in drift.changes)

    def both(kind: str) -> int:
        return kinds[kind, False] + kinds[kind, True]

    counts = {
        "lab price change": kinds["seller", False],
        "reported lab price change": kinds["reported", False],
        "shutdown date": len(drift.shutdowns),
        "announced price": both("announced"),
        "billing rule change": len(drift.rules),
        "host price change": kinds["seller", True],
        "reported host price change": kinds["reported", True],
        "addition": both("added"),
        "correction": both("correction"),
        "changed past price": len(drift.repairs),
        "retirement": both("retired"),
        "removal": both("removed"),
        "new question": sum(question["new"] for question in drift.questions),
        "failed source": sum(source["state"] == "failed" for source in drift.sources),
    }
    if isinstance(drift, PinCheck):
        ended = sum(one["shutdown_on"] <= drift.today for one in drift.ending)
        counts["shut-down model"], counts["coming shutdown"] = ended, len(drift.ending) - ended
        counts["announced price"] = len(drift.announced)
    parts = [counted(count, noun) for noun, count in counts.items() if count]
    if both("coverage"):
        parts.append(f"{counted(both('coverage'), 'row')} with rates added or dropped")
    return ", ".join(parts if drift.changes or drift.rules else [*parts, "no price changed"])
