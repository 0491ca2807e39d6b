import json
import re

import pytest

from ratecard_site import render_site
from support import site_feed


@pytest.fixture(scope="module")
def files():
    return render_site(site_feed.small())


def test_the_order_of_rows_does_not_change_a_byte(files):
    feed = site_feed.small()
    feed.rows = dict(reversed(feed.rows.items()))
    assert render_site(feed) == files


def test_the_inputs_are_left_as_they_were():
    feed, untouched = site_feed.small(), site_feed.small()
    render_site(feed)
    for part in ("header", "rows", "history", "unit_rows", "fact_rows"):
        assert getattr(feed, part) == getattr(untouched, part)


def test_the_site_keeps_to_its_own_paths(files):
    assert all(re.fullmatch(r"\w+\.html|(assets|site-data)/.+", path) for path in files)


def test_each_vendored_library_ships_with_its_licence(files):
    vendored = [path.split("/")[2:] for path in files if path.startswith("assets/vendor/")]
    licensed = {library for library, name in vendored if name.startswith("LICEN")}
    assert licensed == {library for library, _ in vendored} == {"big.js", "inter", "uplot"}


def test_every_real_row_is_published_once_in_no_more_files_than_a_small_feed(files):
    feed = site_feed.bundled()
    real = render_site(feed)
    shards = [json.loads(body) for path, body in real.items() if "site-data/models/" in path]
    offers = [offer for shard in shards for offer in shard if "rowId" not in offer]
    rows = dict(feed.unit_rows.items()) | dict(feed.rows.items())
    assert {offer["id"]: offer["row"] for offer in offers} == rows
    assert len(offers) == len(rows)
    assert all(offer["confirmedOn"] for offer in offers if offer["row"]["status"] == "confirmed")
    assert real.keys() == files.keys()
