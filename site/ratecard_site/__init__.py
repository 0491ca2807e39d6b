"""The static site that is published beside the feed."""

from ratecard.feedfile.feed import Feed
from ratecard_site.assets import asset_files
from ratecard_site.offers import offers_of
from ratecard_site.pages import page_files
from ratecard_site.search_index import entries_of, index_files
from ratecard_site.shards import shard_files


def render_site(feed: Feed) -> dict[str, bytes]:
    """Give the site's files by their path in the published folder."""
    offers = offers_of(feed)
    entries = entries_of(feed, offers)
    withheld = feed.units.header.get("withheld", {}) | feed.header.get("withheld", {})
    return (
        page_files(feed, entries, withheld)
        | asset_files()
        | index_files(entries, withheld)
        | shard_files(feed, offers, entries)
    )
