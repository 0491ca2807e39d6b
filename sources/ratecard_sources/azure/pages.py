"""Fetching the API's pages, and checking that a capture holds all of them."""

import re
from typing import Any, Literal
from urllib.parse import quote

from pydantic import BaseModel, Field

from ratecard.model.observation import SourceError
from ratecard.text import without_secrets
from ratecard_sources.common.json_rows import read_json
from ratecard_sources.common.links import region_code, same_host_link
from ratecard_sources.common.source import Documents, Http, Request, Transient

MAX_PAGES = 20  # of 1,000 items; a region fills two or three
_NEXT_LINK = re.compile(rb'("NextPageLink"\s*:\s*)"(?:[^"\\]|\\.)*"')
_NO_ITEMS = "no items: the region is unknown, or Azure renamed the service"


class _Page(BaseModel):
    currency: Literal["USD"] = Field("USD", alias="BillingCurrency")
    items: list[Any] = Field(alias="Items")
    next_link: str | None = Field(None, alias="NextPageLink")


async def fetch(http: Http, request: Request) -> Documents:
    wanted = f"serviceName eq 'Foundry Models' and armRegionName eq '{region_code(request.region)}'"
    query = f"api-version=2023-01-01-preview&$filter={quote(wanted)}"
    url = f"{request.url}{'&' if '?' in request.url else '?'}{query}"
    documents: dict[str, bytes] = {}

    def check(body: bytes) -> None:
        # Azure reports throttling and empty answers with status 200.
        try:
            page = read_json(body, _Page)
        except SourceError as error:
            throttled = b"too many requests" in body[:1000].lower()
            raise Transient("too many requests" if throttled else str(error)) from error
        # Only a last page can be empty, after a full one.
        if not page.items and (page.next_link or not documents):
            raise Transient(_NO_ITEMS)

    for number in range(1, MAX_PAGES + 1):
        body = await http.get(url, check)
        link = read_json(body, _Page).next_link
        if link and without_secrets(request.url) != request.url:
            # A mirror's link may repeat the token in its URL, and a capture may be published.
            body = _NEXT_LINK.sub(rb'\1"withheld"', body)
        documents[_page_name(number)] = body
        if not link:
            return documents
        url = same_host_link(url, link)
    raise SourceError(f"paging did not end within {MAX_PAGES} pages")


def items_of(documents: Documents) -> list[Any]:
    """Join a capture's pages, refusing a set that lacks one."""
    names = sorted(documents)
    items: list[Any] = []
    for number, name in enumerate(names, 1):
        if re.fullmatch(r"page-\d{3}\.json", name) and name != _page_name(number):
            raise SourceError(f"incomplete set of pages: {_page_name(number)} is missing")
        page = read_json(documents[name], _Page, name)
        if page.next_link and number == len(names):
            raise SourceError(f"incomplete set of pages: {name} links to a page that is missing")
        if not page.next_link and number < len(names):
            raise SourceError(f"{name} is a last page, but {names[number]} follows it")
        items += page.items
    if not items:
        raise SourceError(_NO_ITEMS)
    return items


def _page_name(number: int) -> str:
    return f"page-{number:03}.json"
