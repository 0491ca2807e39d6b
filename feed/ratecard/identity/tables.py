"""What each entry of `tables.json` means. The feed publishes that file for other clients.

Its patterns work in Python and JavaScript alike. A rewrite is a pattern and its replacement, with
`$1` for a group; a list of them is applied in order, each to every match.
"""

import json
import os
import re
from collections.abc import Callable, Iterable, Sequence
from typing import TypedDict


class Seller(TypedDict, total=False):
    major: bool  # shown in summaries
    gateway: bool  # resells other sellers' APIs
    aliases: list[str]  # what sources and logs call it
    alias_prefix: str  # any provider name that starts with this is an alias too
    regional_aliases: list[str]  # aliases that name an endpoint with no global routing
    hosts: list[str]  # of its API; `*` stands for any text
    region_in_host: str  # a pattern whose group is the region that a host bills
    region_in_id: bool  # `eu/model` is the model in a region
    id_form: str  # a pattern for ids that no other seller uses
    own_models: str  # a pattern for the models that it made, where no family below says so
    path_is_name: bool  # `flux/dev` is one endpoint, not the model `dev` by the maker `flux`
    threshold_is_long: bool  # a prompt of exactly the long-context threshold is billed as long
    rewrites: list[list[str]]  # from its own ids to the usual ones


class Lab(TypedDict, total=False):
    family: str  # a pattern for the first words of its models' names; the first lab to match wins
    paths: list[str]  # other names that it has in ids such as `qwen/qwen3-32b`
    dates_are_aliases: bool  # its undated names stand for its dated ones


class ModelNames(TypedDict):
    rewrites: list[list[str]]  # for every seller; Claude's version is first up to 3.7, then last
    same_model: list[list[str]]  # rewrites that set offers side by side; no price is matched so
    own_price: list[str]  # snapshots that their lab prices apart from the undated name
    empty_paths: list[str]  # path segments that name nothing
    latest: str  # a pattern for a `-latest` name whose group is a model in its own right
    generic_words: list[str]  # a name made of these alone says nothing of who sells it


class Regions(TypedDict):
    geographies: list[tuple[str, list[str]]]  # a pattern, and what holds it, narrowest first
    known: str  # a pattern for regions that lie in no geography above
    data_zones: list[str]  # the geographies in which Azure sells at one price
    aliases: dict[str, str]


class Bedrock(TypedDict):
    profiles: list[str]  # of inference, as in `eu.anthropic.claude-…`
    id: str
    arn: str  # groups: region, kind of resource, id


class LoggedIds(TypedDict):
    routes: list[str]  # segments by which LiteLLM chooses an API, not a price
    resources: list[str]  # beginnings that are no seller's prefix
    rewrites: list[list[str]]
    vertex_path: str  # groups: region, id
    suffixes: dict[str, str]  # those that leave the price as it is, with the seller they imply


class Tables(TypedDict):
    established_hosts: list[str]  # watched by default, beside the labs
    sellers: dict[str, Seller]
    labs: dict[str, Lab]
    model_names: ModelNames
    regions: Regions
    bedrock: Bedrock
    logged_ids: LoggedIds


# Importing pathlib would take longer than reading the file.
with open(os.path.join(os.path.dirname(__file__), "tables.json"), "rb") as _file:  # noqa: PTH118, PTH120, PTH123
    TABLES: Tables = json.load(_file)


def rewriter(rewrites: Iterable[Sequence[str]]) -> Callable[[str], str]:
    compiled = [(re.compile(pattern), text.replace("$", "\\")) for pattern, text in rewrites]

    def rewrite(name: str) -> str:
        for pattern, replacement in compiled:
            if pattern.search(name):  # quicker than `sub` where nothing matches
                name = pattern.sub(replacement, name)
        return name

    return rewrite
