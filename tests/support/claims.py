"""Drive the pipeline with a few hand-made observations, a day at a time."""

from decimal import Decimal

from ratecard.model.observation import AsOf, Dated, Observation, SourceInfo
from ratecard.model.price import BASE
from ratecard_pipeline.gates.feed import feed_faults
from ratecard_pipeline.ingest.capture import ingest
from ratecard_pipeline.ingest.claims import SourceState
from ratecard_pipeline.reconcile.corrections import read_corrections
from ratecard_pipeline.reconcile.feed import reconcile
from ratecard_pipeline.store.state import State

TRAITS = {
    "litellm": {"precedence": 1},
    "genai-prices": {"precedence": 2, "dates_its_changes": True},
    "azure": {"kind": "catalog"},
    "aws": {"kind": "catalog", "sellers": ("bedrock",)},
    "openrouter": {"kind": "catalog", "gateway": True},
    "page": {"kind": "witness", "sellers": ("openai",)},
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
    def __init__(self):
        self.state = State()

    def hear(self, day, source, *findings):
        """Take a capture. Steady rows beside the given ones keep the source gate quiet."""
        traits = {"kind": "aggregator", **TRAITS.get(source, {})}
        info = SourceInfo(source, url="https://example.com/", license="MIT", **traits)
        seller = "acme" if info.kind == "aggregator" else (*info.sellers, source)[0]
        steady = [says("1/2", f"steady-{number}", seller) for number in range(12)]
        known = self.state.sources.get(source) or SourceState(info)
        self.state.sources[source] = ingest(
            known, lambda: [*findings, *steady], day, self.state.accepted.get(source, ())
        )
        return self

    def build(self):
        outcome = reconcile(self.state)
        faults = feed_faults(outcome.state.feed, self.state.feed, "2030-01-01")
        assert not faults, faults
        self.state, self.unneeded = outcome.state, outcome.unneeded
        return self

    def read(self, day, source, *findings):
        return self.hear(day, source, *findings).build()

    def correct(self, toml):
        self.state.corrections = read_corrections(toml.encode())
        return self.build()

    def row(self, name="gpt-9"):
        return self.state.rows[name]

    def pair(self, name="gpt-9"):
        return pair_in(self.row(name))

    def periods(self, name="gpt-9"):
        return [(p["from"], p["basis"], pair_in(p)) for p in self.state.periods[name]]

    @property
    def withheld(self):
        return self.state.feed.get("withheld", {})


def pair_in(holder):
    return "/".join(holder["rates"][n] for n in ("input", "output") if n in holder["rates"])
