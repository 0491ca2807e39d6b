"""The price pages of xAI, Mistral and Z.ai, with made-up models."""

import pytest

from ratecard.model.observation import Observation, SourceError
from ratecard.model.price import price_to_json
from ratecard_sources import all_sources
from support.documents import read

XAI = """# Models

| Model | Context | Input / 1M tokens | Cached input / 1M tokens | Output / 1M tokens |
|---|---|---|---|---|
| grok-9 (< 200k prompt tokens) | 1M | $2.00 | $0.50 | $6.00 |
| grok-9 (≥ 200k prompt tokens) | 1M | $4.00 | $1.00 | $12.00 |
| grok-8 | 1M | ask us | - | $6.00 |

| Model | Cost |
|---|---|
| grok-imagine-image | $0.02 / image |

## Batch

| Model | Input / 1M tokens | Output / 1M tokens |
|---|---|---|
| grok-9 | $1.00 | $3.00 |
"""
MISTRAL = """# Pricing

| Model | API name | Price |
|---|---|---|
| Medium | `mistral-medium-9` | Input $1 /M Tokens (sale price, regular $2)<br>Output $3 /M Tokens |
| OCR | `mistral-ocr-9` | Input $4 /1000 Pages |
"""
ZAI = """# Pricing

Prices per 1M tokens.

| Model | Input | Cached Input | Cached Input Storage | Output |
|---|---|---|---|---|
| GLM-9 | ~~$2~~ $1 | $0.2 | Limited-time Free | $3 |
| GLM-9-Flash | Free | Free | Free | Free |
| GLM-9-Air | Limited-time Free | - | - | Limited-time Free |
"""


def prices(source, page):
    found = read(all_sources()[source], page.encode())
    return {one.name: price_to_json(one.price) for one in found if isinstance(one, Observation)}


def test_xai_gives_long_context_and_units_and_no_table_under_a_condition():
    long = {"input": "4", "output": "12", "cache_read": "1"}
    assert prices("xai-docs", XAI) == {
        "grok-9": {
            "rates": {"input": "2", "output": "6", "cache_read": "0.5"},
            "variants": [{"above_tokens": 200_000, "rates": long}],
        },
        "grok-imagine-image": {"rates": {"per_image": "0.02"}},
    }


def test_mistral_gives_the_sale_price_and_a_price_per_page():
    assert prices("mistral-docs", MISTRAL) == {
        "mistral-medium-9": {"rates": {"input": "1", "output": "3"}},
        "mistral-ocr-9": {"rates": {"per_page": "0.004"}},
    }


def test_zai_gives_what_is_not_struck_out_and_no_passing_offer():
    assert prices("zai-docs", ZAI) == {
        "glm-9": {"rates": {"input": "1", "output": "3", "cache_read": "0.2"}},
        "glm-9-flash": {"rates": {"input": "0", "output": "0"}},
    }


def test_zais_quoted_tables_and_a_unit_that_stands_above_its_table():
    quoted = "".join(f"> {line}\n" for line in ZAI.splitlines()[2:])
    for unit, model in (("image", "GLM-Image"), ("video", "CogVideoX-9")):
        quoted += f"\nPrices per {unit}.\n\n| Model | Price |\n|---|---|\n| {model} | \\$0.2 |\n"
    per_image = {"glm-image": {"rates": {"per_image": "0.2"}}}
    assert prices("zai-docs", quoted) == prices("zai-docs", ZAI) | per_image


@pytest.mark.parametrize(("source", "page"), [("zai-docs", ZAI), ("mistral-docs", MISTRAL)])
def test_a_sale_is_marked_as_a_discount(source, page):
    found = read(all_sources()[source], page.encode())
    assert [one.discounted for one in found if isinstance(one, Observation)] == [True, False]


@pytest.mark.parametrize(
    ("source", "page"),
    [("xai-docs", "<!doctype html><p>Moved"), ("zai-docs", ZAI.replace("1M", "1K"))],
    ids=["html", "another unit"],
)
def test_a_page_that_cannot_be_read_fails_its_source(source, page):
    with pytest.raises(SourceError):
        prices(source, page)
