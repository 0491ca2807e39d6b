"""Mistral's price page: one cell holds a model's prices, a line each. It resells other labs too."""

import re

from ratecard.model.price import BASE
from ratecard_sources.common.lab_page import RATES, PageRow, free_rates, lab_page, unit_rates
from ratecard_sources.common.markdown import text_of
from ratecard_sources.common.page_prices import PagePrices, Statement
from ratecard_sources.common.wording import DOLLARS, MODEL_ID, dollars

_BREAK = re.compile(r"<br ?/?>")
# During a sale the first amount is the one that is charged.
_LINE = re.compile(
    rf"(?P<label>[A-Za-z ]*?) ?(?P<price>{DOLLARS} ?/ ?(?P<unit>[\w ]+?))"
    rf"(?: \(sale price, regular {DOLLARS}\))?"
)


def _read(prices: PagePrices, row: PageRow) -> dict[str, list[Statement]]:
    models = re.split(r"[, ]+", row.key)
    if len(models) != max(1, row.cells["api name"].count("`") // 2) or not all(
        re.fullmatch(MODEL_ID, model) for model in models
    ):
        raise ValueError("unreadable API name")
    if "price" not in row.cells:
        raise ValueError("no column of prices")
    for column in row.cells.keys() - {"model", "api name", "price"}:
        prices.remark(row.key, f"unknown column {column!r}")
    lines = list(filter(None, map(text_of, _BREAK.split(row.cells["price"]))))
    return {model: _read_lines(prices, model, lines) for model in models}


def _read_lines(prices: PagePrices, model: str, lines: list[str]) -> list[Statement]:
    if lines in (["Free"], ["Free", "$0 /M Tokens"]):
        return free_rates(model)
    statements, units = [], []
    for text in lines:
        if not (line := _LINE.fullmatch(text)):
            raise ValueError(f"unreadable price {text!r}")
        amount, rate = line[3], RATES.get(line["label"].lower())
        if rate and line["unit"].lower() == "m tokens":
            statements.append(Statement(BASE, rate, dollars(amount)))
        elif amount == "0":  # speech is billed for its output alone
            continue
        elif rate in ("input", "output") and (unit := unit_rates(model, line["price"])):
            units += unit
        else:
            prices.remark(model, f"unread price: {line['label']} per {line['unit']}")
    if len(units) > 1:
        raise ValueError("several prices per unit")
    return statements + units


SOURCE = lab_page("mistral", "https://docs.mistral.ai/inference/pricing.md", _read, "api name")
