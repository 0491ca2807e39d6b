from urllib.parse import parse_qs, urlsplit

import pytest

from ratecard.model.observation import SourceError
from ratecard.model.price import BASE
from ratecard_sources.azure import SOURCE
from ratecard_sources.azure.pages import MAX_PAGES
from ratecard_sources.common import http
from ratecard_sources.common.links import same_host_link
from ratecard_sources.common.source import Capture
from support.clouds import azure_item, azure_page, fetched, usd
from support.server import Reply

INPUT, OUTPUT = azure_item("5.4 inp Gl 1M", 2.5), azure_item("5.4 opt Gl 1M", 15)
WHOLE = azure_page([INPUT, OUTPUT])


@pytest.fixture(autouse=True)
def no_backoff(monkeypatch):
    monkeypatch.setattr(http, "_backoff", lambda state: 0)


@pytest.mark.vcr
@pytest.mark.block_network
def test_two_pages_and_a_rate_limit():
    """The cassette holds made-up pages in Azure's shape, recorded from a loopback server."""
    documents = fetched(SOURCE, "http://127.0.0.1/api/retail/prices")
    assert list(documents) == ["page-001.json", "page-002.json"]
    [found] = SOURCE.parse(Capture("2026-08-11", documents))
    assert found.price == {BASE: usd(input=2.5, output=15)}


def test_the_filter_names_the_service_and_the_region(server):
    fetched(SOURCE, server.serve("/prices", WHOLE), "swedencentral")
    assert parse_qs(urlsplit(server.requests[0]).query) == {
        "api-version": ["2023-01-01-preview"],
        "$filter": ["serviceName eq 'Foundry Models' and armRegionName eq 'swedencentral'"],
    }


def test_a_region_cannot_rewrite_the_filter(server):
    with pytest.raises(SourceError, match="not a region code"):
        fetched(SOURCE, server.serve("/prices", WHOLE), "x' or type eq 'y")
    assert not server.requests


@pytest.mark.parametrize(
    ("failure", "cause"),
    [
        (b"Too many requests", "too many requests"),
        (b'{"Error": {"Message": "Too many requests."}}', "too many requests"),
        (azure_page([]), "no items"),
        (Reply(status=429, headers={"x-ms-ratelimit-retailPrices-retry-after": 0}), "HTTP 429"),
    ],
)
def test_a_failure_is_tried_again_and_then_named(server, failure, cause):
    assert fetched(SOURCE, server.serve("/once", failure, WHOLE)) == {"page-001.json": WHOLE}
    with pytest.raises(SourceError, match=cause):
        fetched(SOURCE, server.serve("/always", failure))


def test_the_last_page_may_be_empty(server):
    first = azure_page([INPUT, OUTPUT], server.serve("/rest", azure_page([])))
    [found] = SOURCE.parse(Capture("2026-08-11", fetched(SOURCE, server.serve("/prices", first))))
    assert found.rows == 2


def test_a_link_to_another_host_is_not_followed(server):
    # The same test server under another name, so that a request would be seen.
    elsewhere = server.serve("/rest", WHOLE).replace("127.0.0.1", "localhost")
    with pytest.raises(SourceError, match="another host"):
        fetched(SOURCE, server.serve("/prices", azure_page([INPUT], elsewhere)))
    assert len(server.requests) == 1


def test_the_default_port_is_the_same_host():
    link = same_host_link("https://a.test/prices", "https://a.test:443/prices?$skip=1000")
    assert link == "https://a.test/prices?$skip=1000"


@pytest.mark.parametrize(
    "link", ["https://a.test:444/", "http://a.test/", "//b.test/", "https://a.test@b.test/"]
)
def test_another_port_scheme_or_name_is_another_host(link):
    with pytest.raises(SourceError, match="another host"):
        same_host_link("https://a.test/prices", link)


def test_endless_paging_is_cut_off(server):
    with pytest.raises(SourceError, match="paging did not end"):
        fetched(SOURCE, server.serve("/prices", azure_page([INPUT], "/prices")))
    assert len(server.requests) == MAX_PAGES
