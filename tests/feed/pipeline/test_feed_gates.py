import copy
import json

import pytest
from jsonschema import Draft202012Validator

from ratecard.model.price import When
from ratecard_pipeline.feed_gates import feed_faults
from support.claims import World, rates, says

TODAY = "2026-02-01"
_listed = says("2/8", "gpt-4o", variants={When("us", "batch", 9): rates("1/4")}, entry="2025-01-01")
FEED = World().hear(TODAY, "litellm", _listed).read(TODAY, "modelsdev", says("3/8", "gpt-4o")).feed


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"rates": {"input": 2, "output": "8"}}, "schema: models > gpt-4o > rates > input"),
        ({"rates": {"input": "-2", "output": "8"}}, "schema"),
        ({"first_seen": "2026-02-30"}, "schema"),
        ({"rates": {"input": "2"}}, "half a pair"),
        ({"source": "a-blog"}, "provenance"),
        ({"as_of": None}, "provenance"),
        ({"resale": True}, "resale"),
        ({"seller": "vertex"}, "resale"),
        ({"as_of": "2026-02-02"}, "future date"),
    ],
)
def test_a_wrong_row_stops_the_feed(change, message):
    feed = copy.deepcopy(FEED)
    feed["models"]["gpt-4o"] |= change
    assert feed_faults(feed, {}, TODAY)[0].startswith(message)


def test_a_feed_dated_after_today_fails():
    assert "future date" in feed_faults(FEED, {}, "2026-01-31")[0]


def test_validate_counts_live_rows_against_the_feed_before():
    gone = {"status": "retired", "retired_on": TODAY}
    cut = {**FEED, "models": {name: row | gone for name, row in FEED["models"].items()}}
    assert [fault.split(";")[0] for fault in feed_faults(cut, FEED, TODAY)] == [
        "canary: gpt-4o is gone",
        "table shrunk: 13 of 13 live rows are gone",
    ]
    assert feed_faults(FEED | {"rows": 14}, {}, TODAY) == [
        "table shrunk: it states 14 rows and holds 13"
    ]


@pytest.mark.parametrize("name", ["prices", "history", "unit-prices", "unit-history", "facts"])
def test_a_published_file_passes_its_published_schema_in_another_validator(public, name):
    schema, document = (
        json.loads((public / path).read_bytes())
        for path in (f"schema/{name}.schema.json", f"{name}.json")
    )
    document["models"] = dict(list(document["models"].items())[::25])
    Draft202012Validator(schema).validate(document)
