"""What must hold for any sequence of captures."""

from datetime import date, timedelta
from itertools import pairwise

from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from ratecard.feedfile.layout import dump_lines
from ratecard.feedfile.schemas import schema_faults
from support.claims import World, pair_in, says

QUICK = [Phase.generate]  # shrinking a failing replay takes minutes
SOURCES = ("litellm", "modelsdev", "genai-prices", "azure", "openrouter", "page")
OWN_SELLER = {"azure": "azure", "openrouter": "openrouter", "page": "openai"}

claim = st.tuples(
    st.sampled_from(["1/2", "1/2", "2/4", "2/5", "9/30", "900/900", "0/0", "-1/2", "1"]),
    st.sampled_from([None, "0.1", "0.2"]),
    st.sampled_from([None, None, 0, 3, 30]),  # an effective date this many days back
)
names = st.tuples(
    st.sampled_from(["gpt-9", "gpt-9-2025-01-01"]),
    st.sampled_from(["openai", "azure", "openrouter"]),
)
day = st.dictionaries(st.sampled_from(SOURCES), st.dictionaries(names, claim, max_size=4))
days = st.lists(day, min_size=1, max_size=5)


def replay(captures, shuffle=lambda items: None):
    readings = [("2026-01-01", "litellm", [])]
    for number, sources in enumerate(captures, 1):
        today = date(2026, 1, 1) + timedelta(days=4 * number)
        for source, rows in sources.items():
            found = [
                says(
                    pair,
                    name,
                    seller,
                    more=read and {"cache_read": read},
                    effective=None
                    if back is None or source == "page"
                    else str(today - timedelta(back)),
                )
                for (name, seller), (pair, read, back) in rows.items()
                if OWN_SELLER.get(source, seller) == seller
            ]
            readings.append((str(today), source, found))
    shuffle(readings)
    world = World()
    for today, source, found in readings:
        world.hear(today, source, *found)
    return world.build()


def files(world):
    return [dump_lines(document) for document in world.documents.values()]


@settings(max_examples=60, phases=QUICK)
@given(days, st.randoms(use_true_random=False))
def test_any_order_of_readings_gives_the_same_bytes(captures, random):
    assert files(replay(captures, random.shuffle)) == files(replay(captures))


@settings(max_examples=100, phases=QUICK)
@given(days)
def test_every_price_was_stated_for_that_seller_and_ends_its_history(captures):
    world = replay(captures)
    stated = {
        (seller, pair)
        for sources in captures
        for rows in sources.values()
        for (_, seller), (pair, _, _) in rows.items()
        if pair not in ("0/0", "-1/2", "1")
    }
    assert not list(schema_faults(world.documents["history"], "history"))
    for name, row in world.rows.items():
        periods = world.history(name)
        assert periods[-1]["rates"] == row["rates"]
        assert all((a["from"] or "") < a["until"] == b["from"] for a, b in pairwise(periods))
        assert "steady" in name or {(row["seller"], pair_in(p)) for p in periods} <= stated
