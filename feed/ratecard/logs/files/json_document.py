"""Files of JSON that spans lines: an array, or indented objects one after another."""

import json
import re
from collections.abc import Iterable
from decimal import Decimal

from ratecard.errors import LogError
from ratecard.logs.files.opening import as_text
from ratecard.logs.records import Rows

MAX_DOCUMENT = 512 * 1024 * 1024
_BETWEEN = re.compile(r"[\s,\ufeff\x1a]*")
_decode = json.JSONDecoder(parse_float=Decimal).raw_decode


def json_document(blocks: Iterable[bytes], name: str) -> Rows:
    """Give each object, or each item of an array, with the line on which it starts."""
    text = _whole(blocks, name)
    line, counted, place, in_array = 1, 0, 0, False
    while (place := _BETWEEN.match(text, place).end()) < len(text):  # type: ignore[union-attr]
        if text[place] == "[]"[in_array]:
            place, in_array = place + 1, not in_array
            continue
        line, counted = line + text.count("\n", counted, place), place
        try:
            value, place = _decode(text, place)
        except (ValueError, RecursionError) as error:
            raise LogError(f"{name} is not valid JSON: {error}") from None
        yield line, value
    if in_array:
        raise LogError(f"{name} is cut short: its JSON array does not end")


def _whole(blocks: Iterable[bytes], name: str) -> str:
    content = bytearray()
    for block in blocks:
        content += block
        if len(content) > MAX_DOCUMENT:
            raise LogError(
                f"{name} is one JSON document of over {MAX_DOCUMENT >> 20} MiB; "
                "write a line per record with: jq -c '.[]'"
            )
    return as_text(bytes(content))
