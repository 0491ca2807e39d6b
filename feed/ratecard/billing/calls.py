"""Pricing a call that is more than plain tokens: passes, sums of calls, units, stated charges."""

from datetime import datetime
from decimal import Decimal

from ratecard.billing.cost import Cost, itemized
from ratecard.billing.options import read_options
from ratecard.billing.pricer import OfferKey, Pricer
from ratecard.billing.quote import exact_sum
from ratecard.errors import UnknownModel, UnknownRate
from ratecard.model.note import Note
from ratecard.usage.counts import COUNT_FIELDS, Counts, Usage, to_counts, to_usage, tokens_of

_NO_TOKENS = dict.fromkeys((name for name in COUNT_FIELDS if name.endswith("_tokens")), 0)


def cost_of(
    pricer: Pricer, key: OfferKey, counts: Counts, at: datetime | None, options: object
) -> Cost:
    usage = to_usage(counts)
    has_tokens = any(getattr(usage, name) for name in COUNT_FIELDS) or bool(usage.passes)
    by_token = _sold_by_token(pricer, key)
    parts = []
    if has_tokens and (by_token or not usage.units_repeat_tokens):
        parts += _token_parts(pricer, key, usage._replace(units={}), at)
    if usage.units and not (parts and usage.units_repeat_tokens):
        given = {**usage.options, **dict(read_options(options or {}))}
        parts.append(_unit_part(pricer, key, usage, given, by_token))
    if not parts:
        offer = pricer.offer(key) if by_token else pricer.unit_offer(key, ())
        parts = [itemized(offer.usual, counts)]
    main = next((part for part in reversed(parts) if part.row_id == by_token), parts[-1])
    return Cost(exact_sum(part.total for part in parts), main.quote, counts, tuple(parts))


def _sold_by_token(pricer: Pricer, key: OfferKey) -> str | None:
    match, by_unit = pricer.match_either(*key[:2])
    return None if by_unit else match.row_id


def _token_parts(pricer: Pricer, key: OfferKey, usage: Usage, at: datetime | None) -> list[Cost]:
    """Each pass is a request of its own, with its own prompt size and perhaps model and tier."""
    main = pricer.offer(key)
    if not usage.passes:
        calls = usage.requests or 1
        quote = main.quote(-(-usage.prompt_tokens // calls), at)
        is_unsure = calls > 1 and main.has_threshold_under(usage.prompt_tokens)
        notes = (summed(quote.above_tokens),) if is_unsure else ()
        return [itemized(quote, to_counts(usage._replace(notes=notes)), calls)]
    parts = []
    for model, step in usage.passes:
        its_key = key
        if model and model != key[0]:
            its_key = (model, main.usual.provenance.seller, *key[2:])
        if step.tier and main.usual.tier != "batch":
            its_key = (*its_key[:2], None, its_key[3], step.tier, *its_key[5:])
        quote = pricer.offer(its_key).quote(step.prompt_tokens, at)
        parts.append(itemized(quote, to_counts(tokens_of(step)._replace(notes=step.notes))))
    fees = usage._replace(**_NO_TOKENS, passes=(), notes=())  # type: ignore[arg-type]
    return [*parts, itemized(main.quote(0, at), to_counts(fees), calls=0)]


def summed(above_tokens: int) -> Note:
    side = "above" if above_tokens else "under"
    return Note(
        "summed_calls",
        f"these counts add up several calls, each taken to be {side} the long-context threshold",
    )


def _unit_part(
    pricer: Pricer, key: OfferKey, usage: Usage, options: dict[str, str], by_token: str | None
) -> Cost:
    units = dict(usage.units)
    if "video_seconds" in units and (usage.requests or 1) == 1:
        options = {"duration": f"{Decimal(units['video_seconds']).normalize():f}", **options}
    try:
        offer = pricer.unit_offer(key, tuple(sorted(options.items())))
    except UnknownModel:
        offer = None
    if not offer or by_token not in (None, offer.usual.row_id):
        raise UnknownRate(
            f"{by_token} has no price for {' or '.join(units)}: it is billed by the token, "
            "so pass the response's token counts"
        )
    # A row with both rates states one charge twice.
    if {"images", "megapixels"} <= units.keys():
        del units["images" if offer.usual.get("per_megapixel") else "megapixels"]
    return itemized(offer.usual, to_counts(Usage(units=units)), calls=0)
