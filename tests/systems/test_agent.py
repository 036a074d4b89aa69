import pytest

from support.chatting import acts
from support.project import PAGES
from support.scripted import Reply, fields_of, is_probe, text_of
from trailbench.config.systems import AgentSettings
from trailbench.engine.answering import answerer
from trailbench.models.backends.interface import prompt_tokens
from trailbench.models.billing.meter import Meter
from trailbench.records.answers import Query
from trailbench.records.documents import Page, Passage
from trailbench.systems.base.attempt import run_attempt
from trailbench.systems.base.reader import answer_from
from trailbench.systems.base.showing import show
from trailbench.systems.base.system import ToolError
from trailbench.systems.tools.calculator import calculate
from trailbench.systems.tools.files import grep, list_files
from trailbench.systems.tools.pages import read_tool
from trailbench.text.tokens import count_tokens

LONG = {"long": [f"Page{number} " + "lorem ipsum " * 200 for number in range(1, 31)]}
OF_ALL = Query("q", "What is the code for olives?", None)
OVERFLOW = Reply({"error": {"message": "This model's maximum context length is 900 tokens"}}, 400)


def test_every_step_is_recorded_and_bad_actions_are_survived(make_components, make_chat, server):
    server.script = acts(
        ("read", "south: 9"), ("read", "south: 3"), ("read", "south: 3"), ("calculate", "2,202 / 2"), ("answer", "1101")
    )
    answer = answerer("grep", make_components(PAGES), make_chat())(OF_ALL)
    assert (answer.status, answer.answer, answer.read, answer.usage.calls) == ("ok", "1101", [Page("south", 3)], 5)
    seen = [step.observation for step in answer.trace]
    assert seen[0] == "Error: south has pages 1 to 3."
    assert "2202" in seen[1] and "already" in seen[2] and seen[3] == "1101"
    for earlier, later in zip(server.calls, server.calls[1:], strict=False):
        assert later["messages"][: len(earlier["messages"])] == earlier["messages"], "the prefix must be stable"


def test_after_the_last_step_only_an_answer_is_allowed(make_components, make_chat, server):
    server.script = acts(("list", ""), ("list", "x"), ("answer", "none"))
    answer = answerer("grep", make_components(PAGES, agent=AgentSettings(steps=2)), make_chat())(OF_ALL)
    assert answer.out_of_steps and answer.status == "ok"
    assert fields_of(server.calls[-1])["tool"]["enum"] == ["answer"]


@pytest.mark.parametrize("thought", ["brief", "ramble " * 190])
def test_the_loop_never_outgrows_the_context(make_components, make_chat, server, thought):
    server.script = acts(*[("read", str(page)) for page in range(1, 31)], ("answer", "done"), thought=thought)
    chat = make_chat(context=1700, max_tokens=200)
    answer = answerer("grep", make_components(LONG, agent=AgentSettings(steps=30)), chat)(OF_ALL)
    assert answer.status == "ok" and len(answer.read) == 30
    assert max(prompt_tokens(call["messages"]) for call in server.calls) <= chat.room
    assert "removed to save room" in text_of(server.calls[-1]) and "Page1 " not in text_of(server.calls[-1])
    assert sum(step.gave_way.count(1) for step in answer.trace) == 1


def test_an_agent_recovers_from_a_smaller_context_than_it_was_told(make_components, make_chat, server):
    act = acts(("read", "1-9"), ("answer", "done"))
    server.script = lambda request: OVERFLOW if len(text_of(request)) > 6000 else act(request)
    answer = answerer("grep", make_components(LONG), make_chat())(OF_ALL)
    assert answer.status == "ok" and answer.trace[0].cut
    shown = [page for page in range(1, 10) if f"Page{page} " in text_of(server.calls[-1])]
    assert [page.page for page in answer.read] == shown != []


def test_a_page_counts_as_read_only_if_it_reached_the_model(make_chat, server):
    passages = [Passage("long", number, text) for number, text in enumerate(LONG["long"], 1)]
    server.script = lambda request: OVERFLOW if len(text_of(request)) > 6000 else None
    answer = run_attempt(OF_ALL, lambda attempt: answer_from(passages, attempt, make_chat()))
    shown = [page for page in range(1, 31) if f"Page{page} " in text_of(server.calls[-1])]
    assert answer.status == "ok" and answer.trace[0].cut
    assert [page.page for page in answer.read] == shown != []


@pytest.mark.parametrize("system", ["grep", "closed_book"])
def test_an_overflow_that_cannot_be_mended_is_a_typed_failure(make_components, make_chat, server, system):
    server.script = lambda request: None if is_probe(request) else OVERFLOW
    assert answerer(system, make_components(PAGES), make_chat())(OF_ALL).status == "context_overflow"


def test_a_bug_costs_one_question():
    assert run_attempt(OF_ALL, lambda attempt: 1 / 0).status == "crashed"


def test_following_the_notice_of_a_cut_reads_all_the_rest(make_components):
    read, argument, text = read_tool(make_components(LONG).library).run, "pages 2-3, 5", ""
    while argument:
        shown = show(read(argument, OF_ALL, Meter()), 150)
        assert count_tokens(shown.text) <= 150
        text += "".join(passage.text for passage in shown.passages)
        argument = shown.text.split('"')[1] if shown.cut else None
    assert text == "".join(LONG["long"][page - 1] for page in (2, 3, 5))


def test_tools_keep_to_the_scope(make_components):
    library, of_north = make_components(PAGES).library, Query("q", "?", "north")
    with pytest.raises(ToolError, match='no document "south"'):
        read_tool(library).run("south: 3", of_north, Meter())
    assert not grep(library, "olives", of_north, Meter()).passages
    assert not grep(library, "south: olives", of_north, Meter()).passages
    assert list_files(library, "", of_north, Meter()).note == "north (3 pages)"
    with pytest.raises(ToolError, match="Nearest: south"):
        read_tool(library).run("sooth: 3", OF_ALL, Meter())


def test_grep_is_literal_and_names_the_pages_it_does_not_show(make_components):
    library = make_components(LONG | {"b": ["Net\nincome (loss) was 5", "net income loss"]}).library
    assert [each.page for each in grep(library, "net income (LOSS)", OF_ALL, Meter()).passages] == [1]
    assert "long: 13,14," in grep(library, "lorem", OF_ALL, Meter()).note


@pytest.mark.parametrize(
    ("expression", "value"),
    [("($1,577 - 1,373) / 4", 51), ("2^10", 1024), ("200 * 15%", 30), ("round(2/3, 2)", 0.67), ("−3 × max(1, 2)", -6)],
)
def test_calculator(expression, value):
    assert calculate(expression) == pytest.approx(value)


@pytest.mark.parametrize("expression", ["open('x')", "9**9**9", "1/0", "(-8)^0.5", "'a'*3", "", "(" * 500, "a.b"])
def test_the_calculator_does_nothing_but_arithmetic(expression):
    with pytest.raises(ToolError):
        calculate(expression)
