import copy

import pytest
from hypothesis import given
from hypothesis import strategies as st
from jsonschema import Draft202012Validator

from ratecard.feedfile.schemas import schema_faults
from ratecard.model.price import When
from ratecard_pipeline.gates.feed import feed_faults
from ratecard_schema import load_schema
from support.claims import World, rates, says

TODAY = "2026-02-01"
_listed = says("2/8", "gpt-4o", variants={When("us", "batch", 9): rates("1/4")}, entry="2025-01-01")
FEED = (
    World()
    .hear(TODAY, "litellm", _listed)
    .read(TODAY, "modelsdev", says("3/8", "gpt-4o"))
    .feed
)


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


def test_a_lost_canary_and_a_shrunken_table_fail():
    cut = {
        **FEED,
        "models": {name: row for name, row in FEED["models"].items() if name != "gpt-4o"},
    }
    assert feed_faults(cut, FEED, TODAY) == [
        "canary: gpt-4o is gone",
        "table shrunk: from 13 rows to 12",
    ]
    assert feed_faults(cut, {}, TODAY) == ["table shrunk: it states 13 rows and holds 12"]


def places(value, path=()):
    parts = (
        value.items()
        if isinstance(value, dict)
        else enumerate(value)
        if isinstance(value, list)
        else ()
    )
    for key, part in parts:
        yield (*path, key)
        yield from places(part, (*path, key))


SMALL = {**FEED, "models": {name: FEED["models"][name] for name in ("acme/steady-0", "gpt-4o")}}
PLAIN = Draft202012Validator(
    load_schema("prices"), format_checker=Draft202012Validator.FORMAT_CHECKER
)


@given(
    st.sampled_from(list(places(SMALL))),
    st.sampled_from(["delete", None, "", "x", "1", 0, 1, True, [], {}, [1]]),
)
def test_the_column_check_agrees_with_plain_jsonschema(path, value):
    holder = feed = copy.deepcopy(SMALL)
    for key in path[:-1]:
        holder = holder[key]
    if value == "delete":
        del holder[path[-1]]
    else:
        holder[path[-1]] = value
    assert (not list(schema_faults(feed, "prices"))) == PLAIN.is_valid(feed)
