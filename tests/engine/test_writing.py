"""Agents' writes to a forest."""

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


def test_another_process_s_write_is_seen(tools):
    opened()[1]["note"]("Zebra\nStripes.")
    assert "#3 Zebra" in tools["locate"]("zebra")


@pytest.mark.parametrize(
    ("tool", "argument", "cause"),
    [
        ("correct", "#1 " + "word " * 61, "too long"),
        ("correct", "#1 This document describes a crane.", "say nothing"),
        ("correct", "#0 All.", "no document or section"),
        ("link", "#1 #9", "no document or section"),
        ("link", "#1 #1", "the same"),
        ("note", "Only a title", "needs a title, and a text"),
    ],
)
def test_a_bad_write_is_refused_and_leaves_no_trace(tools, tool, argument, cause):
    assert cause in tools[tool](argument) and tools["undo"]("") == "Nothing has been written."
