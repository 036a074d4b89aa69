"""Trails, and the experiment that tests them."""

import asyncio
import json
import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from mcp import Client
from typer.testing import CliRunner

from support.corpora import grow
from support.scripted import fields_of, is_probe, text_of
from trailbench import Corpus
from trailbench.analysis.criteria.outcomes import add_criteria
from trailbench.analysis.rows import Tables
from trailbench.cli.main import app
from trailbench.cli.serve import mcp_server
from trailbench.config.criteria import read_criteria
from trailbench.config.loading import load_settings
from trailbench.config.roles import ChatModel
from trailbench.experiments.registry import EVERY_METRIC
from trailbench.experiments.trails.arms import ArmRun
from trailbench.experiments.trails.passes import hops_to_evidence, run_passes
from trailbench.experiments.trails.records import HuntRecord
from trailbench.experiments.trails.settings import TrailSettings
from trailbench.experiments.trails.splits import draw_splits
from trailbench.experiments.trails.tables import hunt_rows
from trailbench.experiments.trails.walking import agent_under_test, scout_under_test
from trailbench.indexes.forest.catalogue import add_links
from trailbench.indexes.forest.trails.guidance import UNGUIDED, Guidance
from trailbench.indexes.forest.trails.memory import Trails
from trailbench.records.answers import Query, Step
from trailbench.records.documents import Page
from trailbench.records.forests import Link
from trailbench.records.gold import Question
from trailbench.records.trails import Stop, Trail
from trailbench.storage import file_digest, write_bytes

FRUITS = "apple pear plum fig lime kiwi mango peach grape melon olive cherry lemon guava quince date".split()  # noqa: SIM905
LENGTH = 7
# Each question's answer lies at the end of a chain of notes, and only the end is evidence.
CHAINS = {
    f"n{number}x{step}.md": f"The {fruit} crate. [[n{number}x1]]"
    if not step
    else f"Go on. [[n{number}x{step + 1}]]" * (step < LENGTH - 1) or f"It is {1000 + number}."
    for number, fruit in enumerate(FRUITS)
    for step in range(LENGTH)
}
QUESTIONS = [
    Question(fruit, f"Which {fruit}?", str(1000 + number), None, [Page(f"n{number}x{LENGTH - 1}", 1)])
    for number, fruit in enumerate(FRUITS)
]
ASKED = [(Query(each.id, each.question, None), each) for each in QUESTIONS]


@pytest.fixture
def components():
    return grow(CHAINS)[0]


def walk(subject, components, asked=ASKED, **changes):
    hunts = list(run_passes(subject, components.forest, asked, TrailSettings(**{"seeds": 2} | changes), 0))
    tables = Tables(
        hunt_rows("builtin", "forest_scout", hunts, "feedback", {each.id: n for n, each in enumerate(hunts)})
    )
    add_criteria(tables, read_criteria(Path("reproduction")), load_settings({"preset": "cpu"}), EVERY_METRIC)
    return tables


def outcomes(tables):
    return [row.outcome for row in tables.criteria if row.id.startswith("hops_fall")]


def trail(*names, question="Which apple?", day=0, success=True, hops=4):
    stops = [Stop(name, 1, name, number - 1 if number else None) for number, name in enumerate(names)]
    return Trail(question, None, stops, hops, success, day)


def test_the_check_passes_where_a_shortcut_is_worth_learning(components):
    before = file_digest(components.library.files.forest)
    tables = walk(scout_under_test(components), components)
    assert outcomes(tables)[:2] == ["met", "met"]
    curves = {(row.arm, row.split, row.number): row.hops for row in tables.convergence}
    assert {curves["control", "repeated", number] for number in range(6)} == {curves["global", "repeated", 0]} == {8}
    assert (
        curves["memo", "repeated", 5] == curves["conditioned", "repeated", 5] == 1
        and curves["memo", "unrelated", 5] == 8
    )
    assert file_digest(components.library.files.forest) == before


