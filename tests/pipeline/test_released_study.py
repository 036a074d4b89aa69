"""A study that release 0.1 (commit 7f5e899) stored, on the scripted server: results, cache, ledger, reviews, trails."""

import shutil
from pathlib import Path

import pytest
import yaml

from support.commands import trailbench
from support.project import ROOT
from support.scripted import fields_of, subject_of
from trailbench import Corpus, outcomes
from trailbench.records.trails import Trail
from trailbench.storage import read_journal

AGENTS = ("oracle", "iterative", "grep", "tree", "router", "forest")


@pytest.fixture
def study(project, server):
    shutil.rmtree("docs")
    shutil.unpack_archive(ROOT / "tests/data/study-0.1.tar.xz", project.folder)
    config = Path("trailbench.yaml")
    config.write_text(config.read_text().replace("http://127.0.0.1:9/v1", server.url) + "\ncitations: false\n")
    project.config = yaml.safe_load(config.read_text())
    return project


def as_it_walked(request):
    """The first step that the stored study's tree and forest agents took."""
    tools = fields_of(request).get("tool", {}).get("enum", []) if len(request.get("messages", [])) == 2 else []
    if "sniff" in tools:
        return {"thought": "", "tool": "sniff", "argument": subject_of(request)}
    return {"thought": "", "tool": "read", "argument": "2-3"} if "open" in tools else None


def test_the_engine_and_the_commands_open_it_as_it_is(study, server):
    before = {path: path.stat().st_mtime_ns for path in Path("results").rglob("*.*") if path.is_file()}
    corpus = Corpus.open("results/mine")
    for system in ("bm25", "dense", "tree_scout", "forest_scout"):
        found = corpus.search("What is the code for olives?", system, "south")
        stored = study.lines("retrieval", system)["olives"]["read"]
        assert list(dict.fromkeys(passage.page for passage in found)) == [page["page"] for page in stored]
    assert corpus.ask("What is the code for olives?", "bm25", "south").text == "2202"
    assert "2202" in {tool.name: tool for tool in corpus.tools("forest")}["sniff"]("olives")
    assert "2202" in trailbench("ask", "What is the code for olives?", "--document", "south", "--system", "bm25").output
    Path("ours.yaml").write_text(Path("trailbench.yaml").read_text() + "\ncriteria: reproduction\n")
    assert "no criteria" in trailbench("check").output
    assert "met           no_broken_link" in trailbench("check", "--configfile", "ours.yaml").output
    assert trailbench("bundle").exit_code == 0
    assert len(read_journal(Path("trails/mine.jsonl"), Trail)) == 1
    assert not server.seen and all(path.stat().st_mtime_ns == time for path, time in before.items())


def test_on_its_old_terms_only_agents_are_asked_again_and_every_column_is_kept(study, server):
    """Their tools have changed, and so have their prompts."""
    names = [path.stem for path in Path("results/tables").iterdir()]
    before = {name: study.table(name) for name in names}
    shutil.copytree("results", "earlier")
    study.config |= {
        "reading": {"passages": 8, "tokens": 100_000},
        "claim": "these_documents",
        "criteria": "reproduction",
    }
    server.script = as_it_walked
    study.run_here()
    assert server.calls and all("tool" in fields_of(call) for call in server.calls)
    for name, rows in before.items():
        assert not rows or rows[0].keys() <= study.table(name)[0].keys(), name

    def figures(name, rows):
        columns = before[name][0].keys()
        changed = AGENTS if name in ("tokens", "verdicts") else ()  # both count prompt tokens
        return [{key: row[key] for key in columns} for row in rows if row.get("system") not in changed]

    for name in [
        "accuracy",
        "evidence",
        "retrieval",
        "tokens",
        "verdicts",
        "reviewed",
        "trees",
        "links",
    ]:
        assert figures(name, study.table(name)) == figures(name, before[name]), name
    assert "flipped: 0" in trailbench("compare", "earlier", ".").output


def test_its_outcomes_come_as_a_frame_that_agrees_with_its_tables(study):
    frame = outcomes("results")
    correct = frame[frame.compared].groupby("system").correctness.sum().to_dict()
    assert correct == {row["system"]: int(row["correct"]) for row in study.table("accuracy")} and any(correct.values())
