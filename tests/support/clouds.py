"""Small catalogs in the shape that Azure and AWS serve, and ways to read them."""

import asyncio
import json
from decimal import Decimal

import httpx

from ratecard.model.observation import Observation
from ratecard_sources.common.captures import read_capture
from ratecard_sources.common.http import LimitedHttp
from ratecard_sources.common.source import Request


def azure_item(meter, price, product="Azure OpenAI GPT5", start="2026-03-01", end=None, **fields):
    return {
        "currencyCode": "USD",
        "retailPrice": price,
        "armRegionName": "eastus2",
        "effectiveStartDate": f"{start}T00:00:00Z",
        **({"effectiveEndDate": f"{end}T23:59:00Z"} if end else {}),
        "meterName": f"{meter} Tokens",
        "productName": product,
        "unitOfMeasure": "1M",
        "type": "Consumption",
        **fields,
    }


def azure_page(items, next_link=None):
    page = {"BillingCurrency": "USD", "Items": items, "NextPageLink": next_link}
    return json.dumps(page).encode()


def aws_product(usagetype, price, unit="1K tokens", description="", **attributes):
    dimension = {"unit": unit, "description": description, "pricePerUnit": {"USD": price}}
    return {"usagetype": f"USE1-{usagetype}", "regionCode": "us-east-1", **attributes}, [dimension]


def aws_offer(products, code="AmazonBedrock", published="2026-06-11"):
    offer = {
        "offerCode": code,
        "publicationDate": f"{published}T20:00:55Z",
        "products": {},
        "terms": {"OnDemand": {}},
    }
    for number, (attributes, dimensions) in enumerate(products):
        sku = f"SKU{number}"
        offer["products"][sku] = {"sku": sku, "attributes": attributes}
        term = {"priceDimensions": dict(enumerate(dimensions))}
        offer["terms"]["OnDemand"][sku] = {f"{sku}.TERM": term}
    return json.dumps(offer).encode()


def fetched(source, url, region=None):
    async def run():
        async with httpx.AsyncClient(trust_env=False) as client:
            http = LimitedHttp(client, seconds=10, max_bytes=1 << 20)
            return await source.fetch(http, Request(url, region or source.region))

    return asyncio.run(run())


def capture_at(path):
    return read_capture(path, path.name[:10], max_bytes=1 << 25)


def by_name(findings):
    return {found.name: found for found in findings if isinstance(found, Observation)}


def rows_in(findings):
    return sum(found.rows if isinstance(found, Observation) else 1 for found in findings)


def usd(**rates):
    return {name: Decimal(str(amount)) for name, amount in rates.items()}
