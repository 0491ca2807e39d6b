"""Service tiers: their spellings, and which one is billed."""

from ratecard.errors import InvalidUsage
from ratecard.model.note import Note
from ratecard.usage.values import shown

STANDARD = "standard"
SPELLINGS = {
    "default": STANDARD,
    "standard_only": STANDARD,
    "on_demand": STANDARD,
    "on_demand_flex": "flex",
    "on_demand_priority": "priority",
    "batches": "batch",
    "auto": "",
    "unspecified": "",
    "traffic_type_unspecified": "",
}


def billed_tier(asked: str | None, reported: str | None) -> tuple[str, tuple[Note, ...]]:
    """Give the tier, and a note if it is not the one asked for."""
    says_standard = label(reported, "tier") == STANDARD
    asked, reported = _tier_name(asked), _tier_name(reported)
    if asked == "batch" and says_standard:
        text = "billed as batch, as asked, although the response reports standard"
        return asked, (Note("tier_asked", text),)
    # OpenAI's batch results say `default`, and no request is ever moved out of a batch.
    if not reported or (asked == "batch" and reported == STANDARD):
        return asked or STANDARD, ()
    if asked in ("", reported) or {asked, reported} == {"fast", "priority"}:
        return reported, ()
    text = f"billed as {reported}, which the response reports, and not as {asked}"
    return reported, (Note("tier_reported", text),)


def _tier_name(spelled: str | None) -> str:
    name = label(spelled, "tier").removeprefix("service_tier_")
    return SPELLINGS.get(name, name)


def label(value: object, what: str) -> str:
    if value is not None and not isinstance(value, str):
        raise InvalidUsage(f"the {what} must be text, not {shown(value)}")
    return (value or "").strip().lower()
