"""From a published price back to the source's own entry: find the capture, hash it, parse it."""

import gzip
import zlib
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from ratecard.errors import FeedError, RatecardError
from ratecard.feedfile.places import beside, is_url, shown
from ratecard.feedfile.reader import NotThere, Reader
from ratecard.model.observation import SourceError
from ratecard.model.price import Price
from ratecard.model.row import KeptCapture
from ratecard.table import MAX_BYTES, TIMEOUT
from ratecard.wording.prices import short_price
from ratecard_pipeline.compare import agree, differing, headline, overlaid, same_for, slots, without
from ratecard_pipeline.ingest.capture import Parsed
from ratecard_pipeline.log import Claim, decoded
from ratecard_pipeline.reconcile.replay import alias_key
from ratecard_sources.common.captures import LISTING, capture_hash, kept_folder, read_capture
from ratecard_sources.common.source import Capture, Source

_ENDINGS = (".json", ".md", ".html")


class NoEvidence(RatecardError):
    """A capture is missing or altered, or does not give the published price."""


class Found(NamedTuple):
    capture: Capture
    place: str


def find_capture(name: str, wanted: list[KeptCapture], where: str | None) -> Found:
    """Give the first of the wanted captures that is there. `where` is a folder or an address."""
    hashes, altered = {one["sha256"]: one["day"] for one in reversed(wanted)}, ""
    folder = Path(where) if where and not is_url(where) else None
    try:
        found = _on_disk(name, wanted, folder) if folder else _online(name, wanted, where)
        for capture, place in found:
            if day := hashes.get(digest := capture_hash(capture)):
                return Found(Capture(day, capture.documents), place)
            if capture.day in hashes.values():
                altered = altered or f"{place} was altered: its SHA-256 is {digest}"
    except (SourceError, FeedError, OSError, EOFError, zlib.error) as error:
        raise NoEvidence(f"cannot read the capture of {name}: {error}") from error
    first = wanted[0]
    if altered:
        raise NoEvidence(f"{altered}, and the feed names {first['sha256']}")
    what = f"the capture of {name} of {first['day']} (SHA-256 {first['sha256']})"
    if address := where or first.get("url"):
        raise NoEvidence(f"{what} is missing from {shown(address)}")
    raise NoEvidence(f"{what} was not kept; if you have it, name its folder with --captures")


def _on_disk(name: str, wanted: list[KeptCapture], folder: Path) -> Iterator[Found]:
    days = tuple(one["day"] for one in wanted)
    # A capture under another day's name is found too, by its hash.
    for path in sorted((folder / name).glob("[0-9]*"), key=lambda p: not p.name.startswith(days)):
        yield Found(read_capture(path, path.name[:10], MAX_BYTES), str(path))


def _online(name: str, wanted: list[KeptCapture], base: str | None) -> Iterator[Found]:
    for one in wanted:
        urls = [one["url"]] if "url" in one else []
        if base:
            kept, recorded = kept_folder(name, one["day"], one["sha256"]), f"{name}/{one['day']}"
            paths = [f"{kept}/{name}{end}" for end in _ENDINGS] + [f"{kept}/{LISTING}"]
            paths += [f"{recorded}{end}{zipped}" for end in _ENDINGS for zipped in ("", ".gz")]
            folder, mark, query = base.partition("?")
            urls = [f"{folder.rstrip('/')}/{path}{mark}{query}" for path in paths]
        for url in urls:
            try:
                yield Found(Capture(one["day"], _documents(url)), shown(url))
            except NotThere:
                continue


def _documents(url: str) -> dict[str, bytes]:
    if not is_url(url):
        raise FeedError(f"{url} is no web address")
    read = Reader(TIMEOUT, MAX_BYTES).read
    body, name = read(url)[0], shown(url).rpartition("/")[2]
    if name == LISTING:
        names = [line.partition("  ")[2] for line in body.decode("utf-8", "replace").splitlines()]
        return {one: read(beside(url, quote(one, safe="")))[0] for one in names}
    if name.endswith(".gz"):
        body = gzip.GzipFile(fileobj=BytesIO(body)).read(MAX_BYTES)
    return {name.removesuffix(".gz"): body}


def claim_in(source: Source, capture: Capture, key: str) -> Claim:
    """Parse a capture as a build does, and give what it says of one row."""
    try:
        claims = Parsed(source, capture).content.claims
    except SourceError as error:
        raise NoEvidence(f"the capture cannot be parsed: {error}") from error
    for own, claim in sorted(claims.items(), key=lambda item: (item[0] != key, item[0])):
        if claim and key in (own, *(alias_key(own, claim.seller, a) for a in claim.aliases)):
            return claim
    raise NoEvidence(f"the capture of {source.info.name} of {capture.day} does not list this row")


def unshown(source: Source, claim: Claim, price: Price) -> Price:
    """Give the published rates that a claim does not state. Its input and output must agree."""
    same = same_for(source.info)
    stated = [decoded(raw) for raw in (claim.price, *(raw for _, raw in reversed(claim.past)))]
    agreeing = [one for one in stated if agree(headline(price), one, same)]
    if not agreeing:
        ours, theirs = short_price(price), short_price(stated[0])
        raise NoEvidence(f"the capture gives {theirs}, and the feed {ours}")
    rests = [overlaid(without(price, one), differing(price, one, same)) for one in agreeing]
    best = min(rests, key=lambda rest: len(list(slots(rest))))
    return {when: rates for when, rates in best.items() if rates}
