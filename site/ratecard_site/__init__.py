"""The static site that is published beside the feed."""

from ratecard.feeds.feed import Feed
from ratecard.model.row import FeedDocument
from ratecard_site.assets import asset_files
from ratecard_site.pages import page_files
from ratecard_site.search_index import index_files


def render_site(feed: FeedDocument, whole: Feed) -> dict[str, bytes]:
    """Give the site's files by their path in the published folder."""
    return page_files(feed) | asset_files() | index_files(feed)
