import pytest

from ratecard.model.observation import Problem, Remark, Skipped
from ratecard_sources.openai_docs import SOURCE
from support.pages import Reading, table

THRESHOLD = "Short context: ≤272K input tokens. Long context: >272K input tokens.\n\n"
GROUPED = "\n### Grouped Pricing Table data\n"


def tier(name, *rows):
    return f"### {name} pricing data\n" + table("Model | Input | Output", *rows)


STANDARD = tier("Standard", "gpt-9 | $2.00 | $8.00")


def test_columns_are_found_by_header_and_a_dash_is_no_price():
    text = "### Standard pricing data\n" + table(
        "Model | Long context output | Short context output | Short context 12h write"
        " | Short context input | Short context 30m write | Short context cached input"
        " | Long context input",
        "gpt-9 (<272K context length) | $12.00 | $8.00 | $5.00 | $2.00 | $2.50 | - | $4.00",
    )
    text += table("Model | Output | Input", "gpt-9-mini | $1,000.00 | $0.25")
    read = Reading(SOURCE, text)
    assert read.price("gpt-9") == {
        "base": "cache_write=2.5 cache_write_12h=5 input=2 output=8",
        "above 272,000 tokens": "input=4 output=12",
    }
    assert read.price("gpt-9-mini") == {"base": "input=0.25 output=1000"}


def test_fast_is_the_priority_tier_and_the_key_is_the_standard_row():
    text = tier("Batch", "gpt-9 | $1 | $4") + STANDARD + tier("Fast", "gpt-9 | $4 | $16")
    read = Reading(SOURCE, text)
    assert read.price("gpt-9") == {
        "base": "input=2 output=8",
        "batch": "input=1 output=4",
        "priority": "input=4 output=16",
    }
    assert read.models["gpt-9"].key == "Standard: gpt-9"


STAGES = tier("Ultrafast promotion", "gpt-9 | $6 | $24") + tier(
    "Ultrafast list", "gpt-9 | $12 | $48"
)


def test_a_promotion_ends_on_the_day_that_its_sentence_gives():
    sentence = "Ultrafast costs less through May 31, 2027, and more starting June 1, 2027.\n\n"
    before = Reading(SOURCE, STANDARD + sentence + STAGES, "2027-05-31")
    assert before.price("gpt-9")["ultrafast"] == "input=6 output=24"
    after = Reading(SOURCE, STANDARD + sentence + STAGES, "2027-06-01")
    assert after.price("gpt-9")["ultrafast"] == "input=12 output=48"
    assert before.scheduled("gpt-9") == {"2027-06-01": after.price("gpt-9")}


@pytest.mark.parametrize(
    ("more", "reason"),
    [
        (STAGES, "no sentence says when the promotion ends"),
        (tier("Turbo", "gpt-9 | $6 | $24"), "unknown tier 'Turbo'"),
        ("Turbo\n" + GROUPED + table("Model | Input", "gpt-9 | $6"), "unknown tier 'Turbo'"),
        (table("Model | Long context input", "gpt-9 | $4"), "where long context starts"),
        (table("Model | Input | Reasoning", "gpt-9 | $2 | $9"), "unknown column 'reasoning'"),
        (tier("Batch", "gpt-9 | $1 | -", "gpt-9 | $1.5 | -"), "gives 1 and 1.5 for input (batch)"),
        (tier("Batch", "gpt-9 | $1 / 1K tokens | -"), "unreadable price"),
    ],
)
def test_a_doubtful_variant_is_reported_and_the_base_price_stands(more, reason):
    read = Reading(SOURCE, STANDARD + more)
    assert read.price("gpt-9") == {"base": "input=2 output=8"}
    assert reason in read.reasons(Remark)[0]


def test_two_standard_prices_for_one_model_are_a_problem():
    read = Reading(SOURCE, STANDARD + tier("Standard", "o9 | $1 | $4", "o9 | $3 | $4"))
    assert list(read.models) == ["gpt-9"]
    assert read.reasons(Problem) == ["the page gives 1 and 3 for input (base)"]


def test_a_row_that_is_cut_off_is_not_read():
    read = Reading(SOURCE, STANDARD.rstrip() + "\n| o9 | $15.00 | $6")
    assert list(read.models) == ["gpt-9"]
    assert read.reasons(Problem) == ["2 cells under 3 headers"]


@pytest.mark.parametrize("title", ["Image generation models", "Pictures\n\nPrices per 1M tokens."])
def test_a_tier_ends_with_its_section(title):
    text = STANDARD + tier("Fast", "gpt-9 | $4 | $16") + f"{title}\n{GROUPED}"
    text += table(
        "Model | Modality | Input | Cached input | Output / cost",
        "gpt-image-9 | Image | $8.00 | $2.00 | $30.00",
        "Text | $5.00 | - | -",
    )
    read = Reading(SOURCE, text)
    assert read.models["gpt-image-9"].kind == "image"
    assert read.price("gpt-image-9") == {
        "base": "cache_read_image=2 input=5 input_image=8 output_image=30"
    }


