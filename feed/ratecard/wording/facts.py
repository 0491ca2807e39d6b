"""A model's facts as text."""

from collections.abc import Iterator, Mapping

from ratecard.model.facts import FactRow
from ratecard.model.row import Day
from ratecard.model.times import days_between
from ratecard.wording.prices import counted

_LABELS = {
    "context_tokens": "context",
    "max_input_tokens": "max input",
    "max_output_tokens": "max output",
    "cache_min_tokens": "cache min",
    "input_modalities": "takes",
    "output_modalities": "gives",
    "capabilities": "supports",
    "released_on": "released",
    "shutdown_on": "shutdown",
    "successor": "successor",
    "routed_to": "routed to",
}


def fact_lines(facts: FactRow) -> Iterator[tuple[str, str]]:
    """Give each known fact's label, and its value with its source."""
    values: Mapping[str, object] = facts
    for name, label in _LABELS.items():
        if name in values:
            source = facts.get("sources", {}).get(name) or facts.get("source", "source unknown")
            yield label, f"{_value_text(values[name])} ({source})"


def _value_text(value: object) -> str:
    if isinstance(value, int):
        return f"{value:,} tokens"
    if isinstance(value, dict):
        return ", ".join(name if value[name] else f"no {name}" for name in value)
    return ", ".join(value) if isinstance(value, list) else str(value)


def ending_text(shutdown_on: Day, today: Day) -> str:
    """Write `shuts down on 2026-02-19, in 12 days`, or that it has."""
    if (left := days_between(today, shutdown_on)) > 0:
        return f"shuts down on {shutdown_on}, in {counted(left, 'day')}"
    return f"was shut down on {shutdown_on}"


def next_model_text(facts: Mapping[str, object]) -> str:
    """Say what takes a model's place, if anything is known to."""
    if "routed_to" in facts:
        return f"calls are routed to {facts['routed_to']}"
    return f"its successor is {facts['successor']}" if "successor" in facts else ""


def shutdown_text(facts: FactRow, today: Day) -> str:
    """Say when a model with a shutdown date ends, by whose word, and what follows it."""
    source = facts.get("sources", {}).get("shutdown_on", "a source")
    ending = f"{ending_text(facts['shutdown_on'], today)}, according to {source}"
    return "; ".join(filter(None, (ending, next_model_text(facts))))