@pytest.mark.parametrize(("signal", "near", "far"), [("feedback", {2, 7}, 16), ("cited", {1}, 16), ("marked", {1}, 1)])
def test_a_repeat_reads_what_its_signal_says_mattered_and_stops(components, signal, near, far):
    def last_hops(asked):
        rows = walk(scout_under_test(components), components, asked, signal=signal, passes=2, seeds=1).trail_effects
        return {row.last_hops for row in rows if row.split == "repeated" and row.arm in ("conditioned", "memo")}

    elsewhere = Question("q", "Which apple?", evidence=[Page("n9x6", 1)])
    assert (last_hops(ASKED[:1]), last_hops([(Query("q", elsewhere.question, None), elsewhere)])) == (near, {far})


def test_the_check_fails_with_learning_off(components, monkeypatch):
    monkeypatch.setattr(ArmRun, "learn", lambda *arguments: None)
    assert outcomes(walk(scout_under_test(components), components)) == ["not met"] * 3


def test_the_check_fails_when_trails_evaporate_between_passes(components):
    assert outcomes(walk(scout_under_test(components), components, days_a_pass=200))[:2] == ["not met"] * 2


def test_the_self_signal_owes_nothing_to_the_gold_data(components, monkeypatch):
    told, learn = [], ArmRun.learn
    monkeypatch.setattr(ArmRun, "learn", lambda *call: (told.append(call[3]), learn(*call)))
    unreachable = [(query, Question(query.id, query.text, evidence=[Page(query.id, 1)])) for query, _ in ASKED[:3]]
    walk(scout_under_test(components), components, unreachable, passes=1)
    assert told and not any(told)
    told.clear()
    monkeypatch.setattr("trailbench.experiments.trails.drivers.CONFIDENT_COVERAGE", 0.3)
    walk(scout_under_test(components), components, unreachable, passes=1, signal="self")
    assert all(told)


def test_heat_shortcuts_promotion_and_pruning(components):
    trails, query = Trails(components.forest, "global"), Query("q", "anything", None)
    first, last = (components.forest.at(name, 1, name) for name in ("n0x0", "n0x2"))
    trails.add(trail("n0x0", "n0x1", "n0x2", hops=3))
    trails.add(trail("n1x0", "n1x1", "n1x2", success=False))
    assert not trails.guidance(query, 0).shortcuts and len(trails.guidance(query, 0).heat) == 3
    assert trails.guidance(query, 30).heat[first] == pytest.approx(0.05)
    assert not trails.guidance(query, 100).heat
    trails.add(trail("n0x0", "n0x1", "n0x2", day=100))
    assert trails.guidance(query, 100).shortcuts == {(first, last): 0.5}
    for _ in range(12):
        trails.add(trail("n0x0", "n0x1", "n0x2", day=100))
    guidance = trails.guidance(query, 100)
    assert (guidance.shortcuts, guidance.warmth(first)) == ({(first, last): 0.8}, 1.3)
    assert not trails.guidance(query, 400).shortcuts


def test_only_uncertain_links_are_promoted_or_pruned(components):
    import sqlite3

    forest = components.forest
    node, second, far = (forest.at(name, 1, name) for name in ("n0x0", "n0x1", "n5x5"))
    with sqlite3.connect(components.library.files.forest) as database:
        add_links(database, [Link(node, far, "model")])

    def confidences(guidance):
        return sorted(guidance.links(forest, forest.node(node), forest.node(0)).values())

    assert confidences(UNGUIDED) == [0.5, 1.0]
    assert confidences(Guidance(dict.fromkeys([node, second, far], 0.2))) == [0.8, 1.0]
    assert confidences(Guidance(prunes=True)) == [1.0]


