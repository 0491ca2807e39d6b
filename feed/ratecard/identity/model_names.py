"""One name for each model, whatever way a seller spells it."""

import re
from functools import lru_cache
from typing import NamedTuple

from ratecard.identity.labs import lab_of


class Name(NamedTuple):
    model: str  # the row's model
    spelling: str  # the model with the date or upstream host that might carry another price
    region: str = ""  # from a Bedrock profile: "global", "us", "eu" and so on
    latest: bool = False  # spelled `-latest`, which any other spelling outranks


# Snapshots that their lab prices apart from the undated name.
_OWN_PRICE = frozenset(
    {
        "gpt-4o-2024-05-13",
        "gpt-4o-audio-preview-2024-10-01",
        "gpt-4o-realtime-preview-2024-10-01",
    }
)
# These labs' undated names stand for their dated ones. Elsewhere a date is part of the name.
_DATED_ALIAS_LABS = ("anthropic", "openai")

# Path segments that name a maker, or nothing at all. Any other may be an upstream host.
_MAKER_PATHS = {
    "alibaba": ("qwen",),
    "arcee": ("arcee-ai",),
    "cohere": ("coherelabs",),
    "deepseek": ("deepseek-ai",),
    "ibm": ("ibm-granite",),
    "meta": ("meta-llama",),
    "minimax": ("minimaxai",),
    "mistral": ("mistralai",),
    "moonshot": ("moonshotai", "moonshot-ai"),
    "stepfun-ai": ("stepfun",),
    "voyage": ("voyageai",),
    "xai": ("x-ai", "spacexai"),
    "xiaomi": ("xiaomimimo",),
    "zai": ("z-ai", "zai-org", "zhipuai", "thudm"),
}
_EMPTY_PATHS = frozenset({"accounts", "models", "@cf", "@hf"})

_PROFILE = re.compile(r"(global|regional|us-gov|us|eu|apac|au|jp|ca|in)\.(?=[a-z0-9-]+\.)")


def _rewrites(*rules: tuple[str, str]) -> list[tuple[re.Pattern[str], str]]:
    return [(re.compile(pattern), replacement) for pattern, replacement in rules]


_MAKER_DOT = (r"^[a-z]+(?:21)?\.(?=[a-z])", "")
_BY_SELLER = {
    "bedrock": _rewrites(
        (r"^deepseek\.(?!deepseek)", "deepseek-"),
        _MAKER_DOT,
        (r"-v0:(\d)$", r"-v0.\1"),
        (r"(?<=\d{8})-v\d(:\d)?$|-1:0$|:0$", ""),
        (r"^(qwen3-.*)-instruct$", r"\1"),
        (r"^(?!claude-v1|.*embed)(.*)-v1$", r"\1"),
    ),
    "vertex": _rewrites(
        (r"@default$|-maas$|-v2(?=@)", ""), (r"^(mistral.*|codestral.*)@001$", r"\1")
    ),
    "azure": _rewrites(
        (r"^cohere-", ""),
        (r"^embed-v-4-0$", "embed-v4.0"),
        (r"^(command-a-plus)-05-2026$", r"\1"),
        (r"^(phi-4-(?:mini|multimodal))-instruct$", r"\1"),
    ),
    "oci": _rewrites(_MAKER_DOT),
    "databricks": _rewrites((r"^databricks-", "")),
}
_EVERYWHERE = _rewrites(
    (r"^(?:anthropic-+(?=claude)|openai-(?=gpt|o\d)|meta-(?=llama-?\d)|zai-(?=glm))", ""),
    (r"@(?=\d{8}$|latest$)", "-"),
    (r"^gpt-35-", "gpt-3.5-"),
    (r"^gemini-(flash|pro)-1\.5", r"gemini-1.5-\1"),
    (r"^llama-?v?(?=\d)", "llama-"),
    (r"^qwen-(?=\d)", "qwen"),
    (
        r"^((?:gpt|gemini|grok|glm|llama|mistral-medium)-|kimi-k|minimax-m|deepseek-v|mimo-v|qwen)"
        r"(\d)[-p](\d|20)(?=-|$)",
        r"\1\2.\3",
    ),
)
_CLAUDE = re.compile(
    r"claude-(?:(?P<line>[a-z]+)-)?(?P<major>\d)(?:[.-](?P<minor>\d))?"
    r"(?(line)|-(?P<late_line>opus|sonnet|haiku))(?P<rest>[-:@].*)?"
)
_DATE = re.compile(r"-(20\d\d)-?(\d\d)-?(\d\d)$")
_VERSIONED_LATEST = re.compile(r"(claude-.*\d.*|(?:grok|gemini)-\d.*)-latest")


@lru_cache(maxsize=1 << 16)
def identify(seller: str, spelled: str) -> Name:
    """Read a model id as `seller` spells it, without the seller's own prefix."""
    *path, last = spelled.strip().lower().removeprefix("~").split("/")
    region = ""
    if seller == "bedrock" and (profile := _PROFILE.match(last)):
        region, last = profile[1], last[profile.end() :]
    for pattern, replacement in _BY_SELLER.get(seller, ()):
        last = pattern.sub(replacement, last)
    model, dated, latest = _respell(last)
    if path:
        lab = lab_of(model)
        silent = (seller, lab, *_MAKER_PATHS.get(lab or "", ()), *_EMPTY_PATHS)
        dated = "/".join([*(part for part in path if part not in silent), dated])
    return Name(model, dated, region, latest)


@lru_cache(maxsize=1 << 16)
def _respell(name: str) -> tuple[str, str, bool]:
    """Give a name without and with its date, and whether it ended in `-latest`."""
    name = name.replace("_", "-").replace(" ", "-")
    for pattern, replacement in _EVERYWHERE:
        if pattern.search(name):
            name = pattern.sub(replacement, name)
    if claude := _CLAUDE.fullmatch(name):
        name = _claude_name(claude)
    if latest := _VERSIONED_LATEST.fullmatch(name):
        return latest[1], latest[1], True
    date = _DATE.search(name)
    if not date or lab_of(name) not in _DATED_ALIAS_LABS:
        return name, name, False
    stem = name[: date.start()]
    dated = f"{stem}-{('' if stem.startswith('claude') else '-').join(date.groups())}"
    return dated if dated in _OWN_PRICE else stem, dated, False


def _claude_name(found: re.Match[str]) -> str:
    """Anthropic put the version first up to 3.7, and last from 4 on."""
    line = found["line"] or found["late_line"]
    version = found["major"] + (f"-{found['minor']}" if found["minor"] not in (None, "0") else "")
    words = (version, line) if found["major"] == "3" else (line, version)
    return f"claude-{'-'.join(words)}{found['rest'] or ''}"
