"""What the text above a table says of it: the tier, the unit and the days on which it holds."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ratecard.model.price import When
from ratecard_sources.common.markdown import Heading, Table, blocks
from ratecard_sources.common.tables import tables_beside
from ratecard_sources.common.wording import Span, take_span

WORDS: dict[str, dict[str, str]] = tables_beside(__file__, "words.toml")
PER_TOKEN = "1M tokens"
_TIER_HEADING = re.compile(r"(.+) pricing data")
_TITLE = re.compile(
    r"[A-Z][\w ,-]{0,60} (?:models|sessions)|Tools|Fine-?tuning|\w+ tokens"
    r"|(?:(?:Audio|Realtime|Speech|Transcription|Images?|Videos?|Embeddings)(?: & | and |$))+"
)
_MODALITY_TITLE = re.compile(r"(Text|Audio|Image|Video) tokens")
_TAG = re.compile(r"</?(?:div|small|p)\b[^>]*>(?![^\n]*\|)")  # outside a table
_BARE_WORDS = re.compile(r"[A-Z][a-z]+(?: [\w&-]+){0,2}")
_UNIT = re.compile(r"Prices per (.+?)(?: unless noted)?\.")


class Section(NamedTuple):
    title: str = ""
    label: str = "Standard"  # the tier as the page words it
    unit: str = PER_TOKEN
    changeover: str = ""  # the last paragraph that dated a price

    @property
    def modality(self) -> str:
        """What the tokens are, in a table with no column to say so."""
        named = _MODALITY_TITLE.fullmatch(self.title)
        return named[1] if named else ""

    def key(self, name: str) -> str:
        place = ", ".join(filter(None, (self.title, self.label)))
        return f"{place}: {name}" if name else place

    def terms(self) -> tuple[When, Span]:
        """Give the tier and its days. A promotion's end is only in a sentence above it."""
        word, stage = _tier_and_stage(self.label)
        if word not in WORDS["tiers"]:
            raise ValueError(f"unknown tier {self.label!r}")
        when = When(tier=WORDS["tiers"][word])
        if not stage:
            return when, Span()
        days, _ = take_span(" ".join(self.changeover.split()))
        if word not in self.changeover.lower() or not "" < days.last < days.first:
            raise ValueError("no sentence says when the promotion ends")
        return when, Span(last=days.last) if stage == "promotion" else Span(first=days.first)


def _tier_and_stage(label: str) -> tuple[str, str]:
    tier, _, stage = label.lower().rpartition(" ")
    return (tier, stage) if stage in ("promotion", "list") else (label.lower(), "")


def pipe_tables(page: str) -> Iterator[tuple[Section, Table]]:
    """Most titles and tiers are bare lines, and every later table has the same heading."""
    section = Section()
    label_is_spent = False
    for block in blocks(_TAG.sub("\n\n", page)):  # a title or tier may stand in a tag
        if isinstance(block, Table):
            yield section, block
            label_is_spent = True
            continue
        text = block.markup
        is_heading = isinstance(block, Heading)
        named = _TIER_HEADING.fullmatch(text) if is_heading else None
        if named or _tier_and_stage(text)[0] in WORDS["tiers"]:
            section, label_is_spent = section._replace(label=named[1] if named else text), False
        elif text == "All models" or text.startswith("Our latest") or text.endswith("Table data"):
            continue
        elif is_heading or _TITLE.fullmatch(text):
            section, label_is_spent = Section(title=text), False
        elif _BARE_WORDS.fullmatch(text):  # a new tier, unless a unit follows to make it a title
            section, label_is_spent = section._replace(label=text), True
        elif unit := _UNIT.match(text):
            # This line also opens a section whose title was not recognised.
            section = (Section() if label_is_spent else section)._replace(unit=unit[1])
        elif "through" in text and "starting" in text:
            section = section._replace(changeover=text)
