"""The rates that differ between two prices. Either may be a row or a period of its history."""

from decimal import ROUND_HALF_UP, Decimal
from functools import lru_cache

from ratecard.model.compare import PAIR
from ratecard.model.money import plain
from ratecard.model.price import BASE, Json, When, when_from_json, when_to_json


def rate_moves(old: Json, new: Json) -> list[Json]:
    """List each differing rate, base rates first. One that a side lacks is null there."""
    moves = _moves(old["rates"], new["rates"], BASE)
    if old.get("variants") != new.get("variants"):
        before, after = _variants(old), _variants(new)
        for when in sorted(before.keys() | after.keys()):
            moves += _moves(before.get(when, {}), after.get(when, {}), when)
    return moves


def _variants(holder: Json) -> dict[When, Json]:
    return {when_from_json(variant): variant["rates"] for variant in holder.get("variants", ())}


def _moves(old: Json, new: Json, when: When) -> list[Json]:
    condition = {} if when == BASE else {"when": when_to_json(when)}
    moves = []
    for name in {**new, **old}:
        was, now = old.get(name), new.get(name)
        if was != now and not (was and now and Decimal(was) == Decimal(now)):
            percent = _percent(was, now) if was and now else None
            moves.append({"rate": name, **condition, "old": was, "new": now, "percent": percent})
    return moves


@lru_cache(maxsize=1 << 14)
def _percent(old: str, new: str) -> str | None:
    was = Decimal(old)
    if not was:
        return None
    percent = (Decimal(new) - was) * 100 / was
    # One decimal, or as many as it takes for a small move not to read as none.
    places = max(1, -percent.adjusted())
    return plain(percent.scaleb(places).to_integral_value(ROUND_HALF_UP).scaleb(-places))


def repriced(move: Json) -> bool:
    """Tell a rate that moved from one that only began or ceased to be listed."""
    return move["old"] is not None and move["new"] is not None


def of_the_pair(move: Json) -> bool:
    return move["rate"] in PAIR and "when" not in move


def rate_name(move: Json) -> str:
    return f"{move['rate']} ({when_from_json(move['when'])})" if "when" in move else move["rate"]


def amounts_text(move: Json) -> str:
    """Spell a move as `4 → 5 (+25%)`."""
    text = f"{move['old'] or 'none'} → {move['new'] or 'none'}"
    if (percent := move["percent"]) is None:
        return text
    return f"{text} ({'' if percent.startswith('-') else '+'}{percent}%)"


def moves_text(moves: list[Json], limit: int) -> str:
    first = sorted(moves, key=lambda move: not repriced(move))[:limit]
    text = ", ".join(f"{rate_name(move)} {amounts_text(move)}" for move in first)
    return f"{text} and {len(moves) - limit:,} more" if len(moves) > limit else text
