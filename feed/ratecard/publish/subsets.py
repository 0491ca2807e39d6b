"""`prices.json` as published, and the smaller feeds that are cut from its lines."""

from collections import defaultdict
from collections.abc import Iterable
from urllib.parse import urljoin

from ratecard.feeds.layout import dump_lines
from ratecard.identity import lab_of
from ratecard.model.price import Json
from ratecard.model.row import FeedDocument, Header

_MODELS, _END = b'\n"models":{\n', b"\n}\n}\n"


def feed_files(feed: FeedDocument, stored: bytes) -> dict[str, bytes]:
    """`stored` is a file with the rows of `feed`; its lines are reused, not serialized again."""
    body = stored.partition(_MODELS)[2].removesuffix(_END)
    lines = dict(zip(sorted(feed["models"]), body.split(b",\n"), strict=True))
    members: dict[str, list[str]] = defaultdict(list)
    for name in lines:
        members[f"sellers/{feed['models'][name]['seller']}.json"].append(name)
        if "/" not in name:
            members["labs.json"].append(name)
    withheld: dict[str, Json] = defaultdict(dict)
    for name, hold in feed.get("withheld", {}).items():
        host, slash, _ = name.partition("/")
        withheld[f"sellers/{host if slash else lab_of(name)}.json"][name] = hold
        if not slash:
            withheld["labs.json"][name] = hold

    files = {"prices.json": _file(feed, [body])}
    for path, names in members.items():
        header = {**feed, "rows": len(names), "withheld": withheld[path]}
        if not withheld[path]:
            del header["withheld"]
        if "url" in feed:
            header["url"] = urljoin(feed["url"], path)
        files[path] = _file(header, map(lines.__getitem__, names))
    return files


def _file(header: Header, lines: Iterable[bytes]) -> bytes:
    head = dump_lines({name: value for name, value in header.items() if name != "models"})
    return b"".join((head.removesuffix(b"\n}\n"), b",", _MODELS, b",\n".join(lines), _END))
