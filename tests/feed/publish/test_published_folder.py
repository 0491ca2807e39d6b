import gzip
import json
from hashlib import sha256
from urllib.parse import urljoin
from xml.etree import ElementTree

import pytest

from ratecard import PriceTable
from ratecard.feedfile.feed import Feed
from ratecard.feedfile.schemas import schema_faults
from ratecard_pipeline.publish.changes import change_files
from support.tiny_source import backfilled

ATOM = "{http://www.w3.org/2005/Atom}"
URL = "https://prices.example/feed"
DAYS = {
    "2025-01-01": {},
    "2025-06-01": {
        "gpt-4o": ("openai", "3", "10"),
        "gpt-5": ("openai", "1.25", "10"),
        "groq/qwen3-32b": None,
        "groq/overpriced": ("groq", "900", "900"),
    },
}


@pytest.fixture
def store(cli, tmp_path):
    return backfilled(cli, tmp_path / "store", DAYS)


def build(cli, store, out, *args):
    result = cli("build", "--offline", "--store", store, "--out", out, *args)
    assert result.exit_code == 0, result.output
    return out


@pytest.fixture
def out(cli, store, tmp_path):
    return build(cli, store, tmp_path / "public", "--url", URL)


def read(path):
    return json.loads(path.read_bytes())


def contents(folder):
    return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def test_without_a_url_the_published_feed_is_the_stores(cli, store, tmp_path):
    out = build(cli, store, tmp_path / "public")
    assert (out / "prices.json").read_bytes() == (store / "prices.json").read_bytes()


@pytest.mark.parametrize("url", [URL, f"{URL}/", f"{URL}/prices.json"])
def test_each_feed_names_its_own_url(cli, store, tmp_path, url):
    out = build(cli, store, tmp_path / "public", "--url", url)
    for path in ("prices.json", "labs.json", "sellers/groq.json"):
        assert read(out / path)["url"] == f"{URL}/{path}"
    assert "url" not in read(store / "prices.json")


@pytest.mark.parametrize("url", ["prices.example", "ftp://x.example", "https://x.example/?a"])
def test_an_address_that_cannot_be_a_folder_is_refused(cli, tmp_path, url):
    out = tmp_path / "public"
    result = cli("build", "--offline", "--store", tmp_path / "store", "--out", out, "--url", url)
    assert result.exit_code == 2
    assert not out.exists()


def test_the_smaller_feeds_are_valid_and_hold_the_same_rows(cli, out):
    rows = read(out / "prices.json")["models"]
    assert read(out / "labs.json")["models"] == {k: v for k, v in rows.items() if "/" not in k}
    together = {}
    for path in (out / "sellers").iterdir():
        assert cli("validate", path).exit_code == 0
        assert {row["seller"] for row in PriceTable.load(path).rows.values()} == {path.stem}
        assert ("withheld" in read(path)) == (path.stem == "groq")
        together |= read(path)["models"]
    assert together == rows


def test_the_same_inputs_give_the_same_bytes(cli, store, out, tmp_path):
    first = contents(out)
    assert contents(build(cli, store, tmp_path / "again", "--url", URL)) == first
    assert contents(build(cli, store, out, "--url", URL)) == first


def test_the_checksums_cover_every_live_file(out):
    listed = dict(line.split("  ")[::-1] for line in (out / "SHA256SUMS").read_text().splitlines())
    assert listed == {
        path.as_posix(): sha256(content).hexdigest()
        for path, content in contents(out).items()
        if path.parts[0] not in ("snapshots", "SHA256SUMS", ".lock")
    }


def test_a_later_build_removes_only_its_own_old_files_and_keeps_snapshots(cli, out, tmp_path):
    (out / "CNAME").write_text("prices.example")
    (first,) = read(out / "snapshots/index.json")["snapshots"]
    no_groq = {"groq/llama-3.3-70b": None, "groq/qwen3-32b": None}
    build(cli, backfilled(cli, tmp_path / "other", {"2025-06-01": no_groq}), out, "--url", URL)

    assert not (out / "sellers/groq.json").exists()
    assert (out / "CNAME").exists()
    index = read(out / "snapshots/index.json")
    assert not list(schema_faults(index, "snapshots"))
    newest, older = index["snapshots"]
    assert (newest["id"], older) == (read(out / "prices.json")["snapshot"], first)
    assert newest["date"] == older["date"] == newest["id"][:10]
    for file in (*newest["files"].values(), *older["files"].values()):
        assert sha256((out / file["path"]).read_bytes()).hexdigest() == file["sha256"]


