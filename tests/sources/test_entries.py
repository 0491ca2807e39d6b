"""Each source's entry for a price is found, and holds the number as it was served."""

import pytest

from ratecard.model.observation import ModelFacts, Observation, SourceError
from ratecard_sources import all_sources
from ratecard_sources.common.captures import read_capture
from ratecard_sources.common.entries import entries_of
from ratecard_sources.common.source import Capture
from support.clouds import aws_offer, aws_product, azure_item, azure_page
from support.pages import DEEPSEEK, table

SOURCES = all_sources()
PAIR = '{"prompt": 1.50e-6, "completion": 3e-6}'
ENDS = table("Model | Shutdown date", "`other` | May 1, 2026", "`one` | 2026-01-15")
PRICES = table("Model | Input | Output", "other | $2 | $3", "one | $1.50 | $3")


def listing(fields):
    return f'{{"data": [\n{{"id": "other"}}, 7,\n{{"id": "a/one", {fields}}}\n]}}'


DOCUMENTS = {
    "litellm": '{"other": 1,\n\n"one": {"litellm_provider": "a", "input_cost_per_token": 1.50e-6}}',
    "modelsdev": '{"b": 7, "a": {"models": {"other": {},\n\n"o/ne": {"cost": {"input": 1.50}}}}}',
    "genai-prices": '[{"id": "a", "models": [\n\n{"id": "one", "prices": {"input_mtok": 1.50}}]}]',
    **dict.fromkeys(("openrouter", "kilo", "chutes", "poe"), listing(f'"pricing": {PAIR}')),
    "nano-gpt": f'[\n\n{{"id": "one", "pricing": {PAIR}}}]',
    "vercel": listing('"pricing": {"input": "1.50e-6"}'),
    "deepinfra": listing('"metadata": {"pricing": {"input_tokens": 1.50}}'),
    "edenai": listing('"pricing": {"input_cost_per_token": 1.50e-6}'),
    "novita": listing('"input_token_price_per_m": 1.50e4'),
    "venice": listing('"type": "text", "model_spec": {"pricing": {"input": {"usd": 1.50}}}'),
    "huggingface": listing('"providers": [{"provider": "groq", "pricing": {"input": 1.50}}]'),
    "azure": azure_page([azure_item("5 inp Gl", "1.50"), azure_item("5 opt Gl", 3)]),
    "aws": aws_offer(
        [aws_product(f"Pro-{side}put-tokens", "1.50", model="Nova Pro") for side in ("in", "out")]
    ),
    "openai-docs": PRICES,
    "zai-docs": PRICES,
    "xai-docs": PRICES.replace("put", "put / 1M tokens"),
    "mistral-docs": table("API name | Price", "one | Input $1.50 /M Tokens<br>Output $3 /M Tokens"),
    "anthropic-docs": "## Model pricing\n"
    + table("Model | Input | Output", "Claude Opus 9 | $1.50 / MTok | $3 / MTok"),
    "gemini-docs": "## One\n\n*`one`*\n"
    + table("a | Paid Tier, per 1M tokens in USD", "Input price | $1.50", "Output price | $3"),
    "deepseek-docs": DEEPSEEK.replace("$4</td></tr>", "$1.50</td></tr>"),
    **{f"{lab}-deprecations": ENDS for lab in ("openai", "anthropic", "gemini")},
}


def keys_in(source, capture):
    wanted = ModelFacts if source.info.facts_only else Observation
    return [found.key for found in source.parse(capture) if isinstance(found, wanted)]


def capture_of(name):
    body = DOCUMENTS[name]
    return Capture("2026-07-01", {"doc": body if isinstance(body, bytes) else body.encode()})


@pytest.mark.parametrize("name", SOURCES)
def test_the_entry_is_the_models_own_with_its_numbers_as_served(name):
    source, capture = SOURCES[name], capture_of(name)
    key = keys_in(source, capture)[0 if source.info.facts_only else -1]
    entries = entries_of(source, capture, [key, "no such key"])
    assert {(entry.key, entry.document) for entry in entries} == {(key, "doc")}
    text = "".join(entry.text for entry in entries)
    assert ("2026-01-15" if source.info.facts_only else "1.50") in text
    assert "other" not in text


@pytest.mark.parametrize(
    ("name", "line"), [("litellm", 3), ("modelsdev", 3), ("huggingface", 3), ("openai-docs", 5)]
)
def test_an_entry_names_its_line(name, line):
    source, capture = SOURCES[name], capture_of(name)
    (entry,) = entries_of(source, capture, keys_in(source, capture)[-1:])
    assert entry.line == line


def test_a_pages_entries_are_the_models_rows_in_each_tier_under_their_headers():
    page = PRICES + "### Batch pricing data\n" + table("Model | Output | Input", "one | $2 | $1")
    capture = Capture("2026-07-01", {"index.md": page.encode()})
    entries = entries_of(SOURCES["openai-docs"], capture, ["Standard: one"])
    assert [(entry.place, entry.text) for entry in entries] == [
        ("Standard: one", "| Model | Input | Output |\n| one | $1.50 | $3 |"),
        ("Batch: one", "| Model | Output | Input |\n| one | $2 | $1 |"),
    ]


def test_a_document_that_is_cut_off_is_refused():
    with pytest.raises(SourceError, match="doc is not valid JSON"):
        entries_of(SOURCES["litellm"], Capture("2026-07-01", {"doc": b'{"a": {'}), ["a"])


@pytest.mark.parametrize("name", SOURCES)
def test_every_key_of_a_real_capture_has_its_entry(shared, name):
    taken = [*(shared / "captures" / name).glob("2*")] or shared.glob(f"samples/{name}/[2u]*")
    source, capture = SOURCES[name], read_capture(max(taken), "2026-11-01", 1 << 26)
    keys = keys_in(source, capture)
    entries = entries_of(source, capture, keys)
    assert {entry.key for entry in entries if entry.text} == set(keys) != set()
    lines = {document: body.split(b"\n") for document, body in capture.documents.items()}
    for entry in (entry for entry in entries[::50] if entry.line):
        served = lines[entry.document][entry.line - 1]
        assert any(part.encode() in served for part in entry.text.split("\n"))
