"""From the display names of the price list to the ids by which Bedrock's models are called."""

import re

from ratecard_sources.common.meters import model_by_rule

_V = r"\d(?:\.\d+)?"
_SAME = r"\g<0>"
_NOISE = re.compile(
    r"^(?:openai|anthropic|amazon|meta|cohere|writer|nvidia|xai) "
    r"| \(amazon bedrock edition\)$| latency optimized$"
)
# The first rule that fits the whole name decides. Versions are open; other words are not.
_RULES = {
    r"claude-3\.5-sonnet": "claude-3-5-sonnet-20240620",
    r"claude-3\.5-sonnet-v2": "claude-3-5-sonnet-20241022",
    r"claude-2\.1": "claude-v2:1",
    r"claude-2\.0": "claude-v2",
    rf"claude-(?:[a-z]+-{_V}|{_V}-(?:opus|sonnet|haiku)|instant|mythos-preview)": _SAME,
    rf"gpt-{_V}(?:-(?:mini|nano|pro|codex|cyber|sol|terra|luna|astra))?": _SAME,
    r"gpt-oss(?:-safeguard)?-\d+b": _SAME,
    r"nova-(\d)(?:\.0)?-(micro|lite|pro|premier|sonic|omni)": r"nova-\1-\2",
    r"nova-sonic-(\d)(?:\.0)?": r"nova-\1-sonic",
    r"nova-(?:micro|lite|pro|premier|sonic|canvas|reel)": _SAME,
    r"titan-image-generator-g1": "titan-image-generator",
    r"titan-image-generator-v\d|rerank": _SAME,
    r"rerank-v?(\d)\.(\d)": r"rerank-v\1-\2",
    r"titan-text-g1-(lite|express|premier)": r"titan-text-\1",
    r"titan-embeddings-g1-(text|image)": r"titan-embed-\1-v1",
    r"titanembeddingsv2-text-input": "titan-embed-text-v2",
    r"llama-2-chat-(\d+b)": r"llama-2-\1-chat",
    rf"llama-{_V}(?:-maverick|-scout)?-\d+b": r"\g<0>-instruct",
    r"gemma-3-\d+b": r"\g<0>-it",
    r"(?:deepseek-)?(r\d)": r"deepseek-\1",
    r"deepseek-v3\.1": "deepseek-v3",
    rf"(?:deepseek-v|glm-|grok-|kimi-k|minimax-m){_V}(?:-(?:flash|pro|thinking))?": _SAME,
    r"mistral-7b": "mistral-7b-instruct-v0.2",
    r"mixtral-8x7b": "mixtral-8x7b-instruct-v0.1",
    r"mistral-(?:large|small)": r"\g<0>-2402",
    r"mistral-large-3": "mistral-large-3-675b-instruct",
    r"([a-z]+stral|pixtral)-(large|medium|small)-(\d\d)\.?(\d\d)": r"\1-\2-\3\4",
    r"ministral-(\d+b)-(\d)\.0": r"ministral-\2-\1-instruct",
    rf"qwen{_V}(?:-(?:coder|next|vl|a?\d+b|\d{{4}}))+": _SAME,
    r"command-r": _SAME,
    r"command-r\+": "command-r-plus",
    r"embed-3-model-(english|multilingual)": r"embed-\1-v3",
    r"embed-(\d)-model": r"embed-v\1",
    r"jamba-(\d)\.(\d)-(large|mini)": r"jamba-\1-\2-\3",
    r"jurassic-2-(mid|ultra)": r"j2-\1",
    r"jamba-instruct|palmyra-(?:x\d|vision-\d+b)": _SAME,
}


def model_of(display_name: str) -> str | None:
    words = re.sub(r"[\s-]+", "-", _NOISE.sub("", display_name.lower()).strip())
    return model_by_rule(_RULES, words)
