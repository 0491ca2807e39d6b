"""What the source says only in prose. We keep facts and links from it, never its sentences."""

import re

from ratecard.model.row import Day

_COPIED_FROM_GATEWAY = re.compile(r"(imported from|seen on|trusting) open ?router", re.IGNORECASE)
# OpenRouter's slugs and prices that it files under a lab with no such comment.
_GATEWAY_SLUGS = re.compile(r".*:extended|deepseek/deepseek-v3\..*|moonshotai/kimi-k2")
CONVERTED = re.compile(r"\bCNY\b.*converted to USD", re.DOTALL)
FLAT_AT_FIRST = re.compile(r"\bflat\b")  # the first, undated price held at all hours
_SENTENCE_END = re.compile(r"(?<=\.)\s+(?!Ref: |See |https://)")
_DAY = re.compile(r"\d{4}-\d\d-\d\d")
_LINK = re.compile(r"https://[^\s()<>\"'`]*[\w/]")
_ROUTED = re.compile(
    r"\broute[sd] `?(?P<model>[\w.-]+)`? (?:requests )?to "
    r"(?P<title>[A-Z][\w.-]*\w(?: [A-Z\d][\w.-]*\w)*)"
)
# The first that fits the sentence about a change gives our words for it.
_REASONS = {
    _ROUTED.pattern: "calls are now routed to another model",
    r"(?i)(promotional|introductory)[^.]* ended": "a promotional price ended",
    r"alias moved": "the alias moved to a newer model",
    r"premium was removed": "the long-context premium ended",
    r"no effective date|publishes no|no source dates|date of the check": (
        "the seller gave no date; this is the day on which the change was noticed"
    ),
}


def is_gateways_price(key: str, comment: str) -> bool:
    return bool(_COPIED_FROM_GATEWAY.search(comment) or _GATEWAY_SLUGS.fullmatch(key))


def why_changed(comment: str, start: Day) -> tuple[str, str]:
    """Give the reason and the link in what a comment says of the price that began on `start`."""
    about = " ".join(sentence for sentence in _SENTENCE_END.split(comment) if start in sentence)
    reason = next((words for sign, words in _REASONS.items() if re.search(sign, about)), "")
    # A link elsewhere in the comment may be about anything, unless it is the price list.
    price_lists = [link for link in _LINK.findall(comment) if about and "pricing" in link]
    return reason, next(iter(_LINK.findall(about) + price_lists), "")


def routed_to(comment: str, model: str, today: Day) -> str:
    """Give the title of the model that has taken over this one's calls, if one has by today."""
    for sentence in _SENTENCE_END.split(comment) if "route" in comment else ():
        if (found := _ROUTED.search(sentence)) and found["model"] == model:
            days = _DAY.findall(sentence[: found.start()])
            if days and days[-1] <= today:
                return found["title"]
    return ""
