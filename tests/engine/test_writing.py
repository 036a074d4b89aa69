"""Agents' writes to a forest."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from trailbench import Corpus
from trailbench.storage import file_digest


def opened(**documents):
    Path("docs").mkdir(exist_ok=True)
    for name, text in documents.items():
        Path(f"docs/{name}.md").write_text(text)
    corpus = Corpus.build("docs", "index")
    return corpus, {tool.name: tool for tool in corpus.tools("forest", write=True)}


@pytest.fixture
def tools():
    return opened(crane="# Crane\n\nIt lifts twelve tonnes.", quay="# Quay\n\nIt is long.")[1]


def test_a_note_is_found_at_once_and_nothing_else_changes(tools):
    files = [*Path("docs").iterdir(), *Path("index").rglob("forest.sqlite")]
    before = list(map(file_digest, files))
    assert tools["note"]("Zebra crossing\nIt was painted in May.") == "Write 1. The note is #3."
    assert "#3 Zebra crossing" in tools["locate"]("zebra") and "Matches: 1" in tools["sniff"]("painted in may")
    assert len(files) == 3 and list(map(file_digest, files)) == before
    assert "Zebra" not in {tool.name: tool for tool in Corpus.open("index").tools("forest")}["locate"]("zebra")


def test_writes_outlive_a_rebuild_that_renumbers_the_forest(tools):
    assert [tools["link"]("#1 #2 stands on it"), tools["correct"]("#2 A berth for ferries.")] == [
        "Write 1.",
        "Write 2.",
    ]
    _, tools = opened(anchor="# Anchor\n\nIt is heavy.")
    assert "out #3 Quay" in tools["look"]("#2") and "#3 Quay" in tools["locate"]("ferries")
    Path("docs/quay.md").unlink()
    assert opened()[1]["undo"]("").count("its node is gone") == 2


def test_a_write_follows_its_section_when_the_document_is_edited():
    def manual(*parts):
        filler = "Nothing of note is said in this sentence. " * 50
        return "# Manual\n\n" + "".join(f"## {part}\n\n{filler}\n\n### Safety\n\n{filler}\n\n" for part in parts)

    corpus, tools = opened(manual=manual("Pump", "Valve"))
    assert tools["correct"](f"#{corpus.written.node(0).last} Wear gloves.") == "Write 1."
    forest = opened(manual=manual("Fan", "Pump", "Valve"))[0].written
    assert [forest.node(node.parent).title for node in forest.nodes() if node.summary == "Wear gloves."] == ["Valve"]
    assert "its node is gone" in opened(manual=manual("Fan", "Pump"))[1]["undo"]("")


def test_a_rebuild_renumbers_nothing_under_an_agent_at_work(tools):
    opened(anchor="# Anchor\n\nIt is heavy.")
    tools["correct"]("#2 A berth for ferries.")
    assert tools["look"]("#2").startswith("#2 Quay: A berth")


def test_what_was_written_is_shown_with_a_node_s_text(tools):
    tools["correct"]('#1 Moved to Tulsa, where it is "Big Blue"')
    tools["link"]("#1 #2 stands on it")
    for shown in (tools["locate"]("tulsa"), tools["pick"]("#1"), tools["look"]("#1")):
        assert '"Big Blue"' in shown and "stands on it" in shown


def test_notes_written_at_once_get_their_own_numbers(tools):
    with ThreadPoolExecutor(6) as threads:
        replies = list(threads.map(tools["note"], (f"Crate {n}\nIt is full." for n in range(30))))
    for n, reply in enumerate(replies):
        assert f"Crate {n}:" in tools["look"](reply.split()[-1]), reply


def test_each_write_can_be_undone_and_other_notes_keep_their_numbers(tools):
    for name, argument in [("note", "Zebra\nStripes."), ("note", "Okapi\nShy."), ("correct", "#1 aliases: Derrick")]:
        tools[name](argument)
    assert "#1 Crane" in tools["locate"]("derrick")
    assert [tools["undo"](number) for number in "131"] == [
        "Undone.",
        "Undone.",
        "Error: there is no write 1 to take back.",
    ]
    assert "No passport" in tools["locate"]("zebra derrick") and "#4 Okapi" in tools["locate"]("okapi")
    assert "taken back" in tools["look"]("#3")


def test_another_process_s_write_is_seen(tools):
    opened()[1]["note"]("Zebra\nStripes.")
    assert "#3 Zebra" in tools["locate"]("zebra")


@pytest.mark.parametrize(
    ("tool", "argument", "cause"),
    [
        ("correct", "#1 " + "word " * 61, "too long"),
        ("correct", "#1 This document describes a crane.", "say nothing"),
        ("correct", "#0 All.", "no document or section"),
        ("correct", "#1 Title: Derrick", "Add another name"),
        ("link", "#1 #9", "no document or section"),
        ("link", "#1 #1", "the same"),
        ("note", "Only a title", "needs a title, and a text"),
    ],
)
def test_a_bad_write_is_refused_and_leaves_no_trace(tools, tool, argument, cause):
    assert cause in tools[tool](argument) and tools["undo"]("") == "Nothing has been written."
