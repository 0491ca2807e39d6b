import pytest

from ratecard import PriceTable
from support.small_feeds import HISTORY, ROWS, document, write


@pytest.fixture
def feed(tmp_path):
    return write(tmp_path, document(*ROWS, history=HISTORY), "feed.json")


@pytest.fixture
def table(feed):
    return PriceTable.load(feed)
