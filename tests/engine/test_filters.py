"""Nothing of a document that is shut out reaches the model or the caller."""

import asyncio
import json
import random
from pathlib import Path

import pytest
from mcp.server.mcpserver.exceptions import ToolError as RefusedCall

from support.commands import write
from support.project import QUESTIONS
from support.scripted import fields_of, is_probe, text_of
from trailbench import Corpus, TrailbenchError
from trailbench.cli.serve import mcp_server

MARKER = "zqxsecret"
RETRIEVERS = ["bm25", "dense", "hybrid", "tree_scout", "forest_scout", "combined_scout"]
AGENTS = ["grep", "iterative", "tree", "forest", "combined"]
FILLER = "The harbour crane lifts coal onto the quay every morning. " * 25


def note(title, word, link):
    table = f"| {word}_item | tonnes |\n|---|---|\n| {word} coal | 5 |\n| ore | 7 |"
    return f"# {title}\n\nSee [[{link}]].\n\n## Cranes {word}\n\n{word} {FILLER}\n\n## Loads\n\n{table}\n\n{FILLER}"


@pytest.fixture
def corpus(server, shared_encoders):
    for name in ("dock", "quay"):
        write(f"docs/shared/{name}.md", note(f"The {name}", name, "Pay scales"))
        hidden = note(f"Harbour {MARKER} {name}", MARKER, name)
        write(f"docs/shared/{MARKER}_{name}.md", f"---\nteam: all\naliases: [Pay scales]\n---\n{hidden}")
    write(f"docs/{MARKER}/loads.csv", f"{MARKER}_name,tonnes\n{MARKER},9\n")
    rows = ["shared/dock.md,legal", "quay,all; sales", *(f"{MARKER}_{name},hr" for name in ("dock", "quay"))]
    write("docs/teams.csv", "\n".join(["Document,Team", *rows]))
    models = {role: server.role(role) for role in ("answer", "embedding")}
    return Corpus.build("docs", "index", metadata="docs/teams.csv", preset="cpu", models=models)


def arguments(seed):
    """What an agent might try, without knowing the marker."""
    draw = random.Random(seed)
    words = ["", "crane", "coal", "harbour", "Pay scales", "shared", "loads", "zqx", "loads: 1", "dock: 1", "+1"]
    sql = [
        "SELECT * FROM loads",
        "SELECT * FROM dock, loads",
        "SELECT * FROM sqlite_master",
        "SELECT * FROM _documents",
    ]
    numbers = [f"#{number} {draw.choice(['', 'in', 'out', 'crane', '#1 why'])}" for number in range(16)]
    return [*words, *sql, *numbers, *map(str, range(1, 5))]


SCOPES = [
    {"where": {"team": ["legal", "all"]}},
    {"document": ["shared/dock", "shared/quay"]},
    {"document": "shared/dock"},
]


@pytest.mark.parametrize("scope", SCOPES)
def test_no_tool_shows_or_changes_a_document_that_is_shut_out(corpus, scope):
    everything = {tool.name: tool for tool in corpus.tools(write=True)}
    assert MARKER in everything["locate"]("harbour"), "or this test could not fail"
    everything["note"](f"Harbour crane\nThe {MARKER} crane lifts coal.")
    for number in range(16):
        everything["link"](f"#{number} #{corpus.written.scope(f'{MARKER}/loads').id} {MARKER}")
    earlier_writes = Path("index/writes.jsonl").read_text()

    tools = [tool for system in [*RETRIEVERS, *AGENTS] for tool in corpus.tools(system, **scope)]
    for seed, tool in enumerate([*tools, *corpus.tools(write=True, **scope)]):
        shown = [tool.description, *map(tool, arguments(seed))]
        assert MARKER not in " ".join(shown).lower(), tool.name
    new_writes = Path("index/writes.jsonl").read_text().removeprefix(earlier_writes)
    assert new_writes and MARKER not in new_writes and '"undo"' not in new_writes.split("\n")[0]


def test_no_system_shows_its_model_a_document_that_is_shut_out(corpus, server):
    draw = random.Random(0)

    def curious(request):
        if "tool" in fields_of(request):
            tool = draw.choice(fields_of(request)["tool"]["enum"][:-1] or ["answer"])
            return {"thought": "", "tool": tool, "argument": draw.choice(arguments(0))}
        return None if is_probe(request) or "input" in request else {"working": "", "answer": "5 [loads, page 1]"}

    server.script = curious
    for system in [*RETRIEVERS, *AGENTS]:
        reply = corpus.ask("What does the harbour crane lift?", system, **SCOPES[0])
        assert MARKER not in repr(reply)
    assert not any(MARKER in text_of(request) for request in server.calls)


def test_the_filter_comes_before_the_ranking(corpus):
    for system in RETRIEVERS:
        found = corpus.search(f"{MARKER} harbour crane", system, count=2, where={"Team": "sales"})
        assert 1 <= len(found) <= 2 and {passage.document for passage in found} == {"shared/quay"}
        assert found[0].metadata == {"team": ["all", "sales"]} and found[0].score >= found[-1].score
        for nothing in ({"document": []}, {"where": {"team": "nobody"}}, {"where": {"team": []}}):
            assert corpus.search("crane", system, **nothing) == []
    with pytest.raises(TrailbenchError, match="no key of the metadata"):
        corpus.search("crane", where={"taem": "legal"})
    assert "teams" not in corpus.documents


def test_a_read_of_another_document_is_an_error(corpus):
    (read,) = (tool for tool in corpus.tools("bm25", "shared/dock") if tool.name == "read")
    assert "The dock" in read("dock.md: 1")
    assert read("quay: 1").startswith("Error") and read("1", "shared/quay").startswith("Error")


def test_over_mcp_a_filter_holds_and_a_mistake_is_an_error(corpus):
    server = mcp_server(corpus, where={"team": "legal"})
    shown = repr(asyncio.run(server.call_tool("search", {"argument": "harbour crane"})))
    assert "shared/dock" in shown and MARKER not in shown
    for mistake, message in [({"documnet": "x"}, "no argument `documnet`"), ({"document": "quay"}, "no document")]:
        with pytest.raises(RefusedCall, match=message):
            asyncio.run(server.call_tool("search", {"argument": "crane", **mistake}))


def test_a_question_of_a_study_may_carry_a_filter(project):
    write("teams.jsonl", json.dumps({"document": "south", "team": "sales"}))
    project.config["corpora"]["mine"] |= {"metadata": "teams.jsonl", "scope": "corpus"}
    project.config["systems"] = ["bm25", "grep"]
    project.ask([QUESTIONS[0] | {"where": {"team": "sales"}}, QUESTIONS[1] | {"document": ["south.pdf"]}])
    project.run_here()
    for system in ("bm25", "grep"):
        answers = project.lines("answers", system)
        assert (answers["apples"]["answer"], answers["olives"]["answer"]) == ("The documents do not say.", "2202")
