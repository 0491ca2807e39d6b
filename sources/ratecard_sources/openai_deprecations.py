"""OpenAI's deprecation page: a table for each announcement, of models and endpoints alike."""

from ratecard.model.observation import Finding, SourceInfo, StatedFacts
from ratecard_sources.common.deprecations import lifecycle, models_in, read_page
from ratecard_sources.common.markdown import page_text
from ratecard_sources.common.source import Capture, Source, fetch_markdown

_SELLER = "openai"


def parse(capture: Capture) -> list[Finding]:
    return read_page(page_text(capture.body), _SELLER, _read_row)


def _read_row(cells: dict[str, str]) -> dict[str, StatedFacts]:
    names = models_in(cells["model"])
    if "training price" in cells:  # a table of fine-tuned models, under their base models' names
        names = [f"ft-{name}" for name in names]
    # The API writes a fine-tuned model with a colon.
    names = [f"ft:{name[3:]}" if name.startswith("ft-") else name for name in names]
    return dict.fromkeys(names, lifecycle(cells)) if names else {}


SOURCE = Source(
    SourceInfo(
        "openai-deprecations",
        "witness",
        "https://developers.openai.com/api/docs/deprecations.md",
        "none stated",
        sellers=(_SELLER,),
        facts_only=True,
    ),
    parse,
    fetch_markdown,
)
