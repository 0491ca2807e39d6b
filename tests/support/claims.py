"""Drive the pipeline with a few hand-made observations, a day at a time."""

from decimal import Decimal

from ratecard.model.observation import AsOf, Dated, Observation, SourceInfo
from ratecard.model.price import BASE
from ratecard_pipeline import decisions
from ratecard_pipeline.feed_gates import document_faults
from ratecard_pipeline.log import Store
from ratecard_pipeline.reconcile.feed import Outcome, as_feed
from ratecard_pipeline.run import Report, note_corrections, take
from ratecard_pipeline.store.corrections import read_corrections
from ratecard_sources.common.source import Capture, Source

TRAITS = {
    "litellm": {"precedence": 1},
    "genai-prices": {"precedence": 2},
    "modelsdev": {"precedence": 3, "copies": ("copied",)},
    "azure": {"kind": "catalog"},
    "aws": {"kind": "catalog", "sellers": ("bedrock",)},
    "openrouter": {"kind": "catalog", "gateway": True},
    "page": {"kind": "page", "sellers": ("openai",)},
}


def rates(pair, **others):
    amounts = dict(zip(("input", "output"), pair.split("/"), strict=False)) | others
    return {name: Decimal(amount) for name, amount in amounts.items()}


def says(
    pair,
    name="gpt-9",
    seller="openai",
    *,
    variants=None,
    effective=None,
    entry=None,
    past=(),
    scheduled=(),
    more=None,
    **fields,
):
    """An observation: `pair` is "input/output", and `more` holds other base rates."""
    as_of = AsOf(effective, "effective") if effective else AsOf(entry, "entry") if entry else None
    return Observation(
        seller,
        name,
        f"{seller}/{fields.get('region', '')}/{name}",
        {BASE: rates(pair, **(more or {})), **(variants or {})},
        as_of=as_of,
        past=tuple(Dated(day, {BASE: rates(old)}) for day, old in past),
        scheduled=tuple(Dated(day, {BASE: rates(new)}) for day, new in scheduled),
        **fields,
    )


class World:
    def __init__(self, steady=12):
        self.store, self.infos, self.report, self.steady = Store(), {}, Report(), steady

    def hear(self, day, source, *findings):
        """Take a capture. Steady rows beside the given ones keep rule 3 quiet."""
        traits = {"kind": "aggregator", **TRAITS.get(source, {})}
        info = SourceInfo(source, url="https://example.com/", license="MIT", **traits)
        seller = "acme" if info.kind == "aggregator" else (*info.sellers, source)[0]
        steady = [says("1/2", f"steady-{number}", seller) for number in range(self.steady)]
        self.infos[source] = info
        capture = Capture(day, {"index.json": repr(findings).encode()})
        take(self.store, Source(info, lambda _: [*findings, *steady]), capture, self.report)
        return self

    def build(self):
        note_corrections(self.store)
        self.outcome = Outcome(self.store, self.infos)
        self.documents = self.outcome.documents()
        self.feed, self.rows = self.documents["prices"], self.outcome.rows
        assert not document_faults(self.documents, "9999", "2030-01-01")
        return self

    def read(self, day, source, *findings):
        return self.hear(day, source, *findings).build()

    def correct(self, toml):
        self.store.corrections = read_corrections(toml.encode())
        return self.build()

    def decide(self, answer, name="gpt-9"):
        self.store.decisions += [
            one for one, _ in decisions.decide(self.outcome, [name], answer, "")
        ]
        return self.build()

    def take(self, source, name="gpt-9"):
        self.store.decisions += [one for one, _ in decisions.take(self.outcome, [name], source, "")]
        return self.build()

    def row(self, name="gpt-9"):
        return self.rows[name]

    def pair(self, name="gpt-9"):
        return pair_in(self.row(name))

    def history(self, name="gpt-9"):
        return self.outcome.periods[name]

    def periods(self, name="gpt-9"):
        return [(p["from"], p["basis"], pair_in(p)) for p in self.history(name)]

    def as_feed(self):
        return as_feed(self.documents)

    @property
    def withheld(self):
        return self.outcome.withheld

    @property
    def questions(self):
        return [question["id"] for question in self.feed.get("questions", ())]


def pair_in(holder):
    return "/".join(holder["rates"][n] for n in ("input", "output") if n in holder["rates"])
