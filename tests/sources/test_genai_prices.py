import pytest

from ratecard.model.observation import Skipped
from ratecard.model.price import BASE, pair_text
from ratecard_sources.genai_prices import SOURCE
from support.documents import only_price, read


def entry(input_rate, output_rate, **constraint):
    return {
        "prices": {"input_mtok": input_rate, "output_mtok": output_rate},
        "constraint": constraint,
    }


def one(prices, provider="openai", name="gpt-9", about="", **model):
    models = [{"id": name, "prices": prices, **model}]
    return read(SOURCE, [{"id": provider, "price_comments": about, "models": models}])


def test_the_price_is_the_last_that_had_begun_on_the_day_of_the_capture():
    (found,) = one(
        [entry(10, 40), entry(2, 8, start_date="2026-06-01"), entry(3, 9, start_date="2026-06-02")]
    )
    assert (pair_text(found.price[BASE]), found.as_of) == ("2/8", ("2026-06-01", "effective"))
    assert [(start, pair_text(price[BASE])) for start, price in found.past] == [(None, "10/40")]
    assert [start for start, _ in found.scheduled] == ["2026-06-02"]


def test_tiered_rates_and_fees_per_thousand():
    tiered = {"base": 1, "tiers": [{"start": 199999, "price": 2}]}
    assert only_price(one({"input_mtok": tiered, "output_mtok": 5, "web_searches_kcount": 10})) == {
        "rates": {"input": "1", "output": "5", "web_search_per_call": "0.01"},
        "variants": [{"above_tokens": 200000, "rates": {"input": "2"}}],
    }


def test_a_variant_belongs_to_the_period_in_which_it_is_dated():
    batch, flex = {"when": {"processing": "batch"}}, {"when": {"service_tier": "flex"}}
    variants = [
        batch | entry(9, 9, start_date="2027-01-01"),
        batch | entry(1, 4, start_date="2026-05-01"),
        flex | entry(5, 20, start_date="2026-01-01"),
    ]
    found = one([entry(10, 40), entry(2, 8, start_date="2026-04-01")], price_variants=variants)
    assert only_price(found)["variants"] == [
        {"tier": "batch", "rates": {"input": "1", "output": "4"}}
    ]


def test_the_peak_price_is_the_base_and_the_rest_of_the_day_a_variant():
    price = only_price(
        one([entry(1, 2), entry(2, 4, start_time="00:30:00Z", end_time="16:30:00Z")])
    )
    assert price["rates"] == {"input": "2", "output": "4"}
    assert price["variants"][0]["windows"][0]["hours"] == ["00:00-00:30", "16:30-24:00"]


@pytest.mark.parametrize(
    ("name", "seller"),
    [("claude-3-5-haiku", "vertex"), ("gemma-4-it-maas", "vertex"), ("gemini-9", "google")],
)
def test_google_is_two_sellers(name, seller):
    assert one([entry(1, 2)], "google", name)[0].seller == seller


def test_dated_names_are_aliases_and_other_exact_ids_get_the_price_but_add_no_row():
    ids = ("gpt-9-2026-01-01", "gpt-9-chat", "gpt-latest", "gpt-9-mini", "gpt-9:batch")
    match = {"or": [*({"equals": name} for name in ids), {"starts_with": "gpt-9-"}]}
    prices = [entry(10, 40), entry(2, 8, start_date="2026-04-01")]
    models = [{"id": "gpt-9", "prices": prices, "match": match}]
    models.append({"id": "gpt-9-mini", "prices": [entry(1, 2)]})
    found = read(SOURCE, [{"id": "openai", "models": models}])
    assert [(f.name, pair_text(f.price[BASE]), f.by_title, len(f.past)) for f in found] == [
        ("gpt-9", "2/8", False, 1),
        ("gpt-9-chat", "2/8", True, 1),
        ("gpt-latest", "2/8", True, 0),
        ("gpt-9-mini", "1/2", False, 0),
    ]
    assert found[0].aliases == ("gpt-9-2026-01-01",)


@pytest.mark.parametrize(("peak_output", "second"), [(6, [["8/16", "4/8"]]), (7, [])])
def test_a_past_period_has_its_peak_as_its_base_or_is_left_out(peak_output, second):
    prices = [
        entry(1, 2),
        entry(4, 8, start_date="2026-02-01"),
        entry(2, 3, start_date="2026-04-01"),
        entry(4, peak_output, start_time="01:00:00Z", end_time="04:00:00Z"),
    ]
    (found,) = one(prices, price_comments="Rates: flat before 2026-02-01.")
    past = [[pair_text(price[when]) for when in sorted(price)] for _, price in found.past]
    assert past == [["1/2"], *second]


def test_the_sellers_page_is_cited_without_its_secrets():
    pages = ["https://ai.google.dev/pricing?key=1", "https://me:pw@cloud.google.com/pricing#a"]
    models = [{"id": name, "prices": [entry(1, 2)]} for name in ("gemini-9", "claude-opus-9")]
    found = read(SOURCE, [{"id": "google", "pricing_urls": pages, "models": models}])
    assert [one.cites for one in found] == [
        "https://ai.google.dev/pricing",
        "https://cloud.google.com/pricing",
    ]


@pytest.mark.parametrize(
    "row",
    [
        {"prices": {}},
        {"price_comments": "Imported from OpenRouter pricing; verify."},
        {"price_comments": "None found, so trusting open router"},
        {"name": "gpt-4o:extended"},
        {"about": "Listed in CNY, converted to USD at 7.25."},
    ],
)
def test_what_is_not_the_sellers_usd_price_is_skipped(row):
    assert [type(found) for found in one(**{"prices": [entry(1, 2)], **row})] == [Skipped]
