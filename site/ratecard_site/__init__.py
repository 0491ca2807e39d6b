"""The static site that is published beside the feed."""

from ratecard.price import Json


def render_site(feed: Json, history: Json) -> dict[str, bytes]:
    """Give the site's files by their path in the published folder."""
    return {}
