"""Where long-context prices begin. Some sources mark such a rate but give no true number."""

import re

from ratecard_sources.common.meters import Undecoded

_THRESHOLDS = {
    # https://developers.openai.com/api/docs/pricing, 2026-11-24
    r"gpt-[56](\.\d)?(-.*)?": 272_000,
    # https://ai.google.dev/gemini-api/docs/pricing, 2025-12-07
    r"gemini-(2\.5|3(\.1)?)-pro(-preview.*)?": 200_000,
    # https://docs.x.ai/developers/pricing
    r"grok-4\.\d+(-.*)?": 200_000,
    # https://platform.claude.com/docs/en/about-claude/pricing, 2026-02-18
    r"claude-(sonnet-4(-[56])?|opus-4-6)": 200_000,
    # The same page, November 2026
    r"claude-haiku-5-5": 100_000,
}


def long_context_threshold(model: str) -> int:
    """Give the prompt size above which `model`, as `identify` spells it, costs more."""
    for family, tokens in _THRESHOLDS.items():
        if re.fullmatch(family, model):
            return tokens
    raise Undecoded(f"no long-context threshold is known for {model}")
