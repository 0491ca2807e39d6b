"""The forms of Bedrock's model ids."""

import re

from ratecard.identity.tables import TABLES

PROFILES = tuple(TABLES["bedrock"]["profiles"])
ARN = re.compile(TABLES["bedrock"]["arn"])

_ID = re.compile(TABLES["bedrock"]["id"])
# genai-prices writes `regional.` for every profile but the global one.
_PROFILE = re.compile(rf"(regional|{'|'.join(PROFILES)})\.(?=[a-z0-9-]+\.)")


def is_bedrock_id(name: str) -> bool:
    """Tell whether a name has the form that Bedrock's API takes: `anthropic.claude-…`."""
    return _ID.fullmatch(name) is not None


def split_profile(name: str) -> tuple[str, str]:
    """Split `eu.anthropic.claude-…` into `eu` and the rest. Without a profile, that is empty."""
    found = _PROFILE.match(name)
    return (found[1], name[found.end() :]) if found else ("", name)
