"""Text that a spreadsheet shows and never runs."""


def inert(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would take for a formula."""
    risky = text.startswith(("\t", "\r")) or text.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{text}" if risky else text
