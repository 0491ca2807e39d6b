"""OpenAI's deprecation page: a table for each announcement, of models and endpoints alike."""

from ratecard.model.observation import StatedFacts
from ratecard_sources.common.deprecations import ByModel, deprecation_page

_FINE_TUNES_FOLLOW = "Fine-tuned versions of the models listed above follow the same shutdown"


def _read_row(names: list[str], facts: StatedFacts, cells: dict[str, str], page: str) -> ByModel:
    if "training price" in cells:  # a table of fine-tuned models, under their base models' names
        names = [f"ft-{name}" for name in names]
    # The API writes a fine-tuned model with a colon.
    names = [f"ft:{name[3:]}" if name.startswith("ft-") else name for name in names]
    # The sentence stands under the table of upcoming shutdowns, the only one with a status.
    if "status" in cells and _FINE_TUNES_FOLLOW in page:
        names += [f"ft:{name}" for name in names if not name.startswith("ft:")]
    return dict.fromkeys(names, facts)


_URL = "https://developers.openai.com/api/docs/deprecations.md"
SOURCE = deprecation_page("openai-deprecations", "openai", _URL, _read_row)