def test_a_damaged_index_stops_the_build(cli, store, out):
    (out / "snapshots/index.json").write_text("{")
    result = cli("build", "--offline", "--store", store, "--out", out)
    assert result.exit_code == 1
    assert "index.json is damaged" in result.output


def test_changes_list_the_last_ninety_days(out):
    changes = read(out / "changes.json")
    assert not list(schema_faults(changes, "changes"))
    assert [(c["date"], c["id"], c["type"]) for c in changes["changes"]] == [
        ("2025-06-01", "gpt-4o", "price"),
        ("2025-06-01", "gpt-5", "added"),
        ("2025-06-01", "groq/qwen3-32b", "retired"),
    ]
    rise = changes["changes"][0]
    assert rise["moves"] == [{"rate": "input", "old": "2.5", "new": "3", "percent": "20"}]
    assert (rise["cause"], rise["says"]) == ("reported", "reported by litellm alone")
    assert read(out / "changes/groq.json")["changes"] == changes["changes"][2:]
    assert read(out / "changes/anthropic.json")["changes"] == []


def test_atom_has_an_entry_for_each_seller_and_day(out):
    def entries(path):
        return ElementTree.parse(out / path).findall(f"{ATOM}entry")

    openai, groq = entries("changes.atom")
    assert openai.findtext(f"{ATOM}title") == "openai: 1 reportedly repriced, 1 added"
    assert "input 2.5 → 3 (+20%)" in "".join(openai.itertext())
    (same,) = entries("changes/groq.atom")
    assert same.findtext(f"{ATOM}id") == groq.findtext(f"{ATOM}id") != openai.findtext(f"{ATOM}id")
    assert entries("changes/anthropic.atom") == []


@pytest.mark.parametrize("url", [None, f"{URL}/prices.json"])
def test_every_link_in_atom_leads_to_a_published_file(cli, store, tmp_path, url):
    out = build(cli, store, tmp_path / "public", *(("--url", url) if url else ()))
    links = {
        urljoin(f"{URL}/{path.relative_to(out).as_posix()}", link.get("href")).partition("?")[0]
        for path in out.rglob("*.atom")
        for link in ElementTree.parse(path).iter(f"{ATOM}link")
    }
    assert f"{URL}/changes.html" in links
    assert [link for link in links if not (out / link.removeprefix(f"{URL}/")).is_file()] == []


def test_source_text_stays_text_in_atom(store):
    feed, history = read(store / "prices.json"), read(store / "history.json")
    for document in (feed, history):
        document["models"]["<script>&\x00\ud800"] = document["models"].pop("gpt-5")
    files = change_files(
        Feed(feed, feed["models"], lambda key: history if key == "history" else {})
    )
    atom = ElementTree.fromstring(files["changes.atom"])
    assert r"<script>&\x00\ud800 added" in "".join(atom.itertext())


def test_the_real_labs_file_is_small(public):
    assert len(gzip.compress((public / "labs.json").read_bytes())) < 60_000


@pytest.mark.parametrize("name", ["changes", "facts", "billing-rules"])
def test_the_real_files_follow_their_schemas(public, name):
    assert not list(schema_faults(read(public / f"{name}.json"), name))


def test_pruning_keeps_the_newest_snapshots_and_what_is_not_ours(cli, out, tmp_path):
    (out / "snapshots/notes").mkdir()
    for day in ("2025-07-01", "2025-08-01"):
        store = backfilled(cli, tmp_path / day, {day: {}})
        build(cli, store, out, "--keep-snapshots", 2)
    kept = [entry["id"] for entry in read(out / "snapshots/index.json")["snapshots"]]
    assert [name[:10] for name in kept] == ["2025-08-01", "2025-07-01"]
    assert {path.name for path in (out / "snapshots").iterdir()} == {*kept, "index.json", "notes"}


def test_a_pin_of_a_store_names_the_snapshot_that_the_build_made(cli, store, out, tmp_path):
    cli("pin", "gpt-4o", "--feed", store / "prices.json", "--to", tmp_path / "pin.json")
    assert read(tmp_path / "pin.json")["pin"]["snapshot"] == read(out / "prices.json")["snapshot"]
