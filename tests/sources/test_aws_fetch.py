import json

import pytest

from ratecard.model.observation import SourceError
from ratecard_sources.aws import SOURCE
from ratecard_sources.aws.offers import OFFERS
from ratecard_sources.common.source import Capture
from support.clouds import by_name, fetched


def serve_offer(server, code, region="us-east-1", root="", link=None):
    path = f"/offers/v1.0/aws/{code}/20260611/{region}/index.json"
    index = {"regions": {region: {"regionCode": region, "currentVersionUrl": link or path}}}
    server.serve(
        f"{root}/offers/v1.0/aws/{code}/current/region_index.json", json.dumps(index).encode()
    )
    server.serve(root + path, code.encode())


@pytest.mark.vcr
@pytest.mark.block_network
def test_all_three_offers():
    """The cassette holds made-up offers in AWS's shape, recorded from a loopback server."""
    documents = fetched(SOURCE, "http://127.0.0.1")
    assert list(documents) == [f"{code}.json" for code in OFFERS]
    findings = SOURCE.parse(Capture("2026-06-14", documents))
    assert list(by_name(findings)) == ["claude-haiku-4-5", "claude-sonnet-4", "nova-pro"]


def test_an_offer_that_lacks_the_region_is_left_out_even_under_a_mirror_s_path(server):
    for code, region in zip(OFFERS, ["eu-west-1", "us-east-1", "eu-west-1"], strict=True):
        serve_offer(server, code, region, root="/mirror")
    assert fetched(SOURCE, f"{server.url}/mirror/", "eu-west-1") == {
        "AmazonBedrock.json": b"AmazonBedrock",
        "AmazonBedrockService.json": b"AmazonBedrockService",
    }


def test_a_region_that_no_offer_lists(server):
    for code in OFFERS:
        serve_offer(server, code)
    with pytest.raises(SourceError, match="no Bedrock offer lists the region eu-west-9"):
        fetched(SOURCE, server.url, "eu-west-9")


def test_one_failed_offer_fails_the_read(server):
    for code in OFFERS[:2]:
        serve_offer(server, code)
    with pytest.raises(SourceError, match="HTTP 404"):
        fetched(SOURCE, server.url)


def test_a_link_to_another_host_is_not_followed(server):
    # The same test server under another name, so that a request would be seen.
    serve_offer(server, OFFERS[0], link=server.url.replace("127.0.0.1", "localhost"))
    with pytest.raises(SourceError, match="another host"):
        fetched(SOURCE, server.url)
    assert len(server.requests) == 1
