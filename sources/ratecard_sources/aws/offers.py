"""Fetching Bedrock's three offer files for a region, and reading their outer shape."""

from typing import Any

from pydantic import AliasPath, BaseModel, Field

from ratecard.model.observation import SourceError
from ratecard_sources.common.json_rows import read_json
from ratecard_sources.common.links import region_code, same_host_link
from ratecard_sources.common.meters import UtcDay
from ratecard_sources.common.source import Documents, Http, Request

OFFERS = ("AmazonBedrock", "AmazonBedrockFoundationModels", "AmazonBedrockService")


class _RegionFile(BaseModel):
    url: str = Field(alias="currentVersionUrl")


class _RegionIndex(BaseModel):
    regions: dict[str, _RegionFile] = Field(min_length=1)


class Offer(BaseModel):
    code: str = Field(alias="offerCode")
    published: UtcDay = Field(alias="publicationDate")
    products: dict[str, Any] = Field(min_length=1)
    terms: dict[str, Any] = Field(validation_alias=AliasPath("terms", "OnDemand"))


async def fetch(http: Http, request: Request) -> Documents:
    region = region_code(request.region)
    root, mark, query = request.url.partition("?")
    root, query = root.rstrip("/") + "/", mark + query
    documents: dict[str, bytes] = {}
    for code in OFFERS:
        body = await http.get(f"{root}offers/v1.0/aws/{code}/current/region_index.json{query}")
        regions = read_json(body, _RegionIndex, f"region index of {code}").regions
        # Not every offer is sold in every region.
        if region in regions:
            # Taken from the root, so that a mirror may live under a path.
            link = same_host_link(root, regions[region].url.removeprefix("/"))
            documents[f"{code}.json"] = await http.get(link + query)
    if not documents:
        raise SourceError(f"no Bedrock offer lists the region {region}")
    return documents


def read_offer(name: str, body: bytes) -> Offer:
    offer = read_json(body, Offer, name)
    promised = name.removesuffix(".json")
    if offer.code not in OFFERS or (promised in OFFERS and promised != offer.code):
        raise SourceError(f"{name}: holds the wrong offer, {offer.code[:60]!r}")
    return offer
