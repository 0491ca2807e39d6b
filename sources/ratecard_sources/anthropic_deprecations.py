"""Anthropic's deprecation page: a table of current models, then one for each announcement."""

from ratecard.model.observation import StatedFacts
from ratecard_sources.common.deprecations import ByModel, deprecation_page

# Before Claude 3, a major version's name called its last release. The page lists releases only.
_UNLISTED_ALIASES = {
    "claude-2.1": ("claude-2",),
    "claude-1.3": ("claude-1", "claude-v1"),
    "claude-instant-1.2": ("claude-instant-1", "claude-instant-v1"),
}


def _read_row(names: list[str], facts: StatedFacts, cells: dict[str, str], page: str) -> ByModel:
    names += [alias for name in names for alias in _UNLISTED_ALIASES.get(name, ())]
    return dict.fromkeys(names, facts)


_URL = "https://platform.claude.com/docs/en/about-claude/model-deprecations.md"
SOURCE = deprecation_page("anthropic-deprecations", "anthropic", _URL, _read_row)
