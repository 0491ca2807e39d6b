"""Addresses from text that a user or a response supplied."""

import re

from ratecard.model.observation import SourceError
from ratecard.text import without_secrets

# An `@` after the host may end a password, or be part of the path. Such a link is left out.
_PAGE = re.compile(r"https?://[^\s<>\"/]+(?:/[^\s<>\"@]*)?")


def cited_page(text: object) -> str:
    """Give the link that a field starts with, if it is one, fit to be published."""
    words = text.split() if isinstance(text, str) else []
    return without_secrets(words[0]) if words and _PAGE.fullmatch(words[0]) else ""


def same_host_link(base: str, link: str) -> str:
    """Resolve a link found at `base`, refusing one that leads to another scheme, host or port."""
    import httpx  # slow to load, and a build from captures needs none of it

    try:
        home = httpx.URL(base)
        target = home.join(link)
    except (httpx.InvalidURL, ValueError):
        raise SourceError("bad link: the response names one that is no URL") from None
    # httpx drops a default port, so `:443` is no difference.
    if (target.scheme, target.host, target.port) != (home.scheme, home.host, home.port):
        raise SourceError(f"refused a link to another host: {without_secrets(str(target)):.200}")
    return str(target)


def region_code(region: str) -> str:
    if not re.fullmatch(r"[a-z0-9-]+", region):
        raise SourceError(f"{region!r} is not a region code (lower-case letters, digits, hyphens)")
    return region
