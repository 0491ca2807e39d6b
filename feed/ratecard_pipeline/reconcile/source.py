"""What is believed of one source, reading by reading."""

from msgspec.structs import replace

from ratecard.model.observation import JOINED, SourceInfo
from ratecard.model.row import Day, Hold
from ratecard_pipeline.compare import after, slots
from ratecard_pipeline.facts.statements import restate
from ratecard_pipeline.log import UNIT, Claim, Decision, Fault, Reading, Statement, decoded
from ratecard_pipeline.thresholds import CURRENT_DAYS, WEEK

Claims = dict[str, Claim | None]
Doubt = tuple[str, str, set[str]]  # a gate, its reason, and the rows if it is not about them all
SHRUNK, OLD_FILE = "shrunk", "old-file"


class SourceState:
    def __init__(self, info: SourceInfo) -> None:
        self.info, self.name = info, info.name
        self.first_hand, self.is_page = info.kind != "aggregator", info.kind == "page"
        self.first_read = self.read_before = self.checked = ""  # readings that were believed
        self.claims: dict[str, Claim] = {}
        self.size = 0  # of the claims, those by the token
        self.pending: Claims = {}  # what it now says otherwise, and is not yet believed
        self.stated_on: dict[str, Day] = {}  # the reading that first gave each newest claim
        self.faulty: dict[str, tuple[Fault, Day]] = {}  # rows whose last good claim stands
        self.facts: dict[str, Statement] = {}
        self.last = Reading("")  # the last that gave a capture
        self.sha256 = ""
        self.captures: list[Reading] = []  # those that changed a claim
        self.capture: Reading | None = None  # the one that shows the believed claims
        self.failure = self.failing_since = ""
        self.hold: Hold | None = None
        self.is_rejected = False
        self._faults: dict[str, Fault | None] = {}
        self._pending_facts: dict[str, Statement | None] = {}

    def is_current(self, day: Day) -> bool:
        return after(self.checked, CURRENT_DAYS) >= day

    def shows(self, key: str) -> bool:
        """Tell whether its last believed capture has the claim that is believed."""
        return key not in self.pending or self.last.sha256 != self.sha256

    def note(self, reading: Reading) -> None:
        """Take a capture in, without believing it yet."""
        self.last, has_changed = reading, False
        for key, claim in reading.changes.claims.items():
            believed = self.claims.get(key)
            if claim != self.pending.get(key, believed):
                has_changed, self.stated_on[key] = True, reading.day
            self.pending[key] = claim
            if claim == believed and key not in self.faulty:
                del self.pending[key]
        if has_changed:
            self.captures.append(reading)
        self._faults |= reading.changes.faults
        self._pending_facts |= reading.changes.facts

    def judge(self, doubt: Doubt | None, decisions: list[Decision]) -> Claims | None:
        """Give the earlier claim of each row that changed, or None if nothing is believed."""
        reading = self.last
        kept_back: set[str] = set()
        # A decision from a store without hashes is for the capture after the last believed one.
        answers = {
            one.answer
            for one in decisions
            if (one.sha256 == reading.sha256 if one.sha256 else one.read_on == self.checked)
            if one.read_on <= reading.day
        }
        if not doubt or "accept" in answers:
            self.hold, self.is_rejected = None, False
        else:
            gate, reason, kept_back = doubt
            if not (self.hold and self.hold["gate"] == gate):
                self.hold = {"gate": gate, "reason": "", "since": reading.day, "source": self.name}
                self.is_rejected = False
            self.hold["reason"] = reason
            self.is_rejected |= "reject" in answers
            # No cache serves an old file for a week, so by then the source means it.
            if gate == OLD_FILE and not self.is_rejected:
                self.hold["releases"] = after(self.hold["since"], WEEK)
            elif "releases" in self.hold:
                del self.hold["releases"]
            if self.hold.get("releases", "9999") <= reading.day:
                self.hold = None
            elif not kept_back:
                self.fail(SHRUNK if gate == SHRUNK else "doubted", reading.day)
                return None
        return self._believe(reading, kept_back)

    def fail(self, failure: str, day: Day) -> None:
        self.failure, self.failing_since = failure, self.failing_since or day

    def _believe(self, reading: Reading, kept_back: set[str]) -> Claims:
        day = reading.day
        self.read_before, self.checked = self.checked, day
        self.first_read, self.sha256 = self.first_read or day, reading.sha256
        self.capture = self.captures[-1] if self.captures else None
        self.failure = self.failing_since = ""
        restate(self.facts, self._pending_facts, day)
        self._pending_facts = {}
        earlier: Claims = {}
        for key in self.pending.keys() - kept_back:
            earlier[key] = old = self.claims.get(key)
            claim = self.pending[key]
            if old and not claim and self._stands_despite_a_fault(key, old, day):
                continue
            self.faulty.pop(key, None)
            del self.pending[key]
            if claim:
                self.claims[key] = claim
            else:
                del self.claims[key]
            self.size += 0 if key.startswith(UNIT) else bool(claim) - bool(old)
        return earlier

    def _stands_despite_a_fault(self, key: str, claim: Claim, day: Day) -> bool:
        """A row whose entry cannot be read keeps its last good claim for a week."""
        if not (fault := self.fault_of(claim)):
            return False
        if not any(rate for _, _, rate in slots(decoded(claim.price))):
            return True  # a person accepted that it is free
        since = self.faulty[key][1] if key in self.faulty else day
        self.faulty[key] = fault, since
        return day < after(since, WEEK)

    def fault_of(self, claim: Claim) -> Fault | None:
        keys = (claim.keys[0], *claim.keys[0].split(JOINED))
        return next(filter(None, map(self._faults.get, keys)), None)

    def accept_as_free(self, decision: Decision) -> None:
        del self.faulty[decision.id]
        self.claims[decision.id] = replace(self.claims[decision.id], price=decision.price)
