"""Products that bill by the image, second of video or search."""

import re

from ratecard.model.price import BASE
from ratecard_sources.aws.grammar import Decoded
from ratecard_sources.common.units import options

_IMAGE = re.compile(r".+-[TI]2I-(?P<side>\d+)-(?P<quality>Standard|Premium)")
_VIDEO = re.compile(r".+-[TI]2V-Medfps-HDRes")
_EMBEDDED_IMAGE = re.compile(r".+Embeddings.*-input-image(?:-(?P<tier>batch))?")
_SEARCH = re.compile(r".+[-_]search_?units(?:-Units)?", re.IGNORECASE)
_DEFAULT_IMAGE = ("1024", "Standard")  # what the API draws unless asked otherwise

# The units in which each rate is known to be listed.
UNITS = {
    "per_image": ("image", "images processed"),
    "per_video_second": ("video",),
    "per_query": ("search units",),
}


def decode_unit(usagetype: str) -> Decoded | None:
    if image := _IMAGE.fullmatch(usagetype):
        named = options(size=f"{image['side']}x{image['side']}", quality=image["quality"])
        choices = (BASE, named) if image.groups() == _DEFAULT_IMAGE else (named,)
        return Decoded("per_image", choices=choices)
    if embedded := _EMBEDDED_IMAGE.fullmatch(usagetype):
        return Decoded("per_image", tier=embedded["tier"] or "")
    if _VIDEO.fullmatch(usagetype):
        return Decoded("per_video_second")
    return Decoded("per_query") if _SEARCH.fullmatch(usagetype) else None
