import json
import random
from collections import defaultdict
from datetime import date

import pytest

from ratecard.feedfile.layout import dump_lines
from ratecard.identity import lab_of
from ratecard.identity.fact_ids import fact_id
from ratecard.model.facts import Facts
from ratecard.model.observation import ModelFacts, SourceInfo
from ratecard_pipeline.facts.merge import merged_facts
from ratecard_pipeline.facts.statements import restate, statements_in
from ratecard_pipeline.reconcile.source import SourceState

SOURCES = {
    "page": SourceInfo("page", "page", "u", "l", sellers=("openai",), facts_only=True),
    "kilo": SourceInfo("kilo", "catalog", "u", "l", gateway=True),
    "first": SourceInfo("first", "aggregator", "u", "l", precedence=1),
    "second": SourceInfo("second", "aggregator", "u", "l", precedence=2),
}
OLD, NEW = "gpt-4o-2024-08-06", "gpt-4o-2024-11-20"
ALIASES = {
    "gpt-4o": [OLD, NEW],
    "gpt-5": ["gpt-5-2025-08-07"],
    "o3": [],
    "azure/o3": [],
    "kilo/o3": [],
    "bedrock/claude-3-haiku": [],
    "claude-3-haiku": [],
}
ROWS = {
    id_: {
        "seller": id_.rpartition("/")[0] or lab_of(id_),
        "model": id_.rpartition("/")[2],
        "aliases": aliases,
    }
    for id_, aliases in ALIASES.items()
}


def said(name, seller="openai", **facts):
    return ModelFacts(seller, name, name, facts)


class Store:
    def __init__(self):
        self.sources = {name: SourceState(info) for name, info in SOURCES.items()}
        self.lines = {}

    def read(self, day="2026-06-01", **findings):
        for name, found in findings.items():
            source = self.sources[name]
            self.refused = defaultdict(list)
            stated = json.loads(json.dumps(statements_in(found, day, self.refused)))
            restate(source.facts, dict.fromkeys(source.facts) | stated, day)
            source.checked = day
        self.document = merged_facts(self.sources, ROWS, day)
        self.lines = self.document["models"]
        return self

    def __getitem__(self, id_):
        return Facts.from_row(id_, self.lines.get(id_))

    def end(self, row, name=""):
        line = self.lines.get(fact_id(row, ROWS[row], name, self.lines), {})
        return line.get("shutdown_on")


@pytest.fixture
def store():
    return Store()


def test_each_fact_comes_from_the_most_trusted_source_that_states_it(store):
    store.read(
        page=[said("o3", shutdown_on="2026-12-11")],
        first=[said("o3", shutdown_on="2027-01-01", max_output_tokens=100, context_tokens=900)],
        second=[said("o3", max_output_tokens=200, input_modalities=["image", "text"])],
    )
    facts = store["o3"]
    assert (facts.shutdown_on, facts.max_output_tokens) == (date(2026, 12, 11), 100)
    assert (facts.input_modalities, facts.released_on) == (("text", "image"), None)
    assert facts.sources == {
        "shutdown_on": "page",
        "context_tokens": "first",
        "max_output_tokens": "first",
        "input_modalities": "second",
    }


def test_a_catalog_wins_on_its_own_rows_only(store):
    def both(tokens):
        return [said("o3", seller, context_tokens=tokens) for seller in ("kilo", "openai")]

    store.read(kilo=both(1000), first=both(2000))
    assert (store["kilo/o3"].context_tokens, store["o3"].context_tokens) == (1000, 2000)


def test_capabilities_are_merged_one_by_one(store):
    store.read(
        first=[said("o3", capabilities={"tools": False})],
        second=[said("o3", capabilities={"tools": True, "reasoning": True})],
    )
    assert store["o3"].capabilities == {"tools": False, "reasoning": True}
    assert store["o3"].sources == {"capabilities": "first", "capabilities.reasoning": "second"}


