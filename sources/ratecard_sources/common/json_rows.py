"""Reading a source's JSON exactly, so that one malformed row costs that row only."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from decimal import Decimal
from functools import lru_cache
from typing import Annotated, Any, TypeVar

from pydantic import Field, TypeAdapter, ValidationError

from ratecard.model.money import ONE, scaled
from ratecard.model.observation import Finding, ModelKind, Problem, Remark, SourceError
from ratecard.model.price import BASE, Price, Rates, When
from ratecard.text import without_secrets

T = TypeVar("T")
# Finite, and bounded so that scaling cannot overflow. The gates judge sign and size.
Amount = Annotated[Decimal, Field(gt=-(10**12), lt=10**12)]
_decimal = lru_cache(maxsize=1 << 14)(Decimal)


def read_json(body: bytes, shape: TypeAdapter[T]) -> T:
    """Decode a document with every fraction as a Decimal, and check its outer shape."""
    if body.lstrip()[:1] == b"<":
        raise SourceError("HTML where JSON was expected")
    try:
        document = json.loads(body, parse_float=_decimal, parse_constant=Decimal)
    except (ValueError, ArithmeticError, RecursionError) as error:
        raise SourceError(f"invalid or cut-off JSON: {error}") from error
    if not document:
        raise SourceError("empty document")
    try:
        return shape.validate_python(document)
    except ValidationError as error:
        # An error page may repeat the request's URL, so nothing of it is quoted.
        raise SourceError(f"unexpected shape: {describe(error).partition(' (got ')[0]}") from None


def read_named_json(name: str, body: bytes, shape: TypeAdapter[T]) -> T:
    """Read one of several documents, saying which if it fails."""
    try:
        return read_json(body, shape)
    except SourceError as error:
        raise SourceError(f"{name}: {error}") from error


def describe(error: ValueError) -> str:
    """Say in one line which field is wrong, and how."""
    if not isinstance(error, ValidationError):
        return without_secrets(str(error))
    first = error.errors()[0]
    got = without_secrets(str(first["input"])).partition("?")[0]  # a URL may lack its host
    place = ".".join(map(str, first["loc"])) or "the value"
    return f"{place}: {first['msg'].lower()} (got {got:.40})"


def one_row(
    findings: Iterable[Finding], key: str, seller: str = "", name: str = ""
) -> Iterator[Finding]:
    """Run a row's reader (a generator), turning a ValueError into that row's Problem."""
    try:
        yield from list(findings)
    except ValueError as error:
        yield Problem(key, f"malformed: {describe(error)}", seller, name)


def unread_fields(key: str, fields: Iterable[str]) -> Iterator[Remark]:
    if names := sorted(fields):
        yield Remark(key, f"unread price fields: {', '.join(names)}")


def text_field(row: Any, field: str) -> str:
    """Get a field from a row that has not been validated yet, to name it in a report."""
    value = row.get(field) if isinstance(row, dict) else None
    return value if isinstance(value, str) else ""


def rates_of(
    amounts: Mapping[str, Decimal | None], names: Mapping[str, str], factor: Decimal = ONE
) -> Rates:
    """Rename the amounts that `names` knows, and scale them to the feed's unit."""
    return {
        names[field]: scaled(amount, factor)
        for field, amount in amounts.items()
        if amount is not None and field in names
    }


def put(price: Price, when: When, rates: Rates) -> None:
    if rates:
        price.setdefault(when, {}).update(rates)


def threshold(tokens: int) -> int:
    """Spell a long-context boundary one way: 199999, 200000 and 200001 are all 200000."""
    nearest = round(tokens, -3)
    return nearest if nearest and abs(tokens - nearest) == 1 else tokens


def out_of_scope(price: Price, kind: ModelKind) -> str | None:
    """Say why a row is no token price, if it is none.

    Sources put prices per second, character or diffusion step in their token fields.
    Those that really bill tokens charge more for output than for input.
    """
    rates = price.get(BASE, {})
    if "input" not in rates and (kind != "chat" or "output" not in rates):
        return "no price per token"
    output = rates.get("output") or rates.get("output_audio", Decimal(0))
    if kind == "audio" and 0 <= output <= rates["input"]:
        return "billed by the second or character"
    if kind == "image" and "output_image" not in rates and 0 <= output <= rates["input"]:
        return "billed by the image or step"
    return None


def says_free(name: str) -> bool:
    return name.lower().endswith((":free", "-free"))


# The words by which sources give a model's type.
MODEL_TYPES: dict[str | None, ModelKind] = {
    **dict.fromkeys(("embedding", "embeddings"), "embedding"),
    **dict.fromkeys(("rerank", "reranking"), "rerank"),
    **dict.fromkeys(("image", "image_generation", "image_edit"), "image"),
    **dict.fromkeys(("speech", "transcription", "audio_speech", "audio_transcription"), "audio"),
    **dict.fromkeys(("video", "decision"), "other"),
}
_KIND_WORDS: dict[ModelKind, re.Pattern[str]] = {
    "rerank": re.compile("rerank"),
    "embedding": re.compile(r"embed|voyage-|minilm|mpnet|(?<![a-z])(bge|gte|e5)(?![a-z0-9])"),
    "image": re.compile(r"image|nano-banana|flux[-.]|stable-diffusion|sdxl"),
    "audio": re.compile(r"whisper|transcrib|speech|(?<![a-z])(tts|stt|asr)(?![a-z])"),
    "other": re.compile("decision|decider|moderation"),
}


@lru_cache(maxsize=1 << 16)
def kind_by_name(name: str) -> ModelKind:
    """Tell, for a source that gives no type, whether a model may lack an output rate."""
    lowered = name.lower()
    return next((kind for kind, words in _KIND_WORDS.items() if words.search(lowered)), "chat")
