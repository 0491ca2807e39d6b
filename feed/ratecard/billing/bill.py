"""The one way from a usage to a bill, for `cost`, `report` and the guard alike."""

from datetime import UTC, datetime
from decimal import Decimal

from ratecard.billing.cost import Cost, itemized
from ratecard.billing.pricer import OfferKey, Pricer
from ratecard.billing.quote import exact_sum
from ratecard.errors import UnknownModel, UnknownRate
from ratecard.model.note import Note
from ratecard.model.times import read_moment
from ratecard.usage.counts import (
    COUNT_FIELDS,
    FEE_FIELDS,
    NOTHING_ELSE,
    Usage,
    common_meters,
    tokens_of,
    with_note,
)

_TOO_LONG = Note(
    "prompt_too_long",
    "the model takes no prompt so long, so these counts are billed as a sum of calls, "
    "each under the long-context threshold",
)
_SUMMED = "these counts add up several calls, each taken to be {} the long-context threshold"


def bill(
    pricer: Pricer,
    key: OfferKey,
    usage: Usage,
    moment: datetime | None,
    options: object = None,
    prompt_tokens: int | None = None,
) -> Cost:
    """Price what can be priced; `Cost.missing` names the rest.

    `prompt_tokens` is how long each prompt was, where the usage is a sum and that is known.
    """
    if usage[7:] == NOTHING_ELSE and not prompt_tokens:  # Most calls need none of the rest.
        offer, split = pricer.offer(key), common_meters(usage)
        quote = offer.usual
        if usage[0] + usage[3] <= offer.usual_up_to and not quote.has_call_fee:
            return Cost(quote.total(split), quote, usage, split)
    if usage.at and not key[6]:
        day, moment = read_moment(usage.at)
        key = (*key[:6], day)
    if usage.seller and not key[1]:
        key, usage = _with_named_seller(pricer, key, usage)
    if not (usage.passes or usage.units):
        return _request(pricer, key, usage, moment, prompt_tokens)
    match = pricer.match(*key[:2])
    by_token = None if match.by_unit else match.row_id
    has_tokens = usage.passes or any(getattr(usage, name) for name in COUNT_FIELDS)
    parts = []
    if usage.passes:
        parts += _passes(pricer, key, usage, moment)
    elif has_tokens and (by_token or not usage.units_repeat_tokens):
        parts.append(_request(pricer, key, usage._replace(units={}), moment, prompt_tokens))
    if usage.units and not (parts and usage.units_repeat_tokens):
        parts.append(_units(pricer, key, usage, options, by_token))
    main = next((part for part in reversed(parts) if part.row_id == by_token), parts[-1])
    return Cost(exact_sum(part.total for part in parts), main.quote, usage, {}, tuple(parts))


def _with_named_seller(pricer: Pricer, key: OfferKey, usage: Usage) -> tuple[OfferKey, Usage]:
    """Bill by the seller that the response names, unless the model's id says who bills."""
    model, seller = key[0], usage.seller
    as_given, named = pricer.either(model, None), pricer.either(model, seller)
    if model in pricer.aliases or (as_given and as_given.row_id in pricer.own):
        return key, usage
    # A gateway's ids begin with a lab's name, which may be a host's too.
    if as_given and as_given.row.get("resale") and not (named and seller == "openrouter"):
        return key, usage
    if named or not as_given:
        return (model, seller, *key[2:]), usage
    text = f"the response is from {seller}, which has no price for {as_given.row_id}"
    return key, with_note(usage, Note("seller_unpriced", text))


def _request(
    pricer: Pricer, key: OfferKey, usage: Usage, moment: datetime | None, size: int | None = None
) -> Cost:
    """Price one request, or a sum of requests that pay the same rates."""
    offer = pricer.offer(key)
    if offer.timed and not key[6]:
        moment = datetime.now(UTC)
    if offer.has_threshold_under(usage.prompt_tokens) and not size:
        # A sum of calls is never one long prompt.
        calls = usage.requests or 1
        is_sum = calls > 1 or size is not None
        size = -(-usage.prompt_tokens // calls) if size is None else size
        if pricer.is_too_long(offer.usual.row_id, size):
            size, usage = 0, with_note(usage, _TOO_LONG)
        elif is_sum:
            side = "above" if offer.has_threshold_under(size) else "under"
            usage = with_note(usage, Note("summed_calls", _SUMMED.format(side)))
    return itemized(offer.quote(size or 0, moment), usage)


def _passes(pricer: Pricer, key: OfferKey, usage: Usage, moment: datetime | None) -> list[Cost]:
    """Each pass is a request of its own, with its own prompt size and perhaps model and tier."""
    main, parts = pricer.offer(key).usual, []
    for model, step in usage.passes:
        its_key = key
        if model and model != key[0]:
            its_key = (model, main.provenance.seller, *key[2:])
        if step.tier and main.tier != "batch":
            its_key = (*its_key[:2], None, its_key[3], step.tier, *its_key[5:])
        parts.append(_request(pricer, its_key, tokens_of(step)._replace(notes=step.notes), moment))
    counts = {name: getattr(usage, name) for name in FEE_FIELDS}
    fees = Usage(**counts, options=usage.options, requests=0)
    return [*parts, _request(pricer, key, fees, moment)]


def _units(
    pricer: Pricer, key: OfferKey, usage: Usage, given: object, by_token: str | None
) -> Cost:
    from ratecard.billing.options import read_options

    units, options = dict(usage.units), {**usage.options, **dict(read_options(given or {}))}
    if "video_seconds" in units and (usage.requests or 1) == 1:
        options = {"duration": f"{Decimal(units['video_seconds']).normalize():f}", **options}
    match = pricer.find(*key[:2], by_unit=True)
    if isinstance(match, UnknownModel) or by_token not in (None, match.row_id):
        raise UnknownRate(
            f"{by_token} has no price for {' or '.join(units)}: it is billed by the token, "
            "so pass the response's token counts"
        )
    quote = pricer.offer(key, tuple(sorted(options.items()))).usual
    # A row with both rates states one charge twice.
    if {"images", "megapixels"} <= units.keys():
        del units["images" if quote.get("per_megapixel") else "megapixels"]
    return itemized(quote, Usage(units=units, requests=0))
