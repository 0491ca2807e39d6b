"""Each API that the guard meters: its client's class, its resource and a request."""

from decimal import Decimal
from operator import attrgetter
from typing import NamedTuple

# The stand-in provider reports 400 fresh, 600 cached and 50 output tokens, at 10, 1 and 100.
COST = Decimal("0.0096")
# 40 bytes are estimated at 10 tokens, and the output limit is 200.
PROJECTED = Decimal("0.0201")
PROMPT = "Say hello to the whole world, and smile."
TURNS = [{"role": "user", "content": PROMPT}]


class Api(NamedTuple):
    client: str
    resource: attrgetter
    request: dict


CHAT = {"model": "gpt-acme", "messages": TURNS, "max_completion_tokens": 200}
RESPONSES = {"model": "gpt-acme", "input": PROMPT, "max_output_tokens": 200}
MESSAGES = {"model": "claude-acme", "messages": TURNS, "max_tokens": 200}
APIS = {
    "chat": Api("OpenAI", attrgetter("chat.completions"), CHAT),
    "responses": Api("OpenAI", attrgetter("responses"), RESPONSES),
    "messages": Api("Anthropic", attrgetter("messages"), MESSAGES),
    "beta messages": Api("Anthropic", attrgetter("beta.messages"), MESSAGES),
}
