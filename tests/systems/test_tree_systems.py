"""The passes that take a model, and the systems that walk trees."""

import json
import re

import pytest

from support.chatting import acts
from support.project import PAGES, write_pdf
from support.scripted import completion, fields_of, is_probe, text_of
from trailbench.config.systems import TreeSettings
from trailbench.engine.answering import answerer
from trailbench.indexes.tree.refining import refine
from trailbench.indexes.tree.scout import DocumentScout, TreeScoutWeights
from trailbench.indexes.tree.sections import section_pages
from trailbench.indexes.tree.view import View
from trailbench.models.backends.interface import prompt_tokens
from trailbench.models.billing.meter import Meter
from trailbench.records.answers import Query
from trailbench.records.documents import Page
from trailbench.records.trees import Node, Tree, walk
from trailbench.storage import write_json
from trailbench.systems.base.system import ToolError
from trailbench.systems.tools.tree import open_section
from trailbench.text.tokens import count_tokens

PROSE = "lorem ipsum " * 400
OF_BOOK = Query("q", "What is the code for olives?", "book")


def wide_tree():
    """Ten parts of thirty one-page sections."""
    parts = []
    for part in range(10):
        pages = range(30 * part + 1, 30 * part + 31)
        sections = [Node(f"Topic number {page}", page, page, "words " * 60) for page in pages]
        parts.append(Node(f"Part {part}", pages[0], pages[-1], "a part", sections))
    return Tree(parts, 300)


@pytest.fixture
def make_book(make_components):
    def make(others=0, **settings):
        documents = {"book": [f"Text of page {page}" for page in range(1, 301)]}
        components = make_components(documents | {f"leaflet {n}": ["A leaflet"] for n in range(others)}, **settings)
        for name in components.library.listed:
            write_json(
                components.library.files.tree(name), wide_tree() if name == "book" else Tree([Node(name, 1, 1, "x")], 1)
            )
        return components

    return make


def proposing(*sections):
    def script(request):
        if "sections" in fields_of(request):
            return {"sections": [{"title": title, "page": page} for title, page in sections]}
        return None if is_probe(request) else {"summary": "gist " * 200}

    return script


def test_a_proposal_counts_only_if_it_is_printed_on_its_page(make_chat, server):
    pages = [f"Heading {'abcdefghij'[n]}\n{PROSE}" for n in range(10)]
    server.script = proposing(("Heading c", 3), ("Heading g", 7), ("Heading a", 9), ("Invented", 5), ("Heading j", 99))
    tree = Tree([Node("Long", 1, 10)], 10)
    refine(tree, pages, make_chat(role="index"))
    children = [(node.title, node.start, node.end, node.generated) for node in tree.nodes[0].children]
    assert children == [("Long (opening)", 1, 2, True), ("Heading c", 3, 6, False), ("Heading g", 7, 10, False)]
    assert {len(node.summary.split()) for node in walk(tree.nodes)} == {150}
    assert "Heading g: gist" in text_of(server.calls[-1]), "a parent is summarised last, from its children"


def test_an_expansion_that_saves_nothing_is_dropped(make_chat, server):
    server.script, tree = proposing(("Last words", 6)), Tree([Node("Long", 1, 6)], 6)
    refine(tree, [PROSE] * 5 + ["Last words"], make_chat(role="index"))
    assert not tree.nodes[0].children


def test_no_prompt_outgrows_the_context(make_chat, server):
    server.script, chat = proposing(), make_chat(role="index", context=1500, max_tokens=200)
    many = [Node(f"Short {page}", page, page) for page in range(41, 441)]
    tree = Tree([Node("Huge", 1, 40), Node("Wide", 41, 440, children=many)], 440)
    refine(tree, [PROSE * 3] * 40 + ["A few words."] * 400, chat)
    assert not tree.lapses and max(prompt_tokens(call["messages"]) for call in server.calls) <= chat.room
    assert many[0].summary == "A few words.", "a short leaf keeps its text"


def test_a_node_has_only_its_own_text():
    pages = ["before, see Care below\nCare\nwash it", "dry it\nRepairs\nafter"]
    assert section_pages(Node("Care", 1, 2), Node("Repairs", 2, 2), pages) == {1: "Care\nwash it", 2: "dry it\n"}


def test_the_agent_sees_the_top_and_opens_a_branch(make_book, make_chat, server):
    server.script = acts(("open", "#280"), ("read", "300"), ("answer", "x"))
    answer = answerer("tree", make_book(), make_chat())(OF_BOOK)
    first = text_of(server.calls[0])
    assert "#280 Part 9 (p271-300) +" in first and "Topic number 300" not in first and "- find:" not in first
    assert "#310 Topic number 300 (p300)" in answer.trace[0].observation
    assert answer.read == [Page("book", 300)], "summaries are not reading"


def test_a_long_list_is_cut_and_can_be_continued():
    view, seen, skip = View(wide_tree()), [], 0
    while skip is not None:
        text = view.opened(view.nodes[0], 150, skip)
        assert count_tokens(text) <= 150
        seen += map(int, re.findall(r"Topic number (\d+)", text))
        skip = int(more[1]) if (more := re.search(r'"#1\+(\d+)"', text)) else None
    assert seen == list(range(1, 31))


