"""A store of each earlier release migrates whole."""

import json
import shutil
from pathlib import Path

import pytest

from released.make_fixtures import MOVES, SONNET, capture
from support.tiny_source import litellm_table

TABLES = {"prices.json": "history.json", "unit-prices.json": "unit-history.json"}


@pytest.fixture(params=["ca61c18", "826712c"])
def old(request, tmp_path, monkeypatch):
    folder = Path(__file__).with_name(request.param) / "store"
    shutil.copytree(folder, tmp_path / "store")
    monkeypatch.chdir(tmp_path)
    return folder


def models(folder, name="prices.json"):
    path = Path(folder, name)
    return json.loads(path.read_bytes())["models"] if path.exists() else {}


def picked(holder, *names):
    return [holder.get(name) for name in ("rates", "variants", *names)]


def build(cli, *options):
    result = cli("build", "--no-publish", "--store", "store", *(options or ["--offline"]))
    assert result.exit_code == 0, result.output


def test_its_prices_history_aliases_and_facts_stay(cli, old):
    for _ in range(2):
        build(cli)
        for prices, history in TABLES.items():
            rows, periods = models("store", prices), models("store", history)
            for name, row in models(old, prices).items():
                assert picked(rows[name], "aliases", "retired_on") == picked(
                    row, "aliases", "retired_on"
                )
                days = ("from", "until", "source")
                assert [picked(p, *days) for p in periods[name]] == [
                    picked(p, *days) for p in models(old, history)[name]
                ]
        assert models(old, "facts.json").items() <= models("store", "facts.json").items()
    assert not Path("store/observations").exists()


def test_what_people_decided_outlasts_the_next_reading(cli, old):
    capture("next/litellm/2026-04-06.json", litellm_table(SONNET | MOVES))
    build(cli, "--captures", "next")
    rows = models("store")
    assert rows["acme/acme-1"]["correction"]["reason"] == "No source lists it."
    assert (rows["groq/qwen3-32b"]["rates"]["input"], rows["groq/qwen3-32b"]["status"]) == (
        "1.5",
        "single",
    )
    assert [entry.get("settled") for entry in rows["gpt-4o-mini"]["dissent"]] == [True]
    assert [rows[name]["status"] for name in ("claude-haiku-4-5", "groq/llama-3.3-70b")] == [
        "held",
        "disputed",
    ]


def test_a_stored_hold_can_be_accepted(cli, old):
    assert cli("accept", "claude-haiku-4-5", "--store", "store").exit_code == 0
    periods = models("store", "history.json")["claude-haiku-4-5"]
    assert [(p["from"], p["rates"]["input"]) for p in periods] == [
        ("2026-03-01", "1"),
        ("2026-04-01", "10"),
    ]


def test_a_later_change_adds_to_its_history(cli, old):
    capture(
        "next/litellm/2026-06-01.json",
        litellm_table(SONNET | MOVES | {"gpt-4o": ("openai", "1", "4")}),
    )
    build(cli, "--captures", "next")
    assert [p["rates"]["input"] for p in models("store", "history.json")["gpt-4o"]] == [
        "2.5",
        "2",
        "1",
    ]


def test_a_damaged_store_is_named_and_left_alone(cli, old):
    Path("store/observations/modelsdev.json").unlink()
    result = cli("build", "--offline", "--no-publish", "--store", "store")
    assert (result.exit_code, "modelsdev.json is missing" in result.output) == (1, True)
    assert not Path("store/log").exists()
