"""The one call behind the stored receipts and cassette."""

import warnings

import anthropic

from ratecard.guard import Cassette, Receipts, instrument

KEY = "a test's signing key"


def guarded_call(url, table, folder):
    events = []
    client = instrument(
        anthropic.Anthropic(base_url=url, api_key="none"),
        table=table,
        receipts=Receipts(folder / "receipts.jsonl", key=KEY),
        cassette=Cassette(folder / "cassette.jsonl"),
        on_event=events.append,
    )
    with warnings.catch_warnings(action="ignore"):  # The stored table is old.
        client.messages.create(
            model="claude-sonnet-4-6", max_tokens=50, messages=[{"role": "user", "content": "Hi"}]
        )
    return events
