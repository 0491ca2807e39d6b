"""Rule 4: a person's decision answers one proposal."""

from fnmatch import fnmatchcase
from typing import Literal

from ratecard.model.price import price_from_json
from ratecard.model.times import today
from ratecard.wording.prices import brief_price, short_price
from ratecard_pipeline.compare import differing
from ratecard_pipeline.errors import BuildError
from ratecard_pipeline.log import UNIT, Decision, encoded
from ratecard_pipeline.reconcile.feed import Outcome
from ratecard_pipeline.reconcile.questions import Asked

Answer = Literal["accept", "reject"]


def matching(outcome: Outcome, globs: list[str], *, everything: bool) -> list[Asked]:
    """An id finds its question even if the row is not watched. A glob finds the open ones."""
    globs = [glob.lower() for glob in globs]

    def fits(id_: str, is_open: bool) -> bool:
        is_among = any(fnmatchcase(id_, glob) for glob in globs or ["*"])
        return id_ in globs or (is_among and (is_open or everything))

    return [one for one in outcome.asked if fits(one.question["id"], one.is_open)]


def decide(
    outcome: Outcome, globs: list[str], answer: Answer, reason: str
) -> list[tuple[Decision, str]]:
    """Give the decisions, each with what it does."""
    found: dict[str, Asked] = {}
    for glob in globs:
        asked = matching(outcome, [glob], everything=False)
        asked = asked or matching(outcome, [glob], everything=True)
        if not asked:
            is_known = glob in outcome.rows or UNIT + glob in outcome.rows
            state = "is neither held nor disputed" if is_known else "matches no question"
            raise BuildError(f"{glob} {state}; see `ratecard review --all`")
        found |= {one.key: one for one in asked}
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
    if question["kind"] == "hold" and standing.hold:
        proposals = {standing.hold["source"]: price_from_json(question["proposed"])}
        verdict = "is published" if answer == "accept" else "stays out"
        effect = f"{brief_price(question['proposed'])} {verdict}"
    else:  # Either answer to a dispute lets the published price stand.
        offers = standing.offers()
        proposals = {o.source.name: o.value for o in offers if not o.gives(standing.price)}
        answer, effect = "reject", f"the dispute is settled for {short_price(standing.price)}"
    return [
        (Decision(today(), key, answer, outcome.date, reason, source, encoded(price)), effect)
        for source, price in proposals.items()
    ]


def take(
    outcome: Outcome, globs: list[str], source: str, reason: str
) -> list[tuple[Decision, str]]:
    """Accept the price that one source gives for each of these rows."""
    made, standings = [], outcome.replay.rows.values()
    for glob in globs:
        rows = (row for row in standings if fnmatchcase(row.key.removeprefix(UNIT), glob.lower()))
        own = ((row, o.said) for row in rows for o in row.offers() if o.source.name == source)
        taken = {row.key: said for row, said in own if differing(said.price, row.price)}
        if not taken:
            raise BuildError(f"{source} gives no other price for {glob}; see `ratecard explain`")
        for key, said in taken.items():
            one = Decision(today(), key, "accept", outcome.date, reason, source, said.claim.price)
            made.append((one, f"{short_price(said.price)} from {source} is published"))
    return made
