"""The relay, the trace and the step budget by themselves, and then the real SDK in a whole workflow."""

import json
import shutil
import uuid
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx2
import pytest

from support.project import PAGES, QUESTIONS, question, write_pdf
from support.scripted import Reply, completion
from trailbench.errors import Failure, TrailbenchError
from trailbench.fingerprint import dependencies
from trailbench.models.billing.meter import Meter
from trailbench.models.relay import Relay, forward
from trailbench.records.answers import Query
from trailbench.records.documents import Page
from trailbench.systems.base.attempt import Attempt
from trailbench.systems.pageindex import worker
from trailbench.systems.pageindex.conversation import Conversation
from trailbench.systems.pageindex.trace import steps_of

USAGE = {"prompt_tokens": 100, "completion_tokens": 10}
TOOLS = [{"type": "function", "function": {"name": "get_page_content", "parameters": {"type": "object"}}}]
ASKED = {"messages": [{"role": "user", "content": "Where?"}], "tools": TOOLS}
TOO_LONG = Reply({"error": {"message": "This model's maximum context length is 4096 tokens"}}, 400)


def call(name, id=None, **arguments):
    return {"id": id, "type": "function", "function": {"name": name, "arguments": json.dumps(arguments)}}


def calling(*calls):
    message = {"content": None, "tool_calls": calls}
    return Reply({"choices": [{"message": message, "finish_reason": "tool_calls"}], "usage": USAGE})


def relayed(server):
    """Every request of ours has a schema, and none of the SDK's has."""
    return [request for request in server.seen if "response_format" not in request]


def script_relayed(server, script):
    server.script = lambda request: None if "response_format" in request else script(request)


def relay_to(chat, meter=None):
    return Relay(lambda request: forward(chat, request, meter or Meter()), chat.slots)


def post(relay, body, token=None):
    headers = {"Authorization": f"Bearer {token or relay.token}"}
    return httpx2.post(f"{relay.url}/chat/completions", json=body, headers=headers, trust_env=False, timeout=60)


def reading(id, pages, returned):
    content = [{"page": page, "text": "two words"} for page in returned]
    found = {"doc_name": "a/b.pdf", "requested_pages": pages, "returned_pages": ",".join(map(str, returned))}
    result = [{"type": "text", "text": json.dumps(found | {"content": content})}]
    return [
        {"role": "assistant", "content": "I will read.", "tool_calls": [call("get_page_content", id, pages=pages)]},
        {"role": "tool", "tool_call_id": id, "content": result},
    ]


def test_the_relay_sends_the_roles_settings_and_key_and_a_repeat_is_free(server, make_chat, monkeypatch):
    monkeypatch.setenv("MY_KEY", "the-real-key")
    script_relayed(server, lambda request: calling(call("get_page_content", pages="2")))
    meter, replies = Meter(), []
    for noise in ("one", "another"):
        with relay_to(make_chat(api_key_env="MY_KEY", max_tokens=77, seed=5), meter) as relay:
            replies.append(post(relay, ASKED | {"model": "theirs", "temperature": 1, "prompt_cache_key": noise}).json())
    ours = {"model": "scripted", "max_completion_tokens": 77, "temperature": 0, "seed": 5}
    assert relayed(server) == [ASKED | ours]
    assert server.keys[-1] == "Bearer the-real-key"
    assert replies[0] == replies[1]
    assert replies[0]["choices"][0]["message"]["tool_calls"][0]["id"]
    assert (meter.usage["answer"].calls, meter.usage["answer"].prompt_tokens) == (2, 200)


def test_the_relay_serves_nobody_without_its_token(server, make_chat):
    with relay_to(make_chat()) as relay:
        assert post(relay, ASKED, token="a-guess").status_code == 401
    assert not server.seen


def test_the_relay_keeps_to_the_roles_concurrency(server, make_chat):
    script_relayed(server, lambda request: completion("Here.", usage=USAGE))
    server.delay = 0.2
    bodies = [{"messages": [{"role": "user", "content": str(number)}]} for number in range(6)]
    with relay_to(make_chat(concurrency=2)) as relay, ThreadPoolExecutor(6) as pool:
        assert {response.status_code for response in pool.map(lambda body: post(relay, body), bodies)} == {200}
    assert server.most_in_flight == 2


