"""When a row and each of its snapshots end."""

from collections.abc import Iterable, Mapping

from ratecard_pipeline.facts.statements import Sourced


def endings(row: str, stated: list[Sourced], aliases: Iterable[str]) -> dict[str, Sourced | None]:
    """Give the statement that dates the end of the row, and of each snapshot that folds into it.

    `stated` has the most trusted first, and `aliases` are the ids that the row's prices know of.
    """
    by_id: dict[str, list[Sourced]] = {id_: [] for id_ in aliases if id_.startswith(f"{row}-")}
    for one in stated:
        by_id.setdefault(one.id, []).append(one)
    plain = by_id.pop(row, [])
    ends = {id_: _ending(theirs, theirs) for id_, theirs in by_id.items()}
    # An upstream host's listing counts as a snapshot only where there is no dated one.
    snapshots = {id_: end for id_, end in ends.items() if id_.startswith(f"{row}-")} or ends
    candidates = [_ending(plain, stated), _last_snapshot(row, snapshots, plain)]
    end = min(filter(None, candidates), key=lambda one: one.second_hand, default=None)
    if end and len(snapshots) == 1:  # The plain name can only mean this snapshot.
        ((only, theirs),) = snapshots.items()
        if not theirs or theirs.second_hand > end.second_hand:
            ends[only] = end
    return ends | {row: end}


def _ending(stated: list[Sourced], related: list[Sourced]) -> Sourced | None:
    """Pass over a second-hand date that the seller's own word contradicts."""
    live_on = max((one.live_on for one in related), default="")
    listed_on = max((one.listed_on for one in related), default="")
    for one in stated:
        if day := one.statement.get("shutdown_on"):
            # The deprecation page can only have missed a date that was announced after it was read.
            is_news = min(day, one.statement["shutdown_seen"]) > live_on
            if not one.second_hand or (is_news and day >= listed_on):
                return one
    return None


def _last_snapshot(
    row: str, ends: Mapping[str, Sourced | None], plain: list[Sourced]
) -> Sourced | None:
    """A plain name ends with the last of its snapshots, unless there is a sign that it goes on."""
    dated = [end for _, end in sorted(ends.items()) if end]
    if not dated or len(dated) < len(ends):
        return None
    last = max(dated, key=lambda end: end.statement["shutdown_on"])
    successor = last.statement.get("successor", "")
    goes_on = (
        successor == row
        or successor.startswith(f"{row}-20")
        or any(one.source == last.source and "shutdown_on" not in one.statement for one in plain)
    )
    return None if goes_on else _ending([last], plain)
