"""From documents to synthetic questions, a report, a review, and a new report."""

import json
from pathlib import Path

import pytest
from typer.testing import CliRunner

from support.project import write_pdf
from support.scripted import fields_of, is_probe, text_of
from support.writing import PAGES, propose
from trailbench.analysis.doubts import doubt_of
from trailbench.analysis.outcome import Outcome
from trailbench.analysis.reviews import reviewed as reviewed_rows
from trailbench.analysis.rows import Tables
from trailbench.analysis.study import Study
from trailbench.cli.main import app
from trailbench.config.loading import load_settings
from trailbench.errors import TrailbenchError
from trailbench.judging.reviews import read_reviews
from trailbench.layout import CorpusFiles
from trailbench.records.answers import Answer
from trailbench.records.documents import Document, Listed, Manifest, Page
from trailbench.records.gold import Judgment, Question
from trailbench.storage import write_json, write_lines

CONFIG = {"preset": "cpu", "systems": ["closed_book", "grep"]}
QUESTION = Question("q", "Who signs?", "the harbour master", "d", [Page("d", 1)])


def answered(**systems):
    files = CorpusFiles("builtin")
    write_json(files.pages("d"), Document("d", "", ["Filler\n" * 30 + "The harbour master signs."]))
    write_json(files.manifest, Manifest([Listed("d", "", 1, [], None, 0.0, "d")], []))
    write_lines(files.questions, [QUESTION])
    for system, (text, verdict) in systems.items():
        write_lines(files.answers(system), [Answer("q", "ok", text)])
        write_lines(files.judgments(system), [Judgment("q", verdict, "a model", "Because.")])
    return Tables(reviewed_rows(Study(load_settings(CONFIG), ["answer", "judge"])))


def review(keys):
    return CliRunner().invoke(app, ["review", "--configfile", "mine.yaml"], input=keys).output


def test_a_review_is_blind_and_applies_to_that_answer_alone():
    Path("mine.yaml").write_text(json.dumps(CONFIG))
    answers = {"closed_book": ("Nobody\x1b[2J", "incorrect"), "grep": ("The master of the harbour", "incorrect")}
    answered(**answers)
    shown = review("x\nc\nSame office\nq\n")
    assert shown.index("master of the") < shown.index("Nobody") and "| The harbour master signs." in shown
    assert "grep" not in shown and "closed_book" not in shown and "\x1b" not in shown
    assert "master of the" not in review("s\n")
    tables = answered(**answers)
    assert [(row.judged_correct, row.correct, row.reviewed) for row in tables.reviewed] == [(0, 0, 0), (0, 1, 1)]
    assert [(row.system, row.reviewed, row.note) for row in tables.review_changes] == [
        ("grep", "correct", "Same office")
    ]
    tables = answered(**answers | {"grep": ("The pilot", "incorrect")})
    assert not tables.review_changes and [row.kind for row in tables.failures] == ["review no longer applies"]


def test_doubtful_verdicts_come_first():
    cases = [("x", "unjudged", "m"), ("Ann", "correct", "m"), ("master", "correct", "m"), ("Ann", "incorrect", "m")]
    cases += [("the harbour master", "correct", "rules")]
    doubts = [doubt_of(Outcome(QUESTION, Answer("q", "ok", a), Judgment("q", v, by, ""), "bm25")) for a, v, by in cases]
    assert [doubt.rank for doubt in doubts] == [0, 1, 2, 3, 4]


def test_the_review_file_may_be_edited():
    line = '{"question": "Q", "gold": "G", "answer": "A", "decision": "%s"}\r\n'
    Path("r.jsonl").write_text("\ufeff" + line % "correct" + "\r\n" + line % "refused")
    assert [each.decision for each in read_reviews(Path("r.jsonl")).values()] == ["refused"]
    for decision in ("right", "approved"):
        Path("r.jsonl").write_text(line % decision)
        with pytest.raises(TrailbenchError, match=r"r\.jsonl, line 1"):
            read_reviews(Path("r.jsonl"))


def test_from_documents_to_a_report_and_through_review(project, server):
    def script(request):
        fields, text = fields_of(request), text_of(request)
        if is_probe(request):
            return None
        if "evidence" in fields:
            return propose(request)
        if "finding" in fields:
            return {"reason": "checked", "finding": finding}
        return {"thought": "", "tool": "answer", "argument": "noted"} if "tool" in fields and text else None

    for path in (project.folder / "docs").iterdir():
        path.unlink()
    write_pdf(project.folder / "docs/yard.pdf", PAGES)
    server.script, finding = script, "sound"
    project.config["corpora"]["mine"]["questions"] = "synthesize"
    project.config["synthesis"] = {"questions": 1, "attempts": 2, "sources": 1, "solvers": ["bm25"]}
    project.run("all")
    assert project.table("accuracy")[0]["correct"] == "1" and "1 of its questions are model-labelled" in project.report
    review("a\n\ni\nWrong gate\n")
    rerun = project.run()
    assert {"tabulate_synthesis", "build_tables"} <= rerun.keys() and all(
        rule.startswith(("tabulate", "build_tables", "write")) for rule in rerun
    )
    assert "are model-labelled**, and no" not in project.report and "Wrong gate" in project.report
    assert "approved" in Path("results/mine/synthesis/questions.jsonl").read_text()

    finding, project.config["models"]["judge"] = "ambiguous", server.role("a-stricter-judge")
    project.run("all")
    assert "No question survived" in project.report and "No synthetic question survived" in project.failures