def test_a_fault_is_retried_by_us_and_then_ends_the_work(server, make_chat):
    script_relayed(server, lambda request: Reply({}, 503))
    with relay_to(make_chat(retries=2)) as relay:
        assert [post(relay, ASKED).status_code for _ in range(2)] == [403, 403]
    assert relay.fault.kind == "server_error"
    assert len(relayed(server)) == 3


def test_a_refused_key_reaches_the_job_and_not_the_program(server, make_chat):
    script_relayed(server, lambda request: Reply({"error": "bad key"}, 401))
    with relay_to(make_chat()) as relay:
        assert "bad key" not in post(relay, ASKED).text
    assert isinstance(relay.fault, TrailbenchError)


def test_the_budget_counts_the_relayed_prompt(server, make_chat):
    chat = make_chat(budget=0.01, price={"input": 1, "output": 0})
    with relay_to(chat) as relay:
        post(relay, {"messages": [{"role": "user", "content": "word " * 10_000}]})
    assert relay.fault.kind == "budget_exhausted"
    assert not relayed(server)


@pytest.mark.parametrize(
    ("reply", "overflows"),
    [
        (TOO_LONG, True),
        (completion("It is", "length", {"prompt_tokens": 4090, "completion_tokens": 6}), True),
        (completion("It is", "length", {"prompt_tokens": 900, "completion_tokens": 100}), False),
    ],
    ids=["refused", "no room to reply", "merely long-winded"],
)
def test_an_overflow_is_told_to_the_program_which_may_go_on(server, make_chat, reply, overflows):
    script_relayed(server, lambda request: reply)
    with relay_to(make_chat(context=4096, max_tokens=100)) as relay:
        assert post(relay, ASKED).status_code == (400 if overflows else 200)
    assert (len(relay.overflows), relay.fault) == (overflows, None)


def test_a_tool_that_was_not_offered_is_an_invalid_reply(server, make_chat):
    script_relayed(server, lambda request: calling(call("search_the_web")))
    with pytest.raises(Failure, match="search_the_web") as raised:
        forward(make_chat(), ASKED, meter := Meter())
    assert (raised.value.kind, meter.usage["answer"].calls) == ("invalid_reply", 1)


def test_steps_hold_the_pages_returned_and_not_those_asked_for():
    refused = reading("1", "99", [])
    refused[1]["content"] = json.dumps({"error": "out of range", "doc_name": "a/b.pdf", "requested_pages": "99"})
    first, second = steps_of([*refused, *reading("2", "2,7,99", [2, 7])], seen=4)
    assert (first.read, "out of range" in first.observation) == ([], True)
    assert (second.tool, second.argument, second.thought) == ("get_page_content", '{"pages": "2,7,99"}', "I will read.")
    assert (second.read, second.tokens_read, second.cut) == ([Page("a/b", 2), Page("a/b", 7)], 4, True)


def test_pages_in_a_prompt_that_overflowed_were_not_read(server, make_chat):
    script_relayed(server, lambda request: TOO_LONG if len(request["messages"]) > 2 else completion("On."))
    conversation = Conversation(attempt := Attempt(Query("q", "Where?", None)), make_chat(), steps=5)
    conversation.reply({"messages": reading("1", "1", [1])})
    with pytest.raises(Failure):
        conversation.reply({"messages": reading("1", "1", [1]) + reading("2", "2", [2])})
    assert [(step.read, step.cut) for step in attempt.trace] == [([Page("a/b", 1)], False), ([], True)]


def test_after_its_last_step_the_model_may_only_answer(server, make_chat):
    script_relayed(server, lambda request: completion("Here."))
    conversation = Conversation(attempt := Attempt(Query("q", "Where?", None)), make_chat(), steps=2)
    conversation.reply({"messages": reading("1", "1", [1]), "tools": TOOLS})
    assert not attempt.out_of_steps
    conversation.reply({"messages": reading("1", "1", [1]) + reading("2", "2", [2]), "tools": TOOLS})
    assert attempt.out_of_steps
    assert [request.get("tool_choice") for request in relayed(server)] == [None, "none"]


@pytest.mark.parametrize(
    "job", [("build_index", "trailbench.systems.pageindex.index"), ("answer_questions", "trailbench.systems.pageindex")]
)
def test_an_edit_to_the_worker_reruns_its_jobs(job):
    assert Path(worker.__file__).resolve() in dependencies(*job)[0]