@pytest.mark.parametrize("argument", ["#32", "32", "book: #32", "#32 Part 1 (p31-60) +", "Part 1", "book: part 1"])
def test_a_section_can_be_named_as_a_model_would(make_book, argument):
    assert open_section(make_book(), argument, OF_BOOK, Meter()).note.startswith("#32 Part 1")


@pytest.mark.parametrize("argument", ["#999", "the accounts"])
def test_no_such_section(make_book, argument):
    with pytest.raises(ToolError):
        open_section(make_book(), argument, OF_BOOK, Meter())


def test_many_documents_are_searched(make_book, make_chat, server):
    server.script = acts(
        ("find", "topic"), ("open", "book"), ("open", "leaflet 7"), ("open", "book: #1"), ("answer", "")
    )
    trace = answerer("tree", make_book(others=200), make_chat())(Query("q", "Where?", None)).trace
    assert "There are 201 documents" in text_of(server.calls[0])
    starts = ["book (300 pages)", "Contents of book", "Contents of leaflet 7", "#1 Part 0"]
    assert all(step.observation.startswith(start) for step, start in zip(trace, starts, strict=False))


def test_the_whole_structure_is_sent_or_does_not_fit(make_book, make_chat, server):
    components = make_book(tree=TreeSettings(structure="whole"))
    assert answerer("tree", components, make_chat())(OF_BOOK).status == "does_not_fit" and not server.calls
    assert answerer("tree", components, make_chat(context=100_000))(OF_BOOK).status == "ok"
    assert "Topic number 300 (p300): words" in text_of(server.calls[0])


def test_the_scout_follows_a_title_to_a_page_that_lacks_the_words():
    pages = ["We say more of battery care later on, as of much else.", "Battery care", "Keep it cool.", "Screens"]
    tree = Tree([Node("Intro", 1, 1), Node("Battery care", 2, 3), Node("Screens", 4, 4)], 4)
    scores = DocumentScout(tree, pages).scores("What battery care is needed?", TreeScoutWeights())
    assert scores.argmax() == 1 and scores[2] > 0 == scores[3]


def test_a_run_reports_blind_pages_a_failed_summary_and_what_does_not_fit(project, server):
    write_pdf(project.folder / "docs/north.pdf", [*PAGES["north"], *(f"more {'x' * n} words" for n in range(30))])
    (project.folder / "docs/broken.pdf").write_bytes(b"junk")
    (project.folder / "docs/{big} notes.md").write_text("".join(f"# Part {n}\n{'word ' * 50}\n" for n in range(400)))
    write_pdf(project.folder / "docs/long.pdf", ["faulty words here\n" * 50, "faulty words there\n" * 50])
    questions = (project.folder / "questions.jsonl").read_text().splitlines()
    project.ask(
        [*map(json.loads, questions), {"id": "big", "question": "Why?", "answer": "x", "document": "{big} notes"}]
    )
    project.config |= {"systems": ["tree", "tree_scout"], "summaries": "model", "tree": {"structure": "whole"}}
    project.config["models"]["index"] = server.role("the-index", retries=0)

    def script(request):
        if request["model"] == "the-index":
            return completion("no JSON") if "faulty" in text_of(request) else proposing()(request)
        return None

    server.script = script
    assert "invalid_reply" in project.run_here(), "so the next run asks for that summary again"
    assert (
        json.loads((project.folder / "results/mine/trees/{big} notes.json").read_text())["nodes"][1]["title"]
        == "Part 1"
    )
    assert {row["document"]: row["blind_pages"] for row in project.table("trees")}["north"] == "33"
    failures = {(row["kind"], row["subject"]) for row in project.table("failures")}
    assert {("gold page in a blind region", "apples"), ("does not fit the context", "big")} <= failures
    assert ("failed summary: invalid_reply", "long, page 1: Whole document") in failures
    assert [(row["questions"], row["does_not_fit"]) for row in project.table("accuracy")] == [("3", "1"), ("3", "0")]
    assert project.table("paired")[0]["questions"] == "3"
    assert project.lines("retrieval", "tree_scout")["olives"]["read"][0] == {"document": "south", "page": 3}


def test_only_a_changed_or_missing_tree_is_written(project):
    project.run("trees")
    north, south = (project.folder / f"results/mine/trees/{name}.json" for name in PAGES)
    written = north.stat().st_mtime_ns
    south.unlink()
    assert project.run("trees") == {"collect_trees": 1} and south.exists()
    write_pdf(project.folder / "docs/south.pdf", [*PAGES["south"], "More"])
    assert project.run("trees") == dict.fromkeys(
        ["extract_pages", "list_documents", "outline_document", "collect_trees"], 1
    )
    assert north.stat().st_mtime_ns == written and json.loads(south.read_text())["nodes"][0]["end"] == 4


def test_the_router_pays_for_its_choice_and_is_set_against_the_best(project, server, shared_encoders):
    def script(request):
        return (
            {"route": "tree" if "olives" in text_of(request) else "hybrid"} if "route" in fields_of(request) else None
        )

    server.script = script
    project.config["systems"] = ["hybrid", "tree", "router"]
    project.run_here()
    (row,) = project.table("routing")
    assert (row["split"], row["correct"], row["best_possible"]) == ("hybrid: 1, tree: 1", "1", "2")
    routed, direct = project.lines("answers", "router")["apples"], project.lines("answers", "hybrid")["apples"]
    assert routed["read"] == direct["read"] and routed["usage"]["calls"] == direct["usage"]["calls"] + 1