def test_an_input_limit_is_the_window_only_for_want_of_one(store):
    store.read(first=[said("o3", max_input_tokens=272_000)])
    assert store["o3"][1:3] == (272_000, None)
    store.read(second=[said("o3", context_tokens=400_000)])
    assert store["o3"][1:3] == (400_000, 272_000)


@pytest.mark.parametrize(
    "absurd",
    [
        {"context_tokens": 0},
        {"context_tokens": 10**12},
        {"context_tokens": True},
        {"max_output_tokens": -1},
        {"cache_min_tokens": "1024"},
        {"released_on": "1970-01-01"},
        {"released_on": "2030-01-01"},
        {"shutdown_on": "soon"},
        {"shutdown_on": "2098-12-31"},
        {"input_modalities": ["smell"]},
        {"successor": "no-such-row"},
        {"successor": "o3"},
    ],
)
def test_an_absurd_value_is_not_published(store, absurd):
    assert store.read(first=[said("o3", **absurd)]).lines == {}


def test_an_absurd_value_is_reported_and_the_last_good_one_stands(store):
    store.read(first=[said("o3", context_tokens=900)])
    store.read("2026-06-02", first=[said("o3", context_tokens=-900)])
    assert store["o3"].context_tokens == 900
    assert store.refused == {"implausible context_tokens not taken": ["o3"]}


def test_an_output_longer_than_the_window_gives_way(store):
    store.read(
        first=[said("o3", context_tokens=900, max_output_tokens=1000)],
        second=[said("o3", max_output_tokens=100)],
    )
    assert store["o3"].max_output_tokens == 100


def test_a_date_belongs_to_one_seller(store):
    store.read(page=[said("o3", shutdown_on="2026-12-11")], first=[said("o3", "azure")])
    assert (store.end("o3"), store.end("azure/o3")) == ("2026-12-11", None)


def test_a_dropped_models_facts_stay_until_a_source_that_lists_it_differs(store):
    store.read(first=[said("o3", context_tokens=900, shutdown_on="2026-07-01")])
    store.read("2026-08-01", first=[])
    assert (store["o3"].context_tokens, store.end("o3")) == (900, "2026-07-01")
    store.read("2026-08-02", second=[said("o3", context_tokens=1000)])
    assert (store["o3"].context_tokens, store.end("o3")) == (1000, "2026-07-01")


@pytest.mark.parametrize("withdrawn", [{}, {"shutdown_on": "2098-12-31"}])
def test_a_date_follows_its_source(store, withdrawn):
    def news():
        return [store.lines["o3"].get(f"shutdown_{name}") for name in ("on", "seen", "was")]

    store.read(first=[said("o3", context_tokens=900)])
    store.read("2026-06-02", first=[said("o3", shutdown_on="2026-09-01")])
    assert news() == ["2026-09-01", "2026-06-02", None]
    for day in ("2026-06-03", "2026-06-03", "2026-06-04"):
        store.read(day, first=[said("o3", shutdown_on="2026-10-01")])
        assert news() == ["2026-10-01", "2026-06-03", "2026-09-01"]
    assert store.read("2026-06-05", first=[said("o3", **withdrawn)]).end("o3") is None


def test_a_page_that_shows_no_end_outranks_all_but_a_later_announcement(store):
    store.read(first=[said("o3", shutdown_on="2026-09-01")], page=[said("o3")])
    assert store.end("o3") is None
    store.read("2026-07-01", first=[said("o3", shutdown_on="2026-10-01")])
    assert store.end("o3") == "2026-10-01"
    assert store.read("2026-07-02", page=[said("o3")]).end("o3") is None


def test_a_model_that_its_gateway_still_sells_has_not_ended(store):
    store.read(first=[said("o3", "kilo", shutdown_on="2026-07-01")], kilo=[said("o3", "kilo")])
    assert store.end("kilo/o3") == "2026-07-01"
    assert store.read("2026-07-02", kilo=[said("o3", "kilo")]).end("kilo/o3") is None


