"""Google's deprecation page for the Gemini API. It does not speak for Vertex AI."""

import re
from contextlib import suppress

from ratecard.model.observation import Finding, SourceInfo, StatedFacts
from ratecard_sources.common.deprecations import day_in, lifecycle, models_in, read_page
from ratecard_sources.common.markdoc import as_markdown
from ratecard_sources.common.markdown import page_text
from ratecard_sources.common.source import Capture, Source, fetch_markdown

_SELLER = "google"
_ROUTED = re.compile(r"\b(?P<later>will )?automatically routes?\b[^`]* to `(?P<target>[^`]+)`")


def parse(capture: Capture) -> list[Finding]:
    return read_page(as_markdown(page_text(capture.body)), _SELLER, _read_row)


def _read_row(cells: dict[str, str]) -> dict[str, StatedFacts]:
    if not (names := models_in(cells["model"])):
        return {}
    facts = lifecycle(cells)
    routed = _ROUTED.search(cells.get("successor", ""))
    # Routing that is still to come has no day unless the row gives one.
    if routed and ("shutdown_on" in facts or not routed["later"]):
        facts["routed_to"] = routed["target"]
    with suppress(ValueError):  # A release that is given as a month must not cost the shutdown.
        if released := day_in(cells.get("released", "")):
            facts["released_on"] = released
    return dict.fromkeys(names, facts)


SOURCE = Source(
    SourceInfo(
        "gemini-deprecations",
        "witness",
        "https://aistudio.google.com/docs/deprecations.md",
        "none stated",
        sellers=(_SELLER,),
        facts_only=True,
    ),
    parse,
    fetch_markdown,
)
