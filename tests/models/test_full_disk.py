"""A full disk stops the work plainly, and loses nothing that was paid for."""

import resource
import signal
from contextlib import contextmanager
from pathlib import Path

import pytest

from support.chatting import GOOD, ask
from trailbench.errors import StorageError
from trailbench.judging.reviews import add_review, read_reviews
from trailbench.models.billing.ledger import Entry, Ledger
from trailbench.records.reviews import Review
from trailbench.records.trails import Trail
from trailbench.storage import append_line, locked, read_journal


@contextmanager
def no_file_over(size):
    """The kernel then cuts a write short, as on a full disk."""
    before, handler = resource.getrlimit(resource.RLIMIT_FSIZE), signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)
        signal.signal(signal.SIGXFSZ, handler)


def test_a_line_that_does_not_fit_is_taken_back():
    Ledger().append(Entry("spend", usd=1))
    whole = Path("ledger.jsonl").read_bytes()
    with pytest.raises(StorageError, match=r"ledger\.jsonl cannot be written"), no_file_over(len(whole) + 20):
        Ledger().append(Entry("spend", usd=2))
    assert Path("ledger.jsonl").read_bytes() == whole


def test_a_line_torn_at_any_byte_costs_only_itself():
    def add_trail(path):
        with locked(path) as file:
            append_line(file, Trail("Où?", None, [], 1, True, 1.5e-7))

    for add, count in [
        (lambda path: Ledger(path).append(Entry("spend", "é", usd=1)), lambda path: Ledger(path).total()),
        (add_trail, lambda path: len(read_journal(path, Trail))),
        (
            lambda path: add_review(path, Review(f"é{path.stat().st_size}", "", None, "approved")),
            lambda path: len(read_reviews(path)),
        ),
    ]:
        (path := Path("journal.jsonl")).write_bytes(b"")
        add(path)
        line = path.read_bytes()
        for end in range(1, len(line) - 1):
            path.write_bytes(line + line[:end])
            assert count(path) == 1
            add(path)
            assert count(path) == 2


def test_a_full_cache_is_found_before_a_call_is_paid_for(make_chat, server):
    with pytest.raises(StorageError, match="cache"), no_file_over(100):
        ask(make_chat())
    assert not server.calls and not list(Path("cache").rglob("*.partial"))


def test_a_reply_is_kept_though_the_ledger_is_full(make_chat, server, capsys):
    chat = make_chat(name="gpt-4.1", max_tokens=20)
    ask(chat, "Question: first?")
    Path("ledger.jsonl").write_text("\n" * 5000)
    with pytest.raises(StorageError, match="ledger"), no_file_over(5000):
        assert ask(chat) == GOOD
        ask(chat, "Question: another?")
    assert ask(chat) == GOOD and len(server.calls) == 2 and "not in the ledger" in capsys.readouterr().err
    ask(chat, "Question: another?")
    assert Path("ledger.jsonl").read_text().count("spend") == 2
