"""The static site that is published beside the feed."""

from ratecard.feedfile.feed import Feed
from ratecard_site.assets import asset_files
from ratecard_site.offers import offers_of
from ratecard_site.pages import page_files
from ratecard_site.search_index import index_files
from ratecard_site.shards import shard_files


def render_site(feed: Feed) -> dict[str, bytes]:
    """Give the site's files by their path in the published folder."""
    offers = offers_of(feed)
    return (
        page_files(feed, offers)
        | asset_files()
        | index_files(feed, offers)
        | shard_files(feed, offers)
    )
