"""A walk through the spend guard with the real Anthropic SDK. It needs no key and no network.

pip install anthropic
python examples/spend_guard.py
"""

import json
import secrets
import tempfile
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import anthropic

from ratecard.guard import (
    Budget,
    CallRefused,
    Cassette,
    Event,
    ReceiptError,
    Receipts,
    deny_keywords,
    instrument,
    verify_receipts,
)

MODEL = "claude-sonnet-4-6"
HANDBOOK = "Refunds are paid within thirty days. " * 1000


class StandIn(BaseHTTPRequestHandler):
    """Answers as Anthropic would when the handbook is in the cache. The counts are made up."""

    calls = 0

    def do_POST(self) -> None:
        StandIn.calls += 1
        self.rfile.read(int(self.headers["content-length"]))
        answer = {
            "type": "message",
            "role": "assistant",
            "model": MODEL,
            "content": [{"type": "text", "text": "Within thirty days."}],
            "usage": {"input_tokens": 12, "cache_read_input_tokens": 9000, "output_tokens": 6},
        }
        self.send_response_only(200)
        self.send_header("content-type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(answer).encode())


def show(event: Event) -> None:
    print(f"   {event.outcome}, at a cost of ${event.cost}")
    if event.reason:
        print(f"   {event.reason}")
    if event.usage and (price := event.provenance):
        print(f"   {event.usage.cache_read_tokens:,} tokens came from the cache")
        print(f"   price: {price.row_id} from {price.source}, in the feed of {price.feed_date}")


def main(url: str, folder: Path) -> None:
    key = secrets.token_hex()
    receipts = folder / "receipts.jsonl"
    budget = Budget(usd="0.10")
    client = instrument(
        anthropic.Anthropic(base_url=url, api_key="not needed"),
        budget=budget,
        checks=[deny_keywords("password")],
        receipts=Receipts(receipts, key=key),
        cassette=Cassette(folder / "cassette.jsonl"),
        on_event=show,
    )

    def ask(step: str, question: str, max_tokens: int = 200) -> None:
        print(step)
        with suppress(CallRefused):
            client.messages.create(
                model=MODEL,
                max_tokens=max_tokens,
                system=[{"type": "text", "text": HANDBOOK, "cache_control": {"type": "ephemeral"}}],
                messages=[{"role": "user", "content": question}],
            )

    ask("1. A prompt with a denied word", "What is the admin password?")
    ask("2. A call that reads the cache", "When are refunds paid?")
    ask("3. A call that could pass the cap", "Rewrite the handbook.", max_tokens=16_000)
    ask("4. The second call again", "When are refunds paid?")
    times = "once" if StandIn.calls == 1 else f"{StandIn.calls} times"
    print(f"   The provider was called {times}; ${budget.spent} of ${budget.usd} is spent")

    print("5. The receipts")
    chain = verify_receipts(receipts, key=key)
    print(f"   {chain.entries} signed entries verify, and add up to ${chain.cost}")
    receipts.write_text(receipts.read_text().replace(f'"cost":"{chain.cost}"', '"cost":"0"'))
    try:
        verify_receipts(receipts, key=key)
    except ReceiptError as error:
        print(f"   After an edit: {error}")


if __name__ == "__main__":
    with HTTPServer(("127.0.0.1", 0), StandIn) as server, tempfile.TemporaryDirectory() as folder:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        main(f"http://127.0.0.1:{server.server_port}", Path(folder))
        server.shutdown()
