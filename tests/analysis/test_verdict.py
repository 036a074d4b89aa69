"""From verdicts to the decision. In these studies, each system costs more than the one listed before it."""

import re
from pathlib import Path

import pytest
from msgspec.structs import replace

from support.commands import trailbench
from support.studies import write_study
from trailbench.analysis.criteria.history import record_criteria
from trailbench.analysis.criteria.outcomes import add_criteria
from trailbench.analysis.rows import Tables
from trailbench.analysis.study import Study
from trailbench.analysis.tables import build_tables
from trailbench.cli.review import review
from trailbench.config.criteria import Criterion, read_criteria
from trailbench.config.loading import load_settings
from trailbench.datasets.clusters import cluster_questions
from trailbench.errors import TrailbenchError
from trailbench.judging.reviews import add_review, subject_of
from trailbench.layout import FIGURES, CorpusFiles
from trailbench.records.answers import Answer
from trailbench.records.documents import Page
from trailbench.records.gold import Question
from trailbench.records.reviews import Review
from trailbench.report.markdown import render_report
from trailbench.storage import read_lines, write_lines


def opened(verdicts, **config):
    study = write_study(verdicts, **config)
    build_tables(study).write(FIGURES)
    tables = Tables.read(FIGURES)
    return tables, render_report(tables, study.settings).split("\n## What went wrong")[0]


def outcomes(study, *claims):
    tables = build_tables(study)
    criteria = [
        Criterion(id=str(number), claim="x", metric=metric, where=where, comparison=sign, threshold=threshold)
        for number, (metric, where, sign, threshold) in enumerate(claims)
    ]
    add_criteria(tables, criteria, study.settings)
    tables.write(FIGURES)
    return tables, [row.outcome for row in tables.criteria]


def test_a_system_cannot_win_by_failing():
    tables, opening = opened({"grep": "c" * 10 + "f" * 90, "bm25": "c" * 80 + "i" * 20})
    grep = tables.accuracy[0]
    assert (grep.accuracy, grep.questions, grep.does_not_fit, grep.errors, grep.not_attempted) == (0.1, 100, 90, 0, 0)
    assert [row.system for row in tables.standings] == [
        "bm25",
        "grep",
    ] and "**Choose bm25: it is 70 points better than grep (" in opening
    assert tables.tokens[0].prompt_tokens == 1000


def test_the_cheapest_within_the_margin_is_chosen_and_its_failures_are_explained():
    good = "c" * 170 + "w" * 20 + "i" * 10
    verdicts = {
        "closed_book": "i" * 200,
        "grep": "ci" * 100,
        "bm25": good,
        "dense": "c" * 171 + "i" * 29,
        "oracle": "c" * 200,
    }
    tables, opening = opened(verdicts, documents=100)
    assert [row.system for row in tables.standings] == ["oracle", "dense", "bm25", "grep", "closed_book"]
    assert (
        "| oracle | 100.0% |" in opening.split("| Control, not to be shipped")[1] and "| **bm25** | 85.0% |" in opening
    )
    assert "Cheaper, but not shown to be that close: grep." in opening and "one of dense, bm25" in opening
    assert "10 **not found**" in opening and "20 **misread**" in opening and "A stronger model" in opening
    assert opened(verdicts, documents=100, margin=0.6)[0].decisions[0].choice == "grep"


