"""The lines of a log that got no price, counted by cause."""

from dataclasses import asdict, dataclass, field

from ratecard.errors import InvalidUsage, RatecardError, UnknownModel, UnknownTier
from ratecard.logs.records import Problem
from ratecard.model.price import Json

LINES_KEPT = 20
_DETAILS_KEPT = 100
_CAUSES = {
    UnknownModel: "unknown model",
    UnknownTier: "unknown tier",
    InvalidUsage: "invalid usage",
}


def problem_of(line: int, error: RatecardError) -> Problem:
    causes = (cause for kind, cause in _CAUSES.items() if isinstance(error, kind))
    return Problem(line, next(causes, "unknown rate"), error)


@dataclass
class Cause:
    cause: str
    detail: str
    count: int = 0
    lines: dict[str, list[int]] = field(default_factory=dict)  # the first few, by log


class Unpriced:
    def __init__(self) -> None:
        self._causes: dict[tuple[str, str], Cause] = {}
        self.count = 0

    def add(self, log: str, problem: Problem) -> None:
        _, cause, detail, _ = problem
        key = (cause, detail if isinstance(detail, str) else str(detail.args[0]))
        if key not in self._causes:
            if len(self._causes) >= _DETAILS_KEPT:
                key = (cause, detail := "others of this kind")
            self._causes.setdefault(key, Cause(cause, str(detail)))
        entry = self._causes[key]
        self.count += 1
        entry.count += 1
        if entry.count <= LINES_KEPT:
            entry.lines.setdefault(log, []).append(problem.line)

    def causes(self) -> list[Cause]:
        return sorted(self._causes.values(), key=lambda entry: -entry.count)

    def to_json(self) -> Json:
        return {"unpriced_rows": self.count, "unpriced": [asdict(cause) for cause in self.causes()]}
