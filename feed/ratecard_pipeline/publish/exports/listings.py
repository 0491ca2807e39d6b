"""Rows as the exports see them: one price for each set of names, with no regions left in it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from ratecard.billing.effective import EffectivePrice, EffectivePrices
from ratecard.billing.offer import Windows
from ratecard.identity import GATEWAYS, seller_name
from ratecard.identity.bedrock import PROFILES, is_bedrock_id, split_profile
from ratecard.identity.regions import split_region
from ratecard.model.price import BASE, Rates
from ratecard.model.rates import CACHE_RATES
from ratecard.model.row import Day, Row


class Step(NamedTuple):
    """The rates on a tier, above a prompt size or in off-peak hours."""

    tier: str
    above: int
    windows: Windows
    rates: Rates


class Listing(NamedTuple):
    row_id: str
    row: Row
    price: EffectivePrice
    names: Sequence[str]
    rates: Rates
    variants: Sequence[Step]
    scope: str  # a cloud's region, where the names do not hold it
    dated: "Sequence[tuple[Day, Listing]]" = ()  # its prices by first day, if it has several

    @property
    def is_whole(self) -> bool:
        """The formats would bill a missing output rate at $0, and a variant's at the base rate."""
        if "output" not in self.rates:
            return self.row.get("kind") == "embedding"
        return all(step.tier or step.rates.keys() >= {"input", "output"} for step in self.variants)

    @property
    def off_peak(self) -> list[Step]:
        return [step for step in self.variants if step.windows and not step.tier]


def listings(prices: EffectivePrices) -> list[Listing]:
    rows, today = prices.feed.rows, prices.feed.header["date"]
    names, steps = _names_by_row(rows), cache(_steps)
    found = []
    for row_id, row in sorted(rows.items()):
        spans = prices.spans(row_id)
        price = next(price for start, _, price in reversed(spans) if start <= today)
        # A rate that one of a row's prices has would otherwise hold for its later ones too.
        cached = tuple(n for n in CACHE_RATES[:2] if any(n in p.price[BASE] for *_, p in spans))
        for region, its_names, scope in _places(row, price, names[row_id]):
            dated = [
                (start, Listing(row_id, row, then, its_names, own[0].rates, own[1:], scope))
                for start, _, then in spans
                if (own := steps(then, region, cached)) and "input" in own[0].rates
            ]
            if now := next((one for _, one in dated if one.price is price), None):
                found.append(now._replace(dated=dated) if len(dated) > 1 else now)
    return found


def _places(
    row: Row, price: EffectivePrice, names: list[str]
) -> Iterator[tuple[str, list[str], str]]:
    """Give each region that callers can name, with its names and scope."""
    yield "", names, ""
    if row["seller"] == "azure":
        yield from ((zone, names, zone) for zone in ("eu", "us") if zone in price.regions)
    elif row["seller"] == "bedrock" and (wire_ids := bedrock_ids(names)):
        yield from ((at, [f"{at}.{name}" for name in wire_ids], "") for at in PROFILES)
        yield from ((at, wire_ids, at) for at in price.regions if at[-1].isdigit())


def _steps(price: EffectivePrice, region: str, more: tuple[str, ...]) -> list[Step]:
    """Carry the stated rates, and a vendor's rules where other clients would bill input."""
    ruled = (n for n in CACHE_RATES if (rule := price.rules.value("cache", n)) and rule[0] != 1)
    fees = (name for kind, name in price.rules.in_force if kind == "fee")
    names = (*price.price[BASE], *ruled, *fees, *more)
    steps = []
    for line in (line for line in price.lines(region) if not line.empty_call.missing):
        rates = line.rates(names)
        # No client counts the search that a search model always makes.
        if not rates.get("request_per_call") and (fee := line.empty_call.total):
            rates.pop("web_search_per_call", None)
            rates["request_per_call"] = fee
        steps.append(Step(line.tier, line.above, line.windows, rates))
    return steps


def bedrock_ids(names: Iterable[str]) -> list[str]:
    return list(filter(is_bedrock_id, names))


def _names_by_row(rows: Mapping[str, Row]) -> dict[str, list[str]]:
    """Give lowercase names without seller or region. No name stands for two rows of a seller."""
    names = {row_id: [row["model"].lower()] for row_id, row in rows.items()}
    taken = {(row["seller"], names[row_id][0]) for row_id, row in rows.items()}
    claims: dict[tuple[str, str], list[str]] = defaultdict(list)
    for row_id, row in rows.items():
        for name in _spellings(row):
            if (key := (row["seller"], name)) not in taken:
                claims[key].append(row_id)
    for (_, name), claimants in claims.items():
        if len(claimants) > 1:
            claimants = [found for found in claimants if rows[found]["status"] != "retired"]
        if len(claimants) == 1:
            names[claimants[0]].append(name)
    return {row_id: [model, *sorted(others)] for row_id, (model, *others) in names.items()}


def _spellings(row: Row) -> set[str]:
    """Other sources' keys are meters and page rows, which no caller sends."""
    seller = row["seller"]
    found = list(row.get("aliases", ()))
    for source, key in row.get("keys", {}).items():
        prefix, _, rest = key.partition("/")
        if source in ("modelsdev", "genai-prices"):
            found.append(rest)
        elif source == "litellm":
            found.append(rest if rest and seller_name(prefix) == seller else key)
        elif source in GATEWAYS:
            found.append(key)
    if seller in ("azure", "bedrock"):
        found = [split_profile(split_region(name)[1])[1] for name in found]
    return {name.lower() for name in found if name and not name.endswith(":batch")}
