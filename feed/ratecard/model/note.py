"""A note on a price or a bill."""

from typing import Self

# With one of these, something billable is left out, or two readings bill differently.
INCOMPLETE = (
    *("hosted_tool", "unpriced_count", "unmeasured_requests", "no_output", "total_only"),
    *("cache_missing", "refusal_unknown", "long_context_unpriced", "seller_unpriced"),
    *("window_unclear", "sum_or_call"),
)


class Note(str):
    """Wording that may change, with a `code` that does not. docs/billing.md lists the codes."""

    code: str

    def __new__(cls, code: str, text: str) -> Self:
        note = super().__new__(cls, text)
        note.code = code
        return note

    def __reduce__(self) -> tuple[type[Self], tuple[str, str]]:
        return type(self), (self.code, str(self))


def as_note(text: str) -> Note:
    """Give a code to the plain text that a caller put in `Usage.notes`."""
    return text if isinstance(text, Note) else Note("usage_note", text)