def test_an_undecided_run_says_what_is_ruled_out_and_what_would_settle_it():
    verdicts = {"grep": "i" * 36, "bm25": "cccici" * 6, "dense": "ccciic" * 6, "hybrid": "cciccc" * 6}
    tables, opening = opened(verdicts, documents=36)
    (decision,) = tables.decisions
    assert (
        "**Rule out grep: hybrid is 83 points better (" in opening
        and "as shown to be worse than another: grep." in opening
    )
    assert f"About {decision.more_questions} more questions" in opening
    assert decision.more_usd == pytest.approx(
        decision.more_questions * sum(row.usd_per_1000 for row in tables.cost[1:]) / 1000
    )
    assert [row.subject for row in tables.failures if row.kind == "comparison too small"] == ["3 of 6 pairs"]
    times = 1 + -(-decision.more_questions // 36)
    larger, _ = opened({name: marks * times for name, marks in verdicts.items()}, documents=36 * times)
    assert larger.decisions[0].choice == "hybrid"


def test_the_claim_sets_the_unit():
    verdicts = {"bm25": "i" * 40, "dense": "c" * 20 + "i" * 20}
    tables, opening = opened(verdicts, documents=4)
    assert not tables.paired[0].conclusive and tables.paired[0].p == 2 / 16 and "too few for any test" in opening
    tables, opening = opened(verdicts, documents=4, claim="these_documents")
    assert tables.paired[0].conclusive and "**these documents**" in opening


def test_questions_that_span_documents_join_their_clusters():
    pages = [["a"], ["b"], ["c"], ["a", "b"], []]
    questions = [Question(str(n), "", "", None, [Page(name, 1) for name in each]) for n, each in enumerate(pages)]
    assert list(cluster_questions(questions, None)[1].values()) == [0, 0, 1, 0, 2]
    assert cluster_questions(questions[:1] * 2, None)[0] == "these_documents"


def test_a_pair_with_the_baseline_is_corrected_for_fewer_tests():
    noise = {
        name: "".join("ci"[n >> bit & 1] for n in range(64)) for bit, name in enumerate(["grep", "iterative", "hybrid"])
    }
    verdicts = {"bm25": "i" * 12 + "c" * 2 + "ci" * 25, "dense": "c" * 12 + "i" * 2 + "ci" * 25} | noise
    near, far = (opened(verdicts, baseline=name)[0].paired[0] for name in ("bm25", None))
    assert near.p == far.p and near.with_baseline and near.p_adjusted < far.p_adjusted / 2
    with pytest.raises(TrailbenchError, match=r"baseline: `bm52` is not in `systems`\. Did you mean `bm25`"):
        load_settings({"baseline": "bm52"})


@pytest.mark.parametrize("wins", range(5, 10))
def test_a_criterion_never_contradicts_the_opening(wins):
    study = write_study(
        {"hybrid": "i" * 40, "dense": ("c" * wins).ljust(40, "i"), "bm25": "ci" * 20, "grep": "ic" * 20}
    )
    where = {"system": "dense", "against": "hybrid"}
    tables, found = outcomes(study, ("accuracy_lead", where, ">", 0), ("accuracy_lead", where, ">=", 0))
    better = next(row for row in tables.standings if row.system == "dense").against_baseline == "better"
    assert found == ["met" if better else "inconclusive"] * 2
    assert better == (wins >= 6)


def test_criteria_about_cost_latency_evidence_and_a_small_loss():
    study, dense = write_study({"bm25": "c" * 90 + "i" * 10, "dense": "c" * 89 + "i" * 11}), {"system": "dense"}
    claims = {
        "met": [
            ("usd_per_1000", dense, "<", 5),
            ("all_gold_read", dense, ">", 0.8),
            ("accuracy_lead", dense | {"against": "bm25"}, ">", -0.06),
            ("median_seconds", dense, "<=", 2),
        ],
        "not met": [("usd_per_1000", dense, "<", 4), ("p95_seconds", dense, "<", 2)],
        "inconclusive": [("any_gold_read", dense, ">", 0.88)],
    }
    for outcome, listed in claims.items():
        assert outcomes(study, *listed)[1] == [outcome] * len(listed)


def test_a_users_study_has_none_of_our_criteria_though_its_ledger_does():
    ours = read_criteria(load_settings({"preset": "cpu"}).criteria)
    assert (
        len(ours) == 13 == len(read_criteria(load_settings({"systems": ["bm25"], "criteria": "reproduction"}).criteria))
    )
    record_criteria(ours)
    study = write_study({"bm25": "cc"})
    record_criteria(read_criteria(study.settings.criteria))
    _, found = outcomes(study)
    Path("trailbench.yaml").write_text("systems: [bm25]")
    assert not found and (checked := trailbench("check")).exit_code == 0 and "no criteria" in checked.output
    assert outcomes(study, ("accuracy", {"system": "bm25"}, ">", 0))[0].criteria[0].version == "added late"


def test_a_random_review_is_blind_and_overturns_a_lenient_judge(monkeypatch, capsys):
    study = write_study({"bm25": "c" * 60, "dense": "c" * 48 + "i" * 12})
    for system in study.settings.systems:  # each answer its own
        answers = CorpusFiles("mine").answers(system)
        write_lines(answers, [replace(each, answer=f"{each.id} {len(system)}") for each in read_lines(answers, Answer)])
    shown = []

    def person(prompt, **_):
        """Finds three in four of bm25's answers wrong, and agrees with the judge on dense's."""
        if prompt == "Note":
            return ""
        shown.append(capsys.readouterr().out + prompt)
        number, letters = map(int, re.search(r"Answer: q(\d+) (\d)", shown[-1]).groups())
        return "c" if (number % 4 == 0 if letters == 4 else number < 48) else "i"

    def after(questions):
        review(study.settings, again=False, random=questions)
        return Study(study.settings, list(study.usage))

    monkeypatch.setattr("typer.prompt", person)
    tables = build_tables(after(10))
    assert tables.decisions[0].choice == "bm25" and "random review unfinished" in {row.kind for row in tables.failures}
    tables, found = outcomes(after(30), ("accuracy_lead", {"system": "dense", "against": "bm25"}, ">", 0))
    assert len(shown) == 60 and not re.search(r"bm25|dense|Verdict|Because|skip|\[s\]", "".join(shown))
    bm25, dense = tables.corrected
    assert bm25.judged_accuracy == 1 and bm25.low < 0.25 < bm25.high < dense.low < 0.8 < dense.high
    assert (tables.decisions[0].choice, found) == ("dense", ["met"])
    assert "Accuracy, corrected for the judge" in render_report(tables, study.settings)
    assert [row.accuracy for row in build_tables(after(60)).corrected] == [0.25, 0.8]


def test_verdicts_that_were_chosen_for_review_correct_nothing():
    study = write_study({"bm25": "c" * 60})
    for each in study.runs[0].outcomes["bm25"][:50]:
        add_review(study.settings.reviews, Review(*subject_of(each.question, each.answer), "incorrect"))
    tables = build_tables(Study(study.settings, list(study.usage)))
    assert tables.reviewed[0].correct == 10 and not tables.corrected and tables.standings[0].accuracy == 1


def test_the_best_of_a_sweep_is_scored_on_other_documents():
    def swept(first, second):
        systems = [{"use": "grep", "sweep": {"agent.steps": [1, 2]}}]
        (row,) = opened({"grep-1": first, "grep-2": second}, documents=5, systems=systems)[0].sweeps
        return row.best, row.best_accuracy, row.held_out_accuracy

    assert swept("cciii" * 4, "iiccc" * 4) == ("grep-2", 0.6, 0.3)
    assert swept("cccci" * 4, "ciiii" * 4) == ("grep-1", 0.8, 0.8)


def test_unanswerable_questions_are_a_slice_with_their_made_up_answers():
    study = write_study({"bm25": "ccciic"})
    files = CorpusFiles("mine")
    questions = read_lines(files.questions, Question)
    questions[3:] = [replace(each, answer="The documents do not say.", evidence=None) for each in questions[3:]]
    write_lines(files.questions, questions)
    tables = build_tables(Study(study.settings, list(study.usage)))
    assert [(row.column, row.value, row.correct) for row in tables.slices] == [
        ("answerable", "no", 1),
        ("answerable", "yes", 3),
    ]
    assert (tables.unanswerable[0].made_up, tables.unanswerable[0].questions) == (2, 3)
