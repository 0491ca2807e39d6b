"""The one cause of each change: the seller's, reported by one source, or our correction."""

from itertools import pairwise

from ratecard.model.row import SELLERS_ACT, Change, Day
from ratecard_pipeline.compare import after, agree, differing, headline
from ratecard_pipeline.log import decoded
from ratecard_pipeline.reconcile.standing import Standing
from ratecard_pipeline.reconcile.timeline import FOR_EVER, Span
from ratecard_pipeline.reconcile.track import Said, Track
from ratecard_pipeline.thresholds import TAKEN_BACK_DAYS


def change(evidence: str, sources: list[str], on: Day) -> Change:
    others = "reported" if evidence == "one-source" else "correction"
    cause = "seller" if evidence in SELLERS_ACT else others
    return {"cause": cause, "evidence": evidence, "sources": sorted(sources), "on": on}


def change_between(row: Standing, before: Span, span: Span, end: Day) -> Change | None:
    """Give None if rates were only added or dropped."""
    new = differing(headline(span.price), before.price) or differing(span.price, before.price)
    is_dated = span.basis == "effective"
    if not new and not is_dated:
        return None
    late = end if end == FOR_EVER else after(end, TAKEN_BACK_DAYS)
    moves: dict[Track, tuple[Said, Said]] = {}
    showing: dict[Track, Said] = {}
    for track in row.tracks.values():
        for said in track.showing(new):
            if said.day < late and (said.last or FOR_EVER) >= span.start:
                showing.setdefault(track, said)
        for left, said in pairwise(track.said):
            # Where another of an aggregator's entries speaks for the row, the choice was ours.
            is_same_entry = track.source.first_hand or left.claim.keys[0] == said.key
            is_move = is_same_entry and left.claim.base_region == said.claim.base_region
            if said is showing.get(track) and is_move and differing(new, left.price, track.same):
                moves[track] = left, said
    dating = [s for s in row.tracks[span.source].said if s.claim.effective] if is_dated else []
    seen = [track for track in showing if track.source.first_hand]
    old = differing(before.price, span.price)
    vouched = [track for track in row.tracks.values() if track.showing(old)]
    first_listed = min((showing[t].day for t in showing.keys() - moves.keys()), default=FOR_EVER)

    # A catalog also dates a meter that is merely new, so it must know an earlier price.
    if any(said.claim.past for said in dating) or (dating and moves):
        found, why = change("effective-date", [span.source], span.on), dating
    elif not moves:
        return change("other-source", [span.source], span.on) if new else None
    else:
        why = [said for _, said in moves.values()]
        movers = [track.source.name for track in moves]
        if own := [track.source.name for track in moves if track.source.first_hand]:
            found = change("first-hand", own, span.on)
        elif len(moves) > 1:
            found = change("two-sources", movers, span.on)
        elif first_listed < why[0].day:
            return change("caught-up", movers, span.on)
        elif seen and len(vouched) > 1:
            found = change("first-hand", [track.source.name for track in seen], span.on)
        else:
            found = change("one-source", movers, span.on)
        if days := [left.last for left, _ in moves.values() if left.last < span.start]:
            found["old_price_seen"] = max(days)
    claim = next((said.claim for said in why if said.claim.reason or said.claim.reason_url), None)
    if claim and agree(new, decoded(claim.price)):
        if claim.reason:
            found["reason"] = claim.reason
        if claim.reason_url:
            found["reason_url"] = claim.reason_url
    return found
