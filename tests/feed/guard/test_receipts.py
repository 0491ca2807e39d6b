import json
import subprocess
import sys
from contextlib import suppress
from decimal import Decimal
from pathlib import Path

import pytest

from ratecard.guard import (
    Budget,
    CallRefused,
    Event,
    ReceiptError,
    Receipts,
    verify_receipts,
)
from ratecard.guard.receipts import digest
from support.sdk_calls import CHAT, COST


def write(path, key=None, count=5):
    receipts = Receipts(path, key=key)
    for _ in range(count):
        receipts.append(Event("completed", "/responses", "gpt-acme", Decimal("0.25")))
    return path.read_text().splitlines(keepends=True)


def rehashed(line):
    entry = json.loads(line) | {"cost": "0"}
    return json.dumps(entry | {"hash": digest(entry)}) + "\n"


@pytest.fixture
def path(tmp_path):
    return tmp_path / "receipts.jsonl"


def test_calls_blocks_and_refusals_leave_receipts_without_text(guarded, path):
    def quoting(request):
        return request.text if "secret" in request.text else None

    client = guarded(budget=Budget("0.025"), checks=[quoting], receipts=Receipts(path))
    for request in (CHAT, CHAT | {"messages": [{"role": "user", "content": "secret"}]}, CHAT):
        with suppress(CallRefused):
            client.chat.completions.create(**request)
    chain = verify_receipts(path)
    assert (chain.outcomes, chain.cost) == ({"completed": 1, "blocked": 1, "refused": 1}, COST)
    assert not any(word in path.read_text().lower() for word in ("secret", "hello"))


@pytest.mark.parametrize("key", [None, "key"])
@pytest.mark.parametrize(
    ("change", "says"),
    [
        (lambda line: line.replace("0.25", "0.05"), "altered"),
        (rehashed, "altered"),
        (lambda line: "", "removed"),
        (lambda line: line[:40] + "\n", "cut short"),
        (lambda line: line.replace("{", '{"cost":"0",', 1), "altered"),
        (lambda line: "[]\n", "no receipt"),
    ],
)
def test_the_altered_entry_is_named(path, key, change, says):
    lines = write(path, key)
    lines[2] = change(lines[2])
    path.write_text("".join(lines))
    with pytest.raises(ReceiptError, match=f"^entry 3 .*{says}") as error:
        verify_receipts(path, key=key)
    assert error.value.entry == 3


def test_a_key_shows_a_chain_that_was_written_anew(path):
    write(path)
    with pytest.raises(ReceiptError, match=r"entry 1 .* not signed"):
        verify_receipts(path, key="key")


def test_a_noted_head_shows_a_lost_end(path):
    lines = write(path)
    head = verify_receipts(path).head
    write(path)
    assert verify_receipts(path, head=head).entries == 10
    path.write_text("".join(lines[:4]))
    with pytest.raises(ReceiptError, match="end of the file was removed"):
        verify_receipts(path, head=head)


def test_a_file_saved_on_windows_verifies_and_continues(path):
    (line,) = write(path, count=1)
    path.write_bytes(line.replace("\n", "\r\n").encode("utf-8-sig"))
    write(path, count=1)
    path.write_bytes(path.read_bytes().rstrip())
    write(path, count=1)
    assert verify_receipts(path).entries == 3


def test_an_unusable_file_is_refused_at_the_start(path):
    lines = write(path, "key")
    for key in (None, "other"):
        with pytest.raises(ReceiptError, match="another key"):
            Receipts(path, key=key)
    path.write_text("".join(lines)[:-20])
    with pytest.raises(ReceiptError, match="whole receipt"):
        Receipts(path, key="key")
    with pytest.raises(ReceiptError, match="cannot write"):
        Receipts(path / "below-a-file")


def test_processes_share_one_chain(path):
    script = (
        "import sys; from ratecard.guard import Event, Receipts; receipts = Receipts(sys.argv[1])\n"
        "for _ in range(200): receipts.append(Event('failed', '/', None))"
    )
    writers = [subprocess.Popen([sys.executable, "-c", script, path]) for _ in range(3)]
    assert [writer.wait() for writer in writers] == [0, 0, 0]
    assert verify_receipts(path).entries == 600


def test_the_command(cli, path, monkeypatch):
    lines = write(path, "key")
    assert "Signatures: not checked" in cli("verify", path).stdout
    assert cli("verify", path, "--key-env", "RECEIPTS_KEY").exit_code == 2
    monkeypatch.setenv("RECEIPTS_KEY", "key")
    report = json.loads(cli("verify", path, "--key-env", "RECEIPTS_KEY", "--json").stdout)
    assert (report["entries"], report["cost"], report["signatures"]) == (5, "1.25", "checked")
    path.write_text("".join([*lines[:4], rehashed(lines[4])]))
    result = cli("verify", path, "--key-env", "RECEIPTS_KEY", "--json")
    assert (result.exit_code, json.loads(result.stdout)["entry"]) == (1, 5)


def test_the_example():
    example = Path(__file__).parents[3] / "examples" / "spend_guard.py"
    printed = subprocess.check_output([sys.executable, example], text=True)
    for expected in ("blocked", "completed", "refused", "replayed", "entry 2 (line 2) was altered"):
        assert expected in printed
    assert "The provider was called once" in printed
