"""Keeping text from a source or a user from acting on whatever shows it."""


def printable(text: str) -> str:
    """Write control characters as escapes: a terminal obeys them, and XML cannot hold them."""
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def inert(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would take for a formula."""
    risky = text.startswith(("\t", "\r")) or text.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{text}" if risky else text
