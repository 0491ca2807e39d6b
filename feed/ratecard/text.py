"""Keeping text from a source or a user from acting on whatever shows it."""

import re

# A password may hold `/`, `?` or `#`, so all that stands before the last `@` is taken for one.
_URL = r"(?i)\b([a-z][a-z0-9+.-]{0,20}://)(?:\S*@)?([^\s?#]*)\S*"


def without_secrets(text: str) -> str:
    """Take the user, password, query and fragment out of every URL in a text."""
    return re.sub(_URL, r"\1\2", text)


def printable(text: str) -> str:
    """Write control characters as escapes: a terminal obeys them, and XML cannot hold them."""
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def inert(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would take for a formula."""
    risky = text.startswith(("\t", "\r")) or text.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{text}" if risky else text
