"""Where a feed's files are: paths or HTTP(S) URLs."""

import re
from pathlib import Path
from urllib.parse import urljoin, urlsplit

from ratecard.text import without_secrets

# The published folder of one-seller feeds, whose companions stand one level up.
_SUBSETS = "sellers"


def is_url(place: str) -> bool:
    return place.lower().startswith(("http://", "https://"))


def shown(place: str) -> str:
    """Give a place as it may be printed."""
    return without_secrets(re.sub(r"\s", "%20", place) if is_url(place) else place)


def public(url: str) -> str:
    """Give a URL as it may be stored. Unlike `shown`, it keeps an `@` in the path."""
    return re.sub(r"(?s)(?<=://)[^/?#]*@|[?#].*", "", url)


def beside(place: str, name: str) -> str:
    """Give the place of a file in a feed's published folder. A token in the query goes along."""
    if not is_url(place):
        folder = Path(place).expanduser().absolute().parent
        return str((folder.parent if folder.name == _SUBSETS else folder) / name)
    parts = urlsplit(place)
    up = "../" if parts.path.split("/")[-2:-1] == [_SUBSETS] else ""
    return parts._replace(path=urljoin(parts.path or "/", up + name)).geturl()
