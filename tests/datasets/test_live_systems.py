"""A team's own system, as a function or behind a URL."""

import json
import time

import pytest

from support.commands import write
from support.project import QUESTIONS
from support.scripted import Reply, ScriptedServer
from trailbench.config.loading import load_settings
from trailbench.datasets.own.function import TeamFunction
from trailbench.datasets.own.passages import parse_passages
from trailbench.errors import Failure, TrailbenchError
from trailbench.records.answers import Query, Turn

ASKED = Query("q", "Who?", "deed", [Turn("user", "Hello")])
FUNCTIONS = """
import asyncio, dataclasses, time, typing

class Named(typing.NamedTuple):
    answer: str
    cost: float

@dataclasses.dataclass(slots=True)
class Slotted:
    text: str

def named(question): return Named("The clerk", 0.5)
def slotted(question): return Slotted("The clerk")
def streamed(question): yield from ["The ", "clerk"]
async def streamed_async(question):
    for piece in ["The ", "clerk"]:
        yield piece
def with_history(question, history): return "The clerk" if history == [{"role": "user", "content": "Hello"}] else "?"

loops = set()
async def keeps_a_client(question):
    loops.add(asyncio.get_running_loop())
    return "The clerk" if len(loops) == 1 else "another loop"

def opaque(question): return object()
def hangs(question): time.sleep(60)
"""


@pytest.mark.parametrize("name", ["named", "slotted", "streamed", "streamed_async", "with_history", "keeps_a_client"])
def test_a_function_may_give_its_answer_in_any_usual_form(name):
    write("my_app.py", FUNCTIONS)
    function = TeamFunction(f"my_app.{name}", timeout=30)
    assert [function.ask(ASKED)["answer"] for _ in range(2)] == ["The clerk", "The clerk"]


@pytest.mark.parametrize(("name", "kind"), [("opaque", "rejected"), ("hangs", "timeout")])
def test_a_bad_return_or_a_hang_fails_one_question(name, kind):
    write("my_app.py", FUNCTIONS)
    with pytest.raises(Failure) as failure:
        TeamFunction(f"my_app.{name}", timeout=0.5).ask(ASKED)
    assert failure.value.kind == kind


@pytest.mark.parametrize("cell", ['["a", "b"]', "['a', 'b']", [{"page_content": "a"}, {"text": "b"}]])
def test_passages_are_read_as_exports_hold_them(cell):
    assert parse_passages(cell) == ["a", "b"]


@pytest.fixture
def service(project):
    service = ScriptedServer().start()
    service.script = lambda request: Reply({"result": {"text": "1101", "sources": [{"text": request["query"]}]}})
    entry = {
        "name": "ours",
        "url": service.url,
        "request": {"query": "{question}", "messages": "{history}"},
        "response": {"answer": "result.text", "passages": "result.sources[].text"},
    }
    project.config["systems"] = [entry]
    yield service
    service.shutdown()
    service.server_close()


def test_a_service_is_posted_the_question_as_text_and_its_key(project, service, monkeypatch):
    monkeypatch.setenv("OUR_KEY", "s3cret")
    project.config["systems"][0]["api_key_env"] = "OUR_KEY"
    awkward = 'Say "{history}" \\ now?'
    project.ask([QUESTIONS[0] | {"question": awkward, "history": [{"role": "user", "content": "Hi"}]}])
    project.run_here()
    assert service.seen == [{"query": awkward, "messages": [{"role": "user", "content": "Hi"}]}]
    assert service.keys == ["Bearer s3cret"] and "s3cret" not in project.report
    assert project.lines("answers", "ours")["apples"]["reported"]["passages"] == [awkward]


def test_after_a_fault_only_what_is_missing_is_asked(project, service):
    works = service.script
    service.script = lambda request: Reply({}, 502) if "olives" in request["query"] else works(request)
    project.config["systems"][0]["retries"] = 1
    assert project.run_here("answers") == {"server_error"}
    assert len(service.seen) == 3

    service.script = works
    service.seen.clear()
    assert project.run_here("answers") == set()
    assert [request["query"] for request in service.seen] == ["What is the code for olives?"]


def test_a_service_is_asked_several_questions_at_once_and_no_more(project, service):
    project.ask([QUESTIONS[0] | {"id": f"q{number}", "question": f"Code {number}?"} for number in range(9)])
    project.config["systems"][0]["concurrency"] = 3
    works = service.script
    service.script = lambda request: time.sleep(0.2) or works(request)
    project.run_here("answers")
    assert service.most_in_flight == 3


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        ({"url": "http://me:pw@127.0.0.1/ask"}, "no credentials"),
        ({"request": {"q": "Q: {question}"}}, "just one of these"),
        ({"headers": {"X-Api-Key": "abc"}}, "from the environment"),
        ({"response": {"answer": "a[["}}, "not a JMESPath"),
    ],
)
def test_a_bad_entry_is_refused_with_its_cause(entry, cause):
    with pytest.raises(TrailbenchError, match=cause):
        load_settings({"preset": "cpu", "systems": [{"name": "ours", "url": "http://127.0.0.1/ask", **entry}]})


@pytest.mark.parametrize("column", ["passages", "retrieved_contexts", "retrieval_context"])
def test_an_export_may_have_passages(project, column):
    write("exported.jsonl", json.dumps({"id": "apples", "response": "1101", column: ["The code is 1101"]}))
    project.config["systems"] = [{"name": "ours", "answers": "exported.jsonl"}]
    project.run_here("answers")
    assert project.lines("answers", "ours")["apples"]["reported"]["passages"] == ["The code is 1101"]
