"""Checks that run before a call. One that returns a reason blocks it."""

import re
import unicodedata
from collections.abc import Callable

from ratecard.guard.request import Request

Check = Callable[[Request], str | None]

# Latin, Greek and Cyrillic. Other scripts may run words together, so they match anywhere.
_LETTER = r"[0-9a-z\u00df-\u052f]"


def deny_keywords(*keywords: str) -> Check:
    """Block a prompt that holds any of these words or phrases, in any case and spacing."""
    if not keywords or not all(isinstance(word, str) and word.strip() for word in keywords):
        raise ValueError("deny_keywords takes one or more words, each as an argument of its own")
    patterns = {word: _whole(_folded(word)) for word in keywords}

    def deny_keywords(request: Request) -> str | None:
        text = _folded(request.text)
        found = next((word for word, pattern in patterns.items() if pattern.search(text)), None)
        return found and f"the prompt holds {found!r}"

    return deny_keywords


def _folded(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def _whole(word: str) -> re.Pattern[str]:
    before = f"(?<!{_LETTER})" if re.match(_LETTER, word[0]) else ""
    after = f"(?!{_LETTER})" if re.match(_LETTER, word[-1]) else ""
    return re.compile(before + re.escape(word) + after)
