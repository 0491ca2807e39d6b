"""Rule 3: a reading that contradicts much of what is published is doubted as a whole."""

from collections import Counter, defaultdict
from collections.abc import Mapping

from ratecard.model.price import Price
from ratecard_pipeline import thresholds
from ratecard_pipeline.compare import after, agree, differing, headline, same_for, same_headline
from ratecard_pipeline.log import UNIT, decoded
from ratecard_pipeline.reconcile.source import OLD_FILE, SHRUNK, Doubt, SourceState
from ratecard_pipeline.reconcile.standing import Standing
from ratecard_pipeline.thresholds import MANY_ROWS, NEARLY_ALL


def doubt(
    source: SourceState, rows: Mapping[str, Standing], others: list[SourceState]
) -> Doubt | None:
    """Judge what a source's newest reading changes."""
    size = source.size
    for key, claim in source.pending.items():
        old = source.claims.get(key)
        if not key.startswith(UNIT) and not (old and (claim or source.fault_of(old))):
            size += 1 if claim else -1
    if size < thresholds.KEEPS_AT_LEAST * source.size:
        return SHRUNK, f"it shrank from {source.size:,} to {size:,} models", set()
    if len(source.pending) < MANY_ROWS:
        return None
    return _contradiction(source, rows, others) or _lost_rate(source)


def _contradiction(
    source: SourceState, rows: Mapping[str, Standing], others: list[SourceState]
) -> Doubt | None:
    has_dropped = not all(source.pending.values())
    against, returns, joined = 0, 0, len(source.claims)
    for key, claim in source.pending.items():
        row, old = rows.get(key), source.claims.get(key)
        if not (claim and row and row.price):
            continue
        joined += not old
        price = decoded(claim.price)
        # Other rates differ too often between sources to tell anything of a new one.
        moved = differing(price, decoded(old.price)) if old else headline(price)
        news = _unsupported(moved, row, source, others) if moved else {}
        if news and (old or not row.retired_on):
            against += 1
            track = row.tracks.get(source.name)
            if track and any(agree(news, said.price) for said in track.said[:-1]):
                # To undo the last reading alone is to mend it, unless its new models go too.
                returns += has_dropped or track.said[-1].day < source.checked
    if against < MANY_ROWS:
        return None
    # A catalog's prices drift between readings, so more may differ after a gap. A lab's do not.
    is_recent = source.checked and after(source.checked, 2 * thresholds.WEEK) >= source.last.day
    share = (
        thresholds.CONTRADICTS
        if is_recent or source.is_page
        else thresholds.CONTRADICTS_AFTER_A_GAP
    )
    if against > share * joined:
        return "contradicts", f"it contradicts {against:,} of {joined:,} published prices", set()
    if returns >= NEARLY_ALL * against:
        return OLD_FILE, f"{returns:,} prices went back to earlier ones, as in an old file", set()
    return None


def _unsupported(
    moved: Price, row: Standing, source: SourceState, others: list[SourceState]
) -> Price:
    """Give the rates that contradict the row, unless another source gives them too."""
    same = same_for(source.info)
    news = differing(moved, row.price, lambda stated, rate: same(rate, stated))
    stated = (other.pending.get(row.key, other.claims.get(row.key)) for other in others)
    return {} if news and any(one and agree(news, decoded(one.price)) for one in stated) else news


def _lost_rate(source: SourceState) -> Doubt | None:
    """A renamed field takes one rate from nearly every row. Only those rows are kept back."""
    lost: dict[str, set[str]] = defaultdict(set)
    for key, claim in source.pending.items():
        if claim and (old := source.claims.get(key)) and old.price != claim.price:
            was, now = decoded(old.price), decoded(claim.price)
            if same_headline(was, now):
                for field in _fields(was) - _fields(now):
                    lost[field].add(key)
    if many := {field: keys for field, keys in lost.items() if len(keys) >= MANY_ROWS}:
        prices = (decoded(claim.price) for claim in source.claims.values())
        had = Counter(field for price in prices for field in _fields(price))
        if gone := sorted(field for field in many if len(many[field]) >= NEARLY_ALL * had[field]):
            keys = {key for field in gone for key in many[field]}
            return "lost-rate", f"{len(keys):,} rows lost their {gone[0]} rate", keys
    return None


_known_fields: dict[int, frozenset[str]] = {}


def _fields(price: Price) -> frozenset[str]:
    """A source has about one field for each of these. A decoded price lasts, so its id names it."""
    if id(price) not in _known_fields:
        _known_fields[id(price)] = frozenset(
            " ".join(filter(None, (when.tier, "long-context" * bool(when.above_tokens), name)))
            for when, rates in price.items()
            for name in rates
        )
    return _known_fields[id(price)]