def test_a_conditioned_trail_says_nothing_to_an_unlike_question(components):
    trails = Trails(components.forest, "conditioned")
    trails.add(trail("n0x0", "n0x1", "gone", "n0x2", question="Where is the apple crate?"))
    start, other = (components.forest.at(name, 1, name) for name in ("n0x0", "n1x0"))
    assert trails.guidance(Query("q", "Who grows olives?", None), 0) == UNGUIDED
    assert len(trails.guidance(Query("q", "where is the Apple crate", None), 0).route(other, 2)) == 3
    like = trails.guidance(Query("q", "Where was the apple crate?", None), 0)
    assert (len(like.route(start, 4)), like.route(other, 4), like.heat) == (2, [], {})


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.lists(st.sets(st.integers(1, 12), min_size=1, max_size=3), min_size=1, max_size=20), st.integers(0, 9))
def test_splits_mean_what_they_say(pages, seed):
    questions = [Question(str(n), f"Q{n}", evidence=[Page("d", p) for p in each]) for n, each in enumerate(pages)]
    splits = draw_splits(questions, seed)
    learned = {page for each in questions if splits[each.id] == "repeated" for page in each.evidence}
    assert learned and all((splits[each.id] == "unrelated") == learned.isdisjoint(each.evidence) for each in questions)


def test_every_call_is_a_hop():
    question = Question("q", "?", evidence=[Page("a", 1), Page("b", 1)])
    calls = [Step("locate", ""), Step("pick", "", read=[Page("b", 1)]), Step("sniff", "", read=[Page("a", 1)])]
    assert [hops_to_evidence(made, question, 14) for made in (calls, calls[:2])] == [3, 15]


def test_the_last_pass_counts_and_a_regression_names_its_trail():
    hunts = [
        HuntRecord(
            0, arm, number, "repeated", name, hops, 1, 2, 10, not (wrong := (arm, number, name) == ("global", 2, "a"))
        )
        for arm in ("control", "global", "conditioned", "memo")
        for number, hops in enumerate([8, 2, 6] if arm == "global" else [8, 8, 8])
        for name in "ab"
    ]
    next(hunt for hunt in hunts if not hunt.correct).misled_by = ["b: One → Two"]
    tables = Tables(hunt_rows("c", "forest", hunts, "feedback", {each.id: 0 for each in hunts}))
    (row,) = (row for row in tables.trail_effects if row.arm == "global")
    assert (row.fall, row.control_fall, row.headroom, row.right_to_wrong, wrong) == (0.25, 0.25, 0.75, 1, False)
    assert [(row.subject, row.detail) for row in tables.failures if row.kind == "right to wrong"] == [
        ("a", "By the trail of b: One → Two")
    ]


def follows_the_first_way_on(request):
    if is_probe(request) or "verdict" in fields_of(request):
        return None
    seen, found = request["messages"][-1]["content"], re.search(r"It is (\d+)", text_of(request))
    if "tool" not in fields_of(request):
        return {"working": "", "answer": found[1]}
    way = re.search(r"(?:Shortcut to|Links to): (#\d+)", seen) or re.search(r"#\d+", seen)
    step = ("answer", found[1]) if found else ("pick", way[way.re.groups]) if way else ("locate", seen.split()[-1])
    return {"thought": "", "tool": step[0], "argument": step[1]}


def test_the_agent_is_shown_shortcuts_and_judged_between_passes(components, server):
    server.script = follows_the_first_way_on
    subject = agent_under_test(components, ChatModel(**server.role()), ChatModel(**server.role("judge")), 0.01)
    tables = walk(subject, components, ASKED[:3], passes=2, seeds=1)
    assert {row.arm: row.last_hops for row in tables.trail_effects if row.split == "repeated"} == {
        "control": 7,
        "global": 2,
        "conditioned": 2,
        "memo": 7,
    }
    assert all(row.last_accuracy == 1 for row in tables.trail_effects)
    assert "A similar question was answered" in str(server.calls)


