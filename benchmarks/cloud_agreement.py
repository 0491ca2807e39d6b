"""How much of the clouds' catalogs is decoded, and where LiteLLM and models.dev differ from them.

    python benchmarks/cloud_agreement.py CAPTURES

CAPTURES is laid out as `ratecard build --record` writes it. Each cloud's newest capture is compared
with each aggregator's first capture from that day on, so that the aggregator had time to follow.
"""

import argparse
from collections import Counter, defaultdict
from collections.abc import Iterable
from decimal import Decimal
from pathlib import Path

from ratecard.identity import identify
from ratecard.model.money import plain
from ratecard.model.observation import Finding, Observation, Problem, Skipped
from ratecard.model.price import When
from ratecard.model.row import Day
from ratecard_sources import aws, azure, litellm, modelsdev
from ratecard_sources.common.captures import captures_of, read_capture
from ratecard_sources.common.source import Source

CLOUDS = ((azure.SOURCE, "azure"), (aws.SOURCE, "bedrock"))
AGGREGATORS = (litellm.SOURCE, modelsdev.SOURCE)
Slot = tuple[When, str]


def read(folder: Path, source: Source, earliest: Day = "9999") -> tuple[Day, list[Finding]]:
    """Parse the first capture from `earliest` on, or else the newest."""
    paths = captures_of(folder, source.info.name)
    if not paths:
        raise SystemExit(f"no capture of {source.info.name} in {folder}")
    day = next((day for day in paths if day >= earliest), max(paths))
    return day, list(source.parse(read_capture(paths[day], day, max_bytes=1 << 28)))


def print_decoding(findings: list[Finding]) -> None:
    decoded = sum(found.rows for found in findings if isinstance(found, Observation))
    problems = sorted(found for found in findings if isinstance(found, Problem))
    total = decoded + len(problems)
    print(f"{decoded} of {total} token meters decoded ({decoded / total:.1%})")
    for reason, count in Counter(f.reason for f in findings if isinstance(f, Skipped)).items():
        print(f"  skipped, {reason}: {count}")
    for problem in problems:
        print(f"  not decoded: {problem.key}: {problem.reason}")


def listings(findings: Iterable[Finding], seller: str) -> dict[str, dict[str, list[Observation]]]:
    """Group a seller's observations by model, then by snapshot."""
    models: dict[str, dict[str, list[Observation]]] = defaultdict(lambda: defaultdict(list))
    for found in findings:
        if isinstance(found, Observation) and found.seller == seller:
            name = identify(seller, found.name)
            models[name.model][name.spelling].append(found)
    return models


def rates(found: Observation, only_region: str = "") -> dict[Slot, Decimal]:
    marked = found.region or identify(found.seller, found.name).region
    region = "" if marked == "global" else marked or only_region
    return {
        (when._replace(region=when.region or region, tier=when.tier or found.tier), rate): amount
        for when, amounts in found.price.items()
        for rate, amount in amounts.items()
    }


def print_comparison(ours: list[Finding], theirs: list[Finding], seller: str) -> None:
    catalog, aggregator = listings(ours, seller), listings(theirs, seller)
    compared: set[tuple[str, Slot]] = set()
    differing: dict[tuple[str, Slot], str] = {}
    for model in catalog.keys() & aggregator.keys():
        for spelling, entries in aggregator[model].items():
            # A name that the catalog does not spell alike stands for its newest snapshot.
            billed = catalog[model].get(spelling, catalog[model][max(catalog[model])])[0]
            # Where the catalog has no global price, an unmarked one is that of its first region.
            only_region = min(billed.price).region
            for entry in entries:
                for slot, amount in rates(entry, only_region).items():
                    if (billed_amount := rates(billed).get(slot)) is None:
                        continue
                    compared.add((billed.name, slot))
                    if amount != billed_amount:
                        told = f"catalog {plain(billed_amount)}, {entry.key} {plain(amount)}"
                        differing[billed.name, slot] = told
    unjoined = sorted(catalog.keys() - aggregator.keys())
    print(f"  {len(catalog) - len(unjoined)} of {len(catalog)} models joined")
    print(f"  {len(compared) - len(differing)} of {len(compared)} rates agree")
    for (name, (when, rate)), told in sorted(differing.items()):
        print(f"    {name} {rate} ({when}): {told}")
    print(f"  only in the catalog: {', '.join(unjoined) or 'none'}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("captures", type=Path)
    folder = parser.parse_args().captures
    for cloud, seller in CLOUDS:
        day, findings = read(folder, cloud)
        print(f"\n{cloud.info.name} {day}: ", end="")
        print_decoding(findings)
        for aggregator in AGGREGATORS:
            their_day, theirs = read(folder, aggregator, day)
            print(f"\n{cloud.info.name} {day} against {aggregator.info.name} {their_day}")
            print_comparison(findings, theirs, seller)


if __name__ == "__main__":
    main()
