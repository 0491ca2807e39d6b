"""Text from a source, made harmless for a terminal, a pull request and a commit message."""

import re
import shlex

_LONGEST = 200
# Beside what ends a code span or a cell, this covers what GitHub acts on in a commit message,
# where a squashed pull request's body can land and code spans mean nothing.
_ACTIVE = re.compile(
    r"[`|<\\]|(?<![\w/])@|#(?=\d)|(?<=\bgh)-(?=\d)|(?<=issues)/|(?<=pull)/|\[(?=[\w ]*(ci|skip))"
    r"|(?<=skip)-|[^ -~]",
    re.IGNORECASE,
)
# Words and figures that markdown shows as they are, and that GitHub links to nothing.
_PLAIN = re.compile(
    r"(?:[a-z0-9 ,;'()%+→-]|: |(?<=\d)[./](?=[\d-])|(?<=[a-z0-9])_(?=[a-z0-9]))*", re.I
)


class Quoted(str):
    """Harmless text, which markdown shows as code."""

    __slots__ = ()


def quoted(text: object, longest: int = _LONGEST) -> Quoted:
    whole = str(text)
    return Quoted(_escaped(whole[:longest]) + "..." * (len(whole) > longest))


def prose(text: str, longest: int = _LONGEST) -> str:
    """Leave text as it is where that is safe, since a table that is all code reads badly."""
    safe = quoted(text, longest)
    return text if _PLAIN.fullmatch(safe) else safe


def command(name: str, store: str | None, take: str = "") -> Quoted:
    """Write `ratecard accept` so that a shell gives back `name` exactly, whatever it holds."""
    options = [*(("--take", take) if take else ()), *(("--store", store) if store else ())]
    words = [*options, "--", name] if name.startswith("-") else [name, *options]
    return Quoted(" ".join(map(_shell_word, ["ratecard", "accept", *words])))


def _shell_word(word: str) -> str:
    escaped = _escaped(word)
    return shlex.quote(word) if escaped == word else "$'{}'".format(escaped.replace("'", r"\x27"))


def _escaped(text: str) -> str:
    return _ACTIVE.sub(_as_bytes, text)


def _as_bytes(match: re.Match[str]) -> str:
    char = match[0]
    if not char.isascii() and char.isprintable():
        return char
    return "".join(f"\\x{byte:02x}" for byte in char.encode(errors="replace"))