def test_serve_learns_and_remembers_after_the_forest_is_rebuilt():
    def build(documents):
        for name, text in documents.items():
            write_bytes(Path("docs", name), text.encode())
        return Corpus.build("docs", "index", preset="cpu")

    async def use(server, *calls):
        async with Client(server) as client:
            return [await client.call_tool(tool, arguments) for tool, arguments in calls]

    picks = [("pick", {"argument": f"n0x{step}"}) for step in range(3)]
    start, report = ("locate", {"argument": "apple"}), ("report", {"success": True})
    replies = asyncio.run(use(mcp_server(build(CHAINS), "conditioned"), report, start, *picks, report))
    assert [reply.is_error for reply in replies] == [True] + [False] * 5
    rebuilt = build({"a.md": "This renumbers every node."})
    _, located, picked = asyncio.run(
        use(mcp_server(rebuilt, "conditioned"), ("hunt", {"question": "Apple?"}), start, picks[0])
    )
    assert re.search(r"answered by picking: #\d+ n0x0; #\d+ n0x2; #\d+ n0x1", located.content[0].text)
    assert re.search(r"Shortcut to: #\d+ n0x2", picked.content[0].text)
    assert "Shortcut" not in asyncio.run(use(mcp_server(rebuilt), start, picks[0]))[1].content[0].text

    marking = [
        ("locate", {"argument": "pear"}),
        ("report", {"success": True, "nodes": [rebuilt.written.scope("n1x6").id]}),
    ]
    writing = [("note", {"argument": "Zebra\nStripes."}), ("locate", {"argument": "zebra"})]
    *_, again, _, found = asyncio.run(
        use(mcp_server(rebuilt, "conditioned", write=True), *marking, marking[0], *writing)
    )
    assert re.search(r"answered by picking: #\d+ n1x6\b", again.content[0].text) and "Stripes" in found.content[0].text
    assert asyncio.run(use(mcp_server(rebuilt), writing[0]))[0].is_error
    # The preset's tiny model has small limits, and the client is another model.
    long = build({"long.md": "Nothing of note is said here. " * 110 + "The end."})
    assert "The end." in asyncio.run(use(mcp_server(long), ("read", {"argument": "long"})))[0].content[0].text


def test_an_agent_s_trail_keeps_the_page_that_its_answer_cites(components, server):
    def citing(request):
        reply = follows_the_first_way_on(request)
        return reply and (reply | {"thought": "[n0x6, page 1]"} if reply.get("tool") == "answer" else reply)

    server.script = citing
    subject = agent_under_test(components, ChatModel(**server.role()), ChatModel(**server.role("judge")), 0.01)
    rows = walk(subject, components, ASKED[:1], passes=2, seeds=1).trail_effects
    assert {row.arm: row.last_hops for row in rows}["memo"] == 1


def test_the_target_runs_with_no_model_and_an_edited_criterion_stays_in_view(project, server):
    project.config |= {"systems": ["forest_scout"], "criteria": "claims.yaml", "trails": {"seeds": 1}}
    claim = {"id": "c", "claim": "Hops fall", "metric": "hop_fall", "where": {"arm": "control", "split": "repeated"}}
    claim |= {"comparison": ">=", "threshold": 0.25, "least_questions": 1, "source": "me"}
    Path("claims.yaml").write_text(json.dumps([claim]))
    project.run("trails")
    assert not server.seen and {row["pass"] for row in project.table("convergence")} == set("012345")
    assert "Criterion not met" in Path("results/trails.md").read_text()
    assert CliRunner().invoke(app, ["check", "--configfile", "mine.yaml", "--allow-inconclusive"]).exit_code == 1
    Path("claims.yaml").write_text(json.dumps([claim | {"threshold": 0}]))
    assert CliRunner().invoke(app, ["check", "--configfile", "mine.yaml", "--allow-inconclusive"]).exit_code == 0
    project.config["experiments"] = ["trails"]
    assert "walk_trails" not in project.run()
    assert [(row["threshold"], row["outcome"]) for row in project.table("criteria")] == [
        ("0", "inconclusive"),
        ("0.25", "not met"),
    ]
    assert "Edited after results existed" in project.failures and "**cited**" in project.report
