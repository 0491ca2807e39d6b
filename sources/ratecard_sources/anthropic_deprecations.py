"""Anthropic's deprecation page: a table of current models, then one for each announcement."""

from ratecard.model.observation import Finding, SourceInfo, StatedFacts
from ratecard_sources.common.deprecations import lifecycle, models_in, read_page
from ratecard_sources.common.markdown import page_text
from ratecard_sources.common.source import Capture, Source, fetch_markdown

_SELLER = "anthropic"
# Before Claude 3, a major version's name called its last release. The page lists releases only.
_UNLISTED_ALIASES = {
    "claude-2.1": ("claude-2",),
    "claude-1.3": ("claude-1", "claude-v1"),
    "claude-instant-1.2": ("claude-instant-1", "claude-instant-v1"),
}


def parse(capture: Capture) -> list[Finding]:
    return read_page(page_text(capture.body), _SELLER, _read_row)


def _read_row(cells: dict[str, str]) -> dict[str, StatedFacts]:
    names = models_in(cells["model"])
    names += [alias for name in names for alias in _UNLISTED_ALIASES.get(name, ())]
    return dict.fromkeys(names, lifecycle(cells)) if names else {}


SOURCE = Source(
    SourceInfo(
        "anthropic-deprecations",
        "witness",
        "https://platform.claude.com/docs/en/about-claude/model-deprecations.md",
        "none stated",
        sellers=(_SELLER,),
        facts_only=True,
    ),
    parse,
    fetch_markdown,
)
