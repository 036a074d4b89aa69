"""The one runner: its queue, its store, and its stopping rules."""

import json
import shutil
import threading
import time
from pathlib import Path

import pytest

from support.commands import write
from support.project import question
from support.scripted import Reply, fields_of, is_probe, text_of
from trailbench.layout import ANSWER_STORE
from trailbench.models.billing.ledger import Ledger
from trailbench.pipeline.runner.store import forget_answers

MANY = [
    question("apples", "Whatever the handbook lists", "north", 2) | {"id": f"q{n}", "question": f"No. {n}: apples?"}
    for n in range(24)
]
COUNTING = """
from pathlib import Path

def answer(question):
    with Path("asked.txt").open("a") as file:
        print(question, file=file)
    if Path("broken").exists() and "No. 7:" in question:
        raise ConnectionError("down")
    return "1101"
"""


def test_a_passing_fault_is_tried_once_a_run_and_nothing_else_is_asked_again(project, server):
    project.config["systems"] = ["closed_book", "bm25"]
    project.config["models"]["answer"]["retries"] = 0
    server.script = lambda request: (
        Reply({}, 503) if "Question: What is the code for olives" in text_of(request) else None
    )
    assert project.run_here() == {"server_error"}
    assert len(server.calls) == 4, "a system's own job must not repeat what failed in the shared one"
    assert "olives" in project.failures and project.table("accuracy")[0]["errors"] == "1"

    server.script = lambda request: None
    server.seen.clear()
    assert not project.run_here()
    assert project.lines("answers", "closed_book")["olives"]["status"] == "ok"
    assert len(server.calls) == 2 and all("for olives?" in text_of(call) for call in server.calls)


def test_the_store_follows_what_an_answer_depends_on_and_keeps_no_other(project, server):
    project.config["systems"] = ["closed_book"]

    def calls_of_a_run():
        shutil.rmtree(".cache", ignore_errors=True)
        server.seen.clear()
        project.run_here("answers")
        return len(server.calls)

    assert calls_of_a_run() == 2
    project.config["models"]["answer"]["timeout"] = 99
    assert calls_of_a_run() == 0, "a time-out cannot change an answer"
    project.config["models"]["answer"]["temperature"] = 0.5
    assert calls_of_a_run() == 2
    project.config["prompt"] = "Be brief."
    assert calls_of_a_run() == 2
    assert len(list(ANSWER_STORE.rglob("*.jsonl"))) == 1


def test_a_teams_function_is_asked_only_what_is_missing(project):
    write("my_app.py", COUNTING)
    write("broken", "")
    project.ask(MANY[:10])
    project.config["systems"] = [{"name": "live", "call": "my_app.answer"}]

    def asked():
        Path("asked.txt").write_text("")
        project.run_here("answers")
        return Path("asked.txt").read_text().splitlines()

    assert len(asked()) == 10 + 2, "the one that fails is tried three times"
    Path("broken").unlink()
    assert asked() == ["No. 7: apples?"]
    project.ask(MANY[:11])
    assert asked() == ["No. 10: apples?"]
    forget_answers("mine", "live")
    assert len(asked()) == 11


@pytest.mark.parametrize("budget", [None, 1000])
def test_the_endpoint_fills_and_keeps_to_its_concurrency_though_it_also_judges(project, server, budget):
    """The first call of each system waits until all slots are taken, which no system has the questions to do alone."""
    full = threading.Event()

    def script(request):
        if server.in_flight == 8:
            full.set()
        if len(server.calls) > 1:
            full.wait(5)
            time.sleep(0.01)

    role = server.role("gpt-4.1", concurrency=8)
    project.ask(MANY[:4])
    project.config |= {"systems": ["closed_book", "bm25", "grep"], "budget_usd": budget}
    project.config["models"] |= {"answer": role, "judge": role}
    server.script = script
    assert not project.run_here("scores")
    assert server.most_in_flight == 8


@pytest.mark.parametrize("paid", [["answer", "judge"], ["judge"]], ids=["all is billed", "only the judge is"])
def test_a_budget_goes_on_whole_questions_for_every_system_and_a_teams_own(project, server, paid):
    project.ask(MANY)
    write("theirs.jsonl", "".join(json.dumps({"id": each["id"], "answer": "Some code"}) + "\n" for each in MANY))
    project.config |= {"systems": ["closed_book", "grep", {"name": "theirs", "answers": "theirs.jsonl"}]}
    for role in ("answer", "judge"):
        price = {"input": 2, "output": 8} if role in paid else {"input": 0}
        project.config["models"][role] |= {"max_tokens": 50, "price": price}
    project.config["budget_usd"] = 0.03 if "answer" in paid else 0.015

    assert project.run_here() == {"budget_exhausted"}
    rows = project.table("accuracy")
    compared = int(rows[0]["questions"])
    assert 3 < compared < len(MANY) and 0.7 < Ledger().total() / project.config["budget_usd"] <= 1
    assert [(int(row["questions"]), row["unjudged"]) for row in rows] == [(compared, "0")] * 3
    judged = [call for call in server.calls if "verdict" in fields_of(call) and not is_probe(call)]
    assert len({json.loads(call["messages"][-1]["content"])["question"] for call in judged}) <= compared + 1