def test_a_snapshot_ends_alone_and_the_last_one_ends_the_model(store):
    old = said(OLD, shutdown_on="2026-09-01", successor=NEW)
    store.read(page=[old])
    assert [store.end("gpt-4o", name) for name in ("gpt-4o", "gpt-4o-20240806", NEW)] == [
        *(None, "2026-09-01", None)
    ]
    assert store[OLD].successor == "gpt-4o"
    store.read(page=[old, said(NEW, shutdown_on="2026-10-01", successor="gpt-5-2025-08-07")])
    assert [store.end("gpt-4o", name) for name in ("gpt-4o", OLD, NEW)] == [
        *("2026-10-01", "2026-09-01", "2026-10-01")
    ]
    assert store["gpt-4o"].successor == "gpt-5"


@pytest.mark.parametrize(
    ("successor", "others"), [("gpt-5", []), ("gpt-5-2026-05-05", []), ("o3", [said("gpt-5")])]
)
def test_a_model_with_a_sign_of_life_outlives_its_only_snapshot(store, successor, others):
    store.read(
        first=[said("gpt-5-2025-08-07", shutdown_on="2026-09-01", successor=successor), *others]
    )
    assert (store.end("gpt-5"), store.end("gpt-5", "gpt-5-2025-08-07")) == (None, "2026-09-01")


@pytest.mark.parametrize(
    ("seller", "plain", "other", "row"),
    [
        ("anthropic", "claude-3-haiku", "claude-3-haiku-latest", "claude-3-haiku"),
        (
            *("bedrock", "anthropic.claude-3-haiku-v1:0", "eu.anthropic.claude-3-haiku-v1:0"),
            "bedrock/claude-3-haiku",
        ),
    ],
)
def test_an_alias_or_a_region_does_not_end_the_model(store, seller, plain, other, row):
    ending = said(other, seller, shutdown_on="2026-09-01", context_tokens=900)
    store.read(first=[ending, said(plain, seller)])
    assert (store.end(row), store[row].context_tokens) == (None, 900)


def test_routing_begins_on_its_day(store):
    store.read(page=[said("o3", shutdown_on="2026-09-01", routed_to="gpt-5")])
    assert store["o3"].routed_to is None
    assert store.read("2026-09-01")["o3"].routed_to == "gpt-5"


def test_only_rows_and_their_aliases_get_lines(store):
    ended = {"shutdown_on": "2026-09-01"}
    assert store.read(page=[said("o9", **ended), said("gpt-4o-2023-01-01", **ended)]).lines == {}


@pytest.mark.parametrize("seed", range(20))
def test_neither_order_nor_a_second_reading_changes_a_byte(seed):
    chance = random.Random(seed)
    names = [OLD, NEW, "gpt-4o", "gpt-5", "gpt-5-2025-08-07", "o3"]
    values = {
        "context_tokens": [0, 900, 1000],
        "capabilities": [{"tools": True, "caching": False}, {"reasoning": True}],
        "shutdown_on": ["2026-06-02", "2026-09-01", "2098-12-31"],
        "successor": names,
    }

    def finding():
        stated = chance.sample(list(values), chance.randrange(4))
        return said(chance.choice(names), **{name: chance.choice(values[name]) for name in stated})

    one, other = Store(), Store()
    other.sources = dict(reversed(other.sources.items()))
    for day in ("2026-06-01", "2026-06-02", "2026-06-03"):
        findings = {name: [finding() for _ in range(6)] for name in SOURCES}
        one.read(day, **findings)
        for _ in range(2):
            other.read(day, **{name: chance.sample(found, 6) for name, found in findings.items()})
            assert dump_lines(other.document) == dump_lines(one.document)
        for name, source in one.sources.items():
            assert dump_lines({"f": source.facts}) == dump_lines({"f": other.sources[name].facts})
