"""Google's deprecation page for the Gemini API. It does not speak for Vertex AI."""

import re
from contextlib import suppress

from ratecard.model.observation import StatedFacts
from ratecard_sources.common.deprecations import ByModel, day_in, deprecation_page

_ROUTED = re.compile(
    r"(?P<later>\bwill (?:\w+ ){0,2})?\brout(?:e[sd]?|ing)\b[^`]* to `(?P<target>[^`]+)`"
)


def _read_row(names: list[str], facts: StatedFacts, cells: dict[str, str], page: str) -> ByModel:
    routed = _ROUTED.search(cells.get("successor", ""))
    # Routing that is still to come has no day unless the row gives one.
    if routed and ("shutdown_on" in facts or not routed["later"]):
        facts["routed_to"] = routed["target"]
    with suppress(ValueError):  # A release that is given as a month must not cost the shutdown.
        if released := day_in(cells.get("released", "")):
            facts["released_on"] = released
    return dict.fromkeys(names, facts)


_URL = "https://aistudio.google.com/docs/deprecations.md"
SOURCE = deprecation_page("gemini-deprecations", "google", _URL, _read_row)
