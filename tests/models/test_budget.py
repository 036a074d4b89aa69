from contextlib import suppress
from pathlib import Path

import pytest
import yaml
from typer.testing import CliRunner

from support.chatting import ask
from support.project import IN_PROSE, closed_port, question
from support.scripted import DROP, is_probe
from trailbench.cli.main import app
from trailbench.config.roles import ChatModel, Runtime
from trailbench.errors import Failure, TrailbenchError
from trailbench.models.billing.ledger import Entry, Ledger
from trailbench.models.billing.prices import cost
from trailbench.models.concurrency import in_flight
from trailbench.models.pool import Models
from trailbench.pipeline.estimate import estimate
from trailbench.pipeline.plan import Plan
from trailbench.records.usage import Usage


def billed(server):
    """What the server would charge at gpt-4.1's prices."""
    return sum(usage["prompt_tokens"] * 2 + usage["completion_tokens"] * 8 for usage in server.billed) / 1e6


def test_costs():
    used = Usage(1, 1_000_000, 400_000, 100_000, seconds=7200, busy_seconds=1800)
    cloud = ChatModel(backend="endpoint", name="openai/gpt-4.1", base_url="https://example.invalid")
    assert cost(cloud, used, 0.1, discounted=False) == pytest.approx(2.8)
    assert cost(cloud, used, 0.1, discounted=True) == pytest.approx(2.2)
    assert cost(ChatModel(backend="vllm", name="local"), used, 0.1, discounted=False) == pytest.approx(0.05)
    assert cost(cloud.model_copy(update={"name": "unheard-of"}), used, 0.1, discounted=False) is None


def test_the_cap_holds_across_threads_and_wallets_and_hits_are_free(make_chat, server):
    chats = [make_chat(budget=0.01, name="gpt-4.1", max_tokens=20) for _ in range(2)]

    def attempt(number):
        with suppress(Failure):
            return ask(chats[number % 2], "word " * 200 + f"Question: {number}?")
        return None

    replies = in_flight(range(60), attempt, lambda: 16)
    assert 0.005 < billed(server) <= 0.01 and None in replies
    assert Ledger().total() == pytest.approx(billed(server))
    paid = next(number for number, reply in enumerate(replies) if reply)
    chats[:] = [make_chat(budget=0, name="gpt-4.1", max_tokens=20)] * 2
    assert attempt(paid) == replies[paid]


def test_a_call_that_never_reports_back_counts_at_its_worst(make_chat, server):
    server.script = lambda request: None if is_probe(request) else DROP
    with pytest.raises(Failure):
        ask(make_chat(budget=1, name="gpt-4.1", max_tokens=1000, retries=1))
    assert Ledger().total() > 2 * 1000 * 8 / 1e6


def test_a_request_that_never_arrived_costs_nothing(make_chat, server):
    with pytest.raises(Failure, match="failed its probe"):
        ask(make_chat(budget=1, name="gpt-4.1", base_url=f"http://127.0.0.1:{closed_port()}/v1"))
    assert Ledger().total() == 0


def test_an_index_may_take_only_half_of_what_is_left():
    Ledger().append(Entry("spend", usd=2))
    assert Models(Runtime(cache="cache", budget_usd=10), indexing=True).wallet.held_back == 4


def test_a_ledger_survives_an_editor_and_names_a_bad_line():
    path = Path("ledger.jsonl")
    path.write_bytes(b'\xef\xbb\xbf{"kind": "spend", "usd": 1}\r\n\r\n{"kind": "note"}\r\n{"kind": "spend", "usd": 2}')
    Ledger().append(Entry("spend", usd=4))
    assert Ledger().total() == 7
    path.write_bytes(path.read_bytes() + b"<<<<<<< HEAD\n")
    with pytest.raises(TrailbenchError, match="line 6"):
        Ledger().total()


def test_a_capped_run_compares_what_all_were_asked_and_continues(project, server):
    project.ask(
        [{**question("apples", "1101", "north", 2), "id": f"q{n}", "question": f"No. {n}: apples?"} for n in range(12)]
    )
    role = server.role("gpt-4.1", max_tokens=50)
    project.config |= {"systems": ["closed_book", "grep"], "budget_usd": 0.025}
    project.config["models"] |= {"answer": role, "judge": role}
    project.run()
    assert billed(server) <= 0.025
    rows = project.table("accuracy")
    compared = int(rows[0]["questions"])
    assert 0 < compared < 12
    assert [(row["questions"], row["unjudged"], row["errors"]) for row in rows] == [(str(compared), "0", "0")] * 2
    assert sum(row["kind"] == "budget exhausted" for row in project.table("failures")) == 12 - compared
    assert "Raise budget_usd" in project.failures and "same model" in project.report
    assert project.run("--dry-run")["ask_endpoints"] == 1

    project.config["budget_usd"] = 1
    project.run_here()
    assert [row["questions"] for row in project.table("accuracy")] == ["12", "12"]
    assert len({str(call) for call in server.calls}) == len(server.calls)
    assert Ledger().total() == pytest.approx(billed(server))


def test_an_estimate_calls_nothing_and_follows_the_config(project, server):
    project.config["models"]["answer"] = server.role("gpt-4.1")
    project.config["systems"] = ["bm25", "grep"]
    Path("mine.yaml").write_text(yaml.safe_dump(project.config))
    printed = CliRunner().invoke(app, ["estimate", "--configfile", "mine.yaml"])
    assert printed.exit_code == 0 and all(word in printed.output for word in ("calls", "tokens", "hours", "$"))
    assert not server.seen and not Path("results").exists()

    def usd(config):
        return [sum(line.usd for line in lines) for lines in estimate(Plan(config)).values()]

    low, likely, high = usd(project.config)
    assert 0 < low < likely < high
    assert usd(project.config | {"sample": 1})[1] == pytest.approx(likely / 2)
    assert {line.work: line.usage.calls for line in estimate(Plan(project.config))["high"]} == {
        "bm25": 2,
        "grep": 2 * (Plan(project.config).settings.agent.steps + 1),
        "judging": 4,
    }


def test_an_estimate_leaves_out_what_is_cached(project, server):
    project.ask(IN_PROSE)
    project.config["systems"] = ["dense", "closed_book"]
    project.run_here()
    server.seen.clear()

    def calls():
        return {line.work: line.usage.calls for line in estimate(Plan(project.config))["likely"]}

    assert calls() == {"embedding": 0, "dense": 0, "closed_book": 0, "judging": 0}
    project.ask([*IN_PROSE, question("pears", "1102", "north", 3)])
    assert calls() == {"embedding": 0, "dense": 1, "closed_book": 1, "judging": 2}
    project.config["models"]["answer"]["name"] = "another"
    assert calls()["dense"] == 3 and not server.seen
