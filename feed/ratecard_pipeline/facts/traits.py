"""A model's limits, modalities, capabilities and release, each from the most trusted source."""

from typing import Any

from ratecard_pipeline.facts.fields import TRAITS, capabilities_in
from ratecard_pipeline.facts.statements import Sourced

Line = dict[str, Any]  # a FactRow, whose fields are set by name


def traits_of(stated: list[Sourced]) -> tuple[Line, dict[str, str]]:
    """Give the facts and the source of each. `stated` has the most trusted first."""
    line: Line = {}
    sources: dict[str, str] = {}
    for name, (key, _) in TRAITS.items():
        for one in stated:
            value = one.statement.get(key)
            if value and not (key == "output" and value > line.get("context_tokens", value)):
                line[name], sources[name] = value, one.source
                break
    for name in ("input_modalities", "output_modalities"):
        if name in line:
            line[name] = line[name].split()
    if "capabilities" in line:
        line["capabilities"] = _capabilities(stated, sources)
    if limit := line.get("max_input_tokens"):
        if "context_tokens" not in line:
            line = {"context_tokens": limit, **line}
            sources["context_tokens"] = sources["max_input_tokens"]
        if limit >= line["context_tokens"]:
            del line["max_input_tokens"], sources["max_input_tokens"]
    return line, sources


def _capabilities(stated: list[Sourced], sources: dict[str, str]) -> dict[str, bool]:
    flags: dict[str, bool] = {}
    for one in stated:
        for name, flag in capabilities_in(one.statement.get("can", "")):
            if name not in flags:
                flags[name] = flag
                if one.source != sources["capabilities"]:
                    sources[f"capabilities.{name}"] = one.source
    return flags
