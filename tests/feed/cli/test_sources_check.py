import json

import pytest

from support.server import Reply
from support.tiny_source import backfilled

HOSTED = {f"deepinfra/acme/llm-{n}": ("deepinfra", "1", "2") for n in range(8)}


def catalog(*prices):
    pricing = ({"input_tokens": price, "output_tokens": 2} for price in prices)
    rows = [{"id": f"acme/llm-{n}", "metadata": {"pricing": one}} for n, one in enumerate(pricing)]
    return json.dumps({"data": rows}).encode()


@pytest.fixture
def store(cli, tmp_path):
    return backfilled(cli, tmp_path / "store", {"2026-01-01": HOSTED})


@pytest.fixture
def reading(cli, server, store):
    def run(reply, *command):
        url = server.serve("/models", reply)
        only = ("--only", "deepinfra", "--source-url", f"deepinfra={url}")
        return cli(*command, "--store", store, *only)

    return run


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_it_counts_rows_and_writes_only_the_captures_asked_for(reading, store, tmp_path):
    before, answer = contents(store), catalog(1, 1, 1, 1, 1, 1, 1, 1.5, 1, "soon")
    result = reading(answer, "sources", "--check", "--json", "--record", tmp_path / "kept")
    (found,) = json.loads(result.stdout)["sources"]
    assert [found[name] for name in ("read", "joined", "agreeing", "unread")] == [9, 8, 7, 1]
    assert (result.exit_code, contents(store)) == (0, before)
    assert len(list((tmp_path / "kept/deepinfra").iterdir())) == 1


def test_a_source_that_fails_is_named(reading):
    result = reading(Reply(status=404), "sources", "--check")
    assert (result.exit_code, "deepinfra: " in result.stdout, "404" in result.stdout) == (1, 1, 1)


def test_a_first_read_that_contradicts_many_rows_changes_none(reading, store, tmp_path):
    contrary = catalog(*[1.5] * 8)
    assert "needs a decision" in reading(contrary, "sources", "--check").stdout
    reading(contrary, "build", "--out", tmp_path / "public")
    rows = json.loads((store / "prices.json").read_bytes())["models"]
    assert {row["rates"]["input"] for row in rows.values() if row["resale"]} == {"1", "0.6", "0.3"}


def test_a_source_that_was_never_read_has_not_failed(cli, store):
    sources = json.loads((store / "prices.json").read_bytes())["sources"]
    assert (sources["kilo"]["checked"], sources["kilo"]["status"]) == (None, "ok")
    listed = cli("sources", "--store", store, "--without", "sellers").stdout
    assert ("never" in listed, "kilo" in listed) == (True, False)
