"""xAI's page of models: a row for short prompts and one for long, then images and video."""

import re

from ratecard.model.observation import ModelFacts
from ratecard.model.price import When
from ratecard_sources.common.lab_page import RATES, PageRow, lab_page, token_rates, unit_rates
from ratecard_sources.common.markdown import text_of
from ratecard_sources.common.page_prices import PagePrices, Statement
from ratecard_sources.common.wording import MODEL_ID, NO_PRICE, TOKENS, token_count

_SELLER = "xai"
_COLUMNS = {f"{column} / 1m tokens": column for column in RATES}
_NAME = re.compile(rf"({MODEL_ID})(?: \((<|≥|>=) ?{TOKENS} prompt tokens\))?")


def _read(prices: PagePrices, row: PageRow) -> dict[str, list[Statement]]:
    cells = {column: text_of(cell) for column, cell in row.cells.items()}
    if not (name := _NAME.fullmatch(row.key)):
        raise ValueError("unreadable model name")
    model, sign, size = name.groups()
    if "cost" in cells:
        return {model: unit_rates(model, cells["cost"])}
    for column in cells.keys() - {"model", "context", *_COLUMNS}:
        prices.remark(row.key, f"unknown column {column!r}")
    # The pipeline knows that at xAI a prompt of exactly this size is long.
    when = When(above_tokens=token_count(size) if sign in ("≥", ">=") else 0)
    by_token = {short: cells.get(column, "") for column, short in _COLUMNS.items()}
    context = cells.get("context", "")
    if not when.above_tokens and re.fullmatch(TOKENS, context) and (window := token_count(context)):
        prices.others.append(ModelFacts(_SELLER, model, model, {"context_tokens": window}))
    return {model: token_rates(by_token, NO_PRICE, when)}


SOURCE = lab_page(_SELLER, "https://docs.x.ai/developers/models.md", _read)
