"""Rule 4: a person's decision answers one proposal."""

from fnmatch import fnmatchcase
from typing import Literal

from ratecard.model.holds import open_dissent
from ratecard.model.price import price_from_json
from ratecard.model.times import today
from ratecard.text import without_secrets
from ratecard.wording.prices import brief_price, short_price
from ratecard_pipeline.compare import differing
from ratecard_pipeline.errors import BuildError
from ratecard_pipeline.log import UNIT, Decision, encoded
from ratecard_pipeline.reconcile.feed import Asked, Outcome

Answer = Literal["accept", "reject"]


def matching(outcome: Outcome, globs: list[str], *, everything: bool) -> list[Asked]:
    """An id finds its question even if the row is not watched. A glob finds the open ones."""
    globs = [glob.lower() for glob in globs]
    return [
        one
        for one in outcome.asked
        if one.question["id"] in globs
        or (
            (one.is_open or everything)
            and any(fnmatchcase(one.question["id"], glob) for glob in globs or ["*"])
        )
    ]


def decide(
    outcome: Outcome, globs: list[str], answer: Answer, reason: str
) -> list[tuple[Decision, str]]:
    """Give the decisions, each with what it does."""
    found: dict[str, Asked] = {}
    for glob in globs:
        asked = matching(outcome, [glob], everything=False) or matching(
            outcome, [glob], everything=True
        )
        if not asked:
            is_known = glob in outcome.rows or UNIT + glob in outcome.rows
            state = "is neither held nor disputed" if is_known else "matches no question"
            raise BuildError(f"{glob} {state}; see `ratecard review --all`")
        found |= {one.key: one for one in asked}
    reason = without_secrets(reason)
    return [made for one in found.values() for made in _decisions(outcome, one, answer, reason)]


def _decisions(
    outcome: Outcome, asked: Asked, answer: Answer, reason: str
) -> list[tuple[Decision, str]]:
    key, question, _ = asked
    if question["kind"] == "source":
        last = outcome.replay.sources[key].last
        effect = "is believed" if answer == "accept" else "stays out"
        decision = Decision(today(), key, answer, last.day, reason, sha256=last.sha256)
        return [(decision, f"its reading of {last.day} {effect}")]
    if "proposed" not in question:
        raise BuildError(
            f"{key} has no usable price to {answer} ({question['reason']}). Add a correction, or "
            "leave it: the row retires at its last price once the fault has stood for a week"
        )
    standing = outcome.replay.rows[key]
    if question["kind"] == "hold":
        assert standing.hold
        proposals = {standing.hold["source"]: price_from_json(question["proposed"])}
        verdict = "is published" if answer == "accept" else "stays out"
        effect = f"{brief_price(question['proposed'])} {verdict}"
    else:  # Either answer to a dispute lets the published price stand.
        names = (entry["source"] for entry in open_dissent(outcome.rows[key]))
        proposals = {name: standing.tracks[name].offer().value for name in names}
        proposals = {
            n: v
            for n, v in proposals.items()
            if not standing.tracks[n].offer().gives(standing.price)
        }
        answer, effect = (
            "reject",
            f"the dispute is settled, and {short_price(standing.price)} stands",
        )
    return [
        (Decision(today(), key, answer, outcome.date, reason, source, encoded(price)), effect)
        for source, price in proposals.items()
    ]


def take(outcome: Outcome, ids: list[str], source: str, reason: str) -> list[tuple[Decision, str]]:
    """Accept the price that one source gives for each of these rows."""
    made = []
    for glob in ids:
        tracks = {
            key: row.tracks[source]
            for key, row in outcome.replay.rows.items()
            if fnmatchcase(key.removeprefix(UNIT), glob.lower())
            if source in row.tracks and differing(row.tracks[source].said[-1].price, row.price)
            if not row.tracks[source].dropped
        }
        if not tracks:
            raise BuildError(f"{source} gives no other price for {glob}; see `ratecard explain`")
        for key, track in tracks.items():
            said = track.said[-1]
            decision = Decision(
                today(),
                key,
                "accept",
                outcome.date,
                without_secrets(reason),
                source,
                said.claim.price,
            )
            made.append((decision, f"{short_price(said.price)} from {source} is published"))
    return made