def navigate(request):
    """Summarises, or reads the structure and then a page. It dithers over lemons, and pears overflow."""
    text, messages = json.dumps(request["messages"]), request["messages"]
    if "tools" not in request:
        return completion({"summary": "Codes of fruit."}, usage=USAGE)
    places = {"apples": ("north", 2), "olives": ("south", 3), "lemons": ("south", 1), "pears": ("north", 3)}
    subject = next(each for each in places if f"for {each}?" in text)
    name, page = places[subject]
    done, id = sum(message["role"] == "tool" for message in messages), uuid.uuid4().hex
    if done == 0 and "The user has specified" not in text:
        return calling(call("browse_documents", id))
    if done == 0:
        return calling(call("get_document_structure", id, doc_name=f"{name}.pdf"))
    if done == 1 or (subject == "lemons" and request.get("tool_choice") != "none"):
        return calling(call("get_page_content", id, doc_name=f"{name}.pdf", pages=str(page)))
    if subject == "pears":
        return TOO_LONG
    return completion(json.dumps(messages[-1]).partition(f"{subject} is ")[2][:4] or "I cannot tell.", usage=USAGE)


@pytest.mark.slow
def test_the_real_sdk_in_a_whole_workflow(project, server):
    script_relayed(server, navigate)
    write_pdf(project.folder / "docs" / "scan.pdf", [""])
    write_pdf(project.folder / "docs" / "flat.pdf", [f"plain words about {letter * 4}." for letter in "abcdefghijkl"])
    more = [("lemons", "2201", "south", 2), ("pears", "1102", "north", 3), ("plums", "3301", "scan", 1)]
    project.ask([*QUESTIONS, *(question(*each) for each in more)])
    project.config |= {"systems": ["pageindex"], "agent": {"steps": 3}}
    project.config["models"]["index"] = server.role("the-index")

    def index_calls():
        return sum(request["model"] == "the-index" for request in relayed(server))

    assert project.run()["build_pageindex"] == 1
    answers = project.lines("answers", "pageindex")
    assert {id: (line["status"], line["answer"], line["out_of_steps"]) for id, line in answers.items()} == {
        "apples": ("ok", "1101", False),
        "olives": ("ok", "2202", False),
        "lemons": ("ok", "I cannot tell.", True),
        "pears": ("does_not_fit", "", False),
        "plums": ("unreadable_document", "", False),
    }
    apples = answers["apples"]
    assert [step["tool"] for step in apples["trace"]] == ["get_document_structure", "get_page_content", "answer"]
    assert apples["read"] == [{"document": "north", "page": 2}]
    assert (apples["usage"]["calls"], apples["usage"]["prompt_tokens"]) == (3, 300)
    assert "do not guess" in json.dumps(relayed(server)[-1]["messages"][0])
    index = json.loads((project.folder / "results/mine/indexes/pageindex.json").read_text())
    assert (index["items"], index["usage"]["index"]["calls"]) == (2, index_calls())
    # Flash refuses the flat document with no model call. Standard mode asks, and can make nothing of our replies.
    assert "flat" in index["failed"]
    assert any("plain words about" in json.dumps(request) for request in relayed(server))
    ours = {"docs", "questions.jsonl", "mine.yaml", "output.log", "results", ".snakemake", ".cache", "ledger.jsonl"}
    assert {path.name for path in project.folder.iterdir()} == ours

    # The SDK indexes afresh here, with new ids and dates, and still no prompt changes.
    server.seen.clear()
    shutil.rmtree(project.folder / "results")
    shutil.rmtree(project.folder / ".cache/trailbench/v1/pageindex")
    assert project.run()["index_pageindex"] == 1
    assert not relayed(server)
    assert project.lines("answers", "pageindex")["apples"]["trace"] == apples["trace"]

    kept = project.folder / ".cache/trailbench/v1/pageindex"
    before = {path: path.stat().st_mtime_ns for path in kept.rglob("*.json")}
    write_pdf(project.folder / "docs" / "south.pdf", [*PAGES["south"][:2], "The code for olives is 9999"])
    project.config["corpora"]["mine"]["scope"] = "corpus"
    project.ask(QUESTIONS)
    project.run()
    assert sum(before.get(path) != path.stat().st_mtime_ns for path in kept.rglob("*.json")) == 1
    olives = project.lines("answers", "pageindex")["olives"]
    assert (olives["trace"][0]["tool"], olives["answer"]) == ("browse_documents", "9999")
    assert "north.pdf" in olives["trace"][0]["observation"]
