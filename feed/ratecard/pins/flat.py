"""A flat pin: every rate worked out, so that a reader in any language only looks up and adds."""

from collections.abc import Iterator

from ratecard.billing.effective import EffectivePrice, EffectivePrices
from ratecard.feedfile.feed import Feed
from ratecard.identity.logged_ids import parse_logged_id
from ratecard.model.money import plain
from ratecard.model.price import BASE, Json, rates_to_json, when_to_json
from ratecard.model.rates import RATES
from ratecard.pins.names import names_of, resolver


def flat_fields(pin: Feed) -> Json:
    """Give `ids` and `prices`."""
    tokens, units, rows = EffectivePrices(pin), EffectivePrices(pin.units), pin.all_rows
    names = {*rows, *pin.header["pin"].get("names", ())}
    for row in rows.values():
        names |= {prefix + name for name in names_of(row) for prefix in ("", f"{row['seller']}/")}
    find = resolver(pin)
    return {
        "ids": {
            name: found
            for name in sorted(names)
            if (found := find(name, "")) and _implies_nothing(name)
        },
        "prices": [
            entry
            for name in sorted(rows)
            for entry in _entries(tokens if name in pin.rows else units, name)
        ],
    }


def _implies_nothing(name: str) -> bool:
    """An id that implies a region or a tier would be billed at the wrong entry."""
    logged = parse_logged_id(name, "")
    return logged.region in ("", "global") and not logged.tier


def _entries(prices: EffectivePrices, row_id: str) -> list[Json]:
    """An entry lasts for as long as its own rates do."""
    runs: dict[tuple[str, str, int], list[Json]] = {}
    for start, until, price in prices.spans(row_id):
        for (tier, region, above), rates in _rates(price):
            run = runs.setdefault((tier, region, above), [])
            if not (run and run[-1]["until"] == start and rates == _only_rates(run[-1])):
                place = {"tier": tier or "standard", "region": region or "global"}
                span = {"above_tokens": above, "from": start or None, "until": None}
                run.append({"id": row_id, **place, **span, **rates})
            run[-1]["until"] = until or None
    return [entry for condition in sorted(runs) for entry in runs[condition]]


def _only_rates(entry: Json) -> Json:
    return {name: entry[name] for name in entry.keys() & {"rates", "per_call", "off_peak"}}


def _rates(price: EffectivePrice) -> Iterator[tuple[tuple[str, str, int], Json]]:
    for region in ("", *price.regions):
        found: dict[tuple[str, str, int], Json] = {}
        for line in price.lines(region):
            # Without this entry a reader would take the one for shorter prompts.
            rates = {"rates": {} if line.empty_call.missing else rates_to_json(line.rates(RATES))}
            fee = {"per_call": plain(due)} if (due := line.empty_call.total) else {}
            entry = found.setdefault((line.tier, region, line.above), {**rates, **fee})
            if line.windows and entry["rates"]:
                hours = when_to_json(BASE._replace(windows=line.windows))
                entry.setdefault("off_peak", []).append({**hours, **rates})
        yield from found.items()
