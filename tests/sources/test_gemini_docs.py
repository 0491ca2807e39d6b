import pytest

from ratecard.model.observation import Problem, Remark, Skipped
from ratecard_sources.gemini_docs import SOURCE
from support.pages import Reading, table

PAID = "Paid Tier, per 1M tokens in USD"
PAIR = ("Input price | Free of charge | $1.00", "Output price | Free of charge | $4.00")
BASE = {"base": "input=1 output=4"}


def prices(*rows, paid=PAID):
    return table(f" | Free Tier | {paid}", *rows)


def section(name, *rows, paid=PAID):
    return f"## A model\n\n*`{name}`*\n" + prices(*rows, paid=paid)


def tab(title, *rows):
    cells = ("".join(f"  * {cell}\n" for cell in row) for row in (("Feature", PAID), *rows))
    body = "\n  ---\n\n".join(cells)
    return f'{{% tab title="{title}" %}}\n  {{% table %}}\n{body}  {{% /table %}}\n{{% /tab %}}\n'


@pytest.mark.parametrize(
    ("label", "cell", "price"),
    [
        (
            "Input price",
            r"$2.00, prompts \<= 200k tokens $4.00, prompts \> 200k",
            {"base": "input=2", "above 200,000 tokens": "input=4"},
        ),
        (
            "Input price (text, image, video)",
            "$0.30 (text / image / video) $1.00 (audio)",
            {"base": "input=0.3 input_audio=1"},
        ),
        (
            "Input price",
            "$0.75 (text) $3.00 or $0.005/min (audio) $1.00 or $0.002/min (image/video)",
            {"base": "input=0.75 input_audio=3 input_image=1 input_video=1"},
        ),
        ("Input price", r"$1.00 (text), $0.0006 (image)^\*^", {"base": "input=1"}),
        ("Image input price", "$0.45 ($0.0001 per image)", {"base": "input_image=0.45"}),
        (
            "Output price (including thinking tokens)",
            "$3 (text and thinking) $60.00 (images) Equivalent to $0.045 per 0.5K image,"
            " and $0.15 per 1K/2K image.",
            {"base": "output=3 output_image=60"},
        ),
        (
            "Output price",
            "$9.00 (audio) through December 31, 2026. $18.00 (audio) starting January 1, 2027."
            " Equivalent to $0.002 per 10s audio through December 31, 2026."
            " Equivalent to $0.004 per 10s audio starting January 1, 2027.",
            {"base": "output_audio=9"},
        ),
        (
            "Context caching price",
            "*Same as Standard* $0.03 / 1,000,000 tokens (text) $0.1 (audio)"
            " $1.00 / 1,000,000 tokens per hour (storage price)",
            {"base": "cache_read=0.03 cache_read_audio=0.1 cache_storage_per_mtok_hour=1"},
        ),
        (
            "Context caching (storage)",
            "$4.50 / 1,000,000 tokens per hour",
            {"base": "cache_storage_per_mtok_hour=4.5"},
        ),
    ],
)
def test_a_cell_holds_several_prices(label, cell, price):
    text = section("gemini-9", *PAIR) + section("gemini-9-live", f"{label} | $99 | {cell}")
    read = Reading(SOURCE, text)
    assert read.price("gemini-9-live") == price
    assert read.models["gemini-9-live"].kind == "audio"


@pytest.mark.parametrize(
    "cell",
    [
        "Text: $0.10 Audio: $0.30",
        "$0.10 for students, otherwise $0.30",
        "$0.10 / 1,000 tokens",
        "$0,10",
        "$0.10 until June 1, 2027",
        "Ask sales",
    ],
)
def test_a_cell_with_an_unknown_word_is_not_read_at_all(cell):
    read = Reading(SOURCE, section("gemini-9", *PAIR, f"Context caching price | - | {cell}"))
    assert read.price("gemini-9") == BASE
    assert read.reasons(Remark) == [f"unreadable price {cell!r}"]


def test_markdoc_with_dated_prices_two_ids_and_a_contributor_tab():
    dated = "$1.00 through November 30, 2026.   \n  $2.00 starting December 1, 2026."
    text = (
        '## Gemini 9  {% id="gemini-9" %}\n\n{% left-column %}\n'
        "  *[`gemini-9`](/a) and\n    [`gemini-9-tools`](/b)*\n\n{% /left-column %}\n\n"
        "Replaces `gemini-8`.\n\n{% tabs %}\n"
        + tab("Standard", ("Input price{% sup %}*{% /sup %}", dated), ("Output price", "$4.00"))
        + tab("Flex", ("Input price", "$0.50{% sup /%}"))
        + tab("Contributor", ("Input price", "$0.10"))
    )
    read = Reading(SOURCE, text, "2026-11-30")
    assert list(read.models) == ["gemini-9", "gemini-9-tools"]
    assert read.price("gemini-9-tools") == {**BASE, "flex": "input=0.5"}
    assert read.models["gemini-9"].key == "Gemini 9, Standard: gemini-9"
    assert read.reasons(Skipped) == ["no list price"]
    later = Reading(SOURCE, text, "2026-12-01")
    assert later.price("gemini-9")["base"] == "input=2 output=4"
    assert read.scheduled("gemini-9") == {"2026-12-01": later.price("gemini-9")}


def test_a_markdoc_table_that_is_cut_off_is_not_read():
    whole = section("gemini-9", *PAIR) + tab("Batch", ("Input price", "$0.55"))
    assert Reading(SOURCE, whole).price("gemini-9") == {**BASE, "batch": "input=0.55"}
    assert Reading(SOURCE, whole[: whole.index("$0.55") + 4]).price("gemini-9") == BASE


def test_other_prices_are_kept_apart():
    text = section("gemini-9", *PAIR, "Grounding with Google Search | - | $35 / 1,000 requests")
    text += section("imagen-9", "Image price | - | $0.03", paid="Paid Tier, per Image in USD")
    text += section("gemini-9-image", "Output price | - | $0.039 per image")
    text += section("gemma-9", "Input price | Free of charge | Not available")
    read = Reading(SOURCE, text)
    assert list(read.models) == ["gemini-9", "imagen-9"]
    assert read.price("imagen-9") == {"base": "per_image=0.03"}
    assert "web_search_per_call=0.035" in read.price("gemini-9")["base"]
    assert read.reasons(Skipped) == ["not priced per token", "no list price"]


@pytest.mark.parametrize(
    ("more", "kind", "reason"),
    [
        ("### Turbo\n" + prices(*PAIR), Remark, "unknown tier 'Turbo'"),
        ("### Batch\n" + prices("Hologram price | - | $1"), Remark, "unknown row"),
        ("## Nameless\n" + prices("Input price | - | $7"), Problem, "no model id"),
        (section("gemini-8", *PAIR, paid="Paid Tier, per 1K tokens in USD"), Problem, "column"),
    ],
)
def test_a_table_that_cannot_be_placed_is_reported(more, kind, reason):
    read = Reading(SOURCE, section("gemini-9", *PAIR) + more)
    assert list(read.models) == ["gemini-9"]
    assert read.price("gemini-9") == BASE
    assert reason in read.reasons(kind)[0]