def test_specialized_models_take_their_tier_from_a_bare_line():
    header = "Category | Model | Input | Output"
    text = f"{THRESHOLD}Specialized models\n\nStandard\n{GROUPED}" + table(
        header,
        "Science | gpt-9-lab (short context) | $1 | $2",
        "Science | gpt-9-lab (long context) | $3 | $4",
        "Embedding | text-embedding-9 | $0.02 | -",
        "Moderation | omni-moderation-latest | Free | -",
    )
    text += f"   \nFast mode\n\n      {GROUPED}" + table(header, "Science | gpt-9-lab | $5 | $6")
    read = Reading(SOURCE, text)
    assert read.price("gpt-9-lab") == {
        "base": "input=1 output=2",
        "above 272,000 tokens": "input=3 output=4",
        "priority": "input=5 output=6",
    }
    assert read.models["text-embedding-9"].kind == "embedding"
    assert read.reasons(Skipped) == ["no list price"]


@pytest.mark.parametrize(
    ("more", "reason"),
    [
        (table("Model | Training | Input | Output", "gpt-9 | $25 | $3 | $12"), "fine-tuning price"),
        ("Finetuning\n" + table("Model | Input | Output", "gpt-9 | $3 | $12"), "fine-tuning price"),
        (table("Tool | Pricing", "Web search | $10.00 / 1k calls"), "tool price"),
        ("Prices per 1K tokens.\n" + table("Model | Input", "gpt-9 | $1"), "not priced per token"),
        (tier("Batch", "o9 | $1 | $2"), "no list price"),
    ],
)
def test_other_prices_are_kept_apart(more, reason):
    read = Reading(SOURCE, STANDARD + more)
    assert read.price("gpt-9") == {"base": "input=2 output=8"}
    assert read.findings[1:] == [Skipped(read.findings[1].key, reason)]


@pytest.mark.parametrize(
    ("rows", "model", "price"),
    [
        (("Model | Input", "tts-9 | $15.00 / 1M characters"), "tts-9", "per_million_characters=15"),
        (
            ("Model | Input | Estimated cost", "Whisper | - | $1 / minute"),
            "whisper-1",
            "per_audio_hour=60",
        ),
    ],
)
def test_prices_by_other_units(rows, model, price):
    assert Reading(SOURCE, STANDARD + table(*rows)).price(model) == {"base": price}


def test_a_header_in_two_rows():
    text = THRESHOLD + table(
        " | Short context | | Long context | ",
        "Model | Input | Output | Input | Output",
        "gpt-9 | $1 | $2 | $3 | $4",
    )
    assert Reading(SOURCE, text).price("gpt-9") == {
        "base": "input=1 output=2",
        "above 272,000 tokens": "input=3 output=4",
    }


def test_jsx_rows_of_four_and_five_items():
    text = """
    <TextTokenPricingTables tier="batch" rows={[["gpt-9", 1, "", 4]]} />
    <TextTokenPricingTables
      tier="standard"
      rows={[
        ["gpt-9 (<272K context length)", 2, 0.2, 2.5, 8],
        ["o9", 0.1, null, 0.4],
        ["o9-pro", 1, 2, 3, 4, 5],
      ]}
    />
    """
    read = Reading(SOURCE, text)
    assert read.price("gpt-9") == {
        "base": "cache_read=0.2 cache_write=2.5 input=2 output=8",
        "batch": "input=1 output=4",
    }
    assert read.price("o9") == {"base": "input=0.1 output=0.4"}
    assert read.reasons(Problem) == ["6 cells under 4 headers"]


@pytest.mark.parametrize("title", ["Audio\n\nRealtime & Audio", "Transcription"])
def test_a_bare_title_ends_the_tier_above_it(title):
    text = STANDARD + tier("Batch", "gpt-9 | $1 | $4") + f"{title}\n{GROUPED}"
    read = Reading(SOURCE, text + table("Model | Input | Output", "gpt-audio | $3 | $9"))
    assert (read.price("gpt-audio"), read.reasons(Remark)) == ({"base": "input=3 output=9"}, [])


@pytest.mark.parametrize(
    "passed_over",
    [
        f"Scale tier\n{GROUPED}" + table("Model | Input | Output", "gpt-8 | $3 | $9"),
        "<table><tr><td>gpt-8</td><td>$3</td></tr></table>",
        '<ImagePricingTable rows={[["gpt-8", 3]]} />',
        '<TextTokenPricingTables rows={[["gpt-8", 3, 1, 9]]} />',
        '<TextTokenPricingTables tier="batch" rows={prices} />',
        "| Model | Input |\n| --- |\n| gpt-8 | $3 |",
        "```\n" + table("Model | Input | Output", "gpt-8 | $3 | $9"),
    ],
)
def test_a_table_that_is_passed_over_is_named(passed_over):
    read = Reading(SOURCE, STANDARD + passed_over)
    assert (list(read.models), len(read.reasons(Remark))) == (["gpt-9"], 1)
