"""The sentence that a report opens with. Each system costs more than the one listed before it."""

import re

from support.studies import write_study
from trailbench.analysis.study import Study
from trailbench.analysis.tables import build_tables
from trailbench.layout import CorpusFiles
from trailbench.records.answers import Answer, Reported
from trailbench.report.conclusions import Conclusion, conclusions, joined
from trailbench.report.console import summarise
from trailbench.report.markdown import render_report
from trailbench.storage import read_lines, write_lines

POOR, GOOD, AS_GOOD = "ciii" * 15, "ccci" * 15, "ccic" * 15


def concluded(verdicts, usd=None):
    """`production`, if it is listed, is the team's own system, and costs `usd` an answer."""
    systems = [{"name": name, "answers": "a.csv"} if name == "production" else name for name in verdicts]
    files = CorpusFiles("mine")
    write_lines(files.import_notes("production"), [])
    settings = write_study(verdicts, systems=systems, claim="these_documents").settings
    if "production" in verdicts:
        answers = read_lines(files.answers("production"), Answer)
        for answer in answers:
            answer.reported = Reported(usd)
        write_lines(files.answers("production"), answers)
    tables = build_tables(Study(settings, ["answer", "judge"]))
    conclusion = conclusions(tables, settings)["mine"]
    assert (
        render_report(tables, settings).split("## What this run shows\n\n")[1].startswith(f"**{conclusion.sentence}**")
    )
    assert summarise(tables, settings).startswith(f"{conclusion}\n\nmine, ")
    return str(conclusion)


def test_a_beaten_baseline_is_to_be_replaced_though_the_best_is_not_known():
    said = concluded({"grep": GOOD, "bm25": AS_GOOD, "production": POOR})
    pattern = r"Replace production: grep is 50 points better \((\d+) to (\d+)\)\. (.+)"
    low, high, rest = re.fullmatch(pattern, said).groups()
    assert 25 < int(low) < 50 < int(high) < 75 and rest == "Which of grep and bm25 is best is undecided."
    assert concluded({"hybrid": POOR, "grep": GOOD, "bm25": AS_GOOD}).startswith(
        "Prefer grep to hybrid: it is 50 points"
    )


def test_a_clear_winner_is_named_with_its_lead():
    assert concluded({"production": POOR, "bm25": GOOD}).startswith(
        "Replace production with bm25: it is 50 points better ("
    )
    assert concluded({"production": GOOD, "bm25": POOR}, usd=1).startswith("Keep production: it is the cheapest")


def test_a_choice_on_cost_says_so_where_the_baselines_cost_is_unknown():
    verdicts = {"production": GOOD * 3, "bm25": GOOD * 3}
    assert "The cost of production is not known" in concluded(verdicts)
    assert concluded(verdicts, usd=1) == (
        "Replace production with bm25: it is the cheapest system that is shown to be within 5 points of the best."
    )


def test_only_a_run_that_shows_nothing_cannot_decide():
    assert concluded({"grep": GOOD, "bm25": AS_GOOD}).startswith("This run cannot decide: no system is shown")
    assert concluded({"grep": GOOD, "bm25": AS_GOOD, "dense": POOR}).startswith(
        "Rule out dense: grep is 50 points better"
    )
    assert concluded({"grep": "i" * 200, "bm25": "i" * 200}) == "Nothing can be chosen: no system got a question right."


def test_one_sentence_joins_several_corpora():
    tree, unsure = Conclusion("choose tree", ""), Conclusion("this run cannot decide", "")
    assert joined({"a": tree, "b": tree}) == "On both corpora, choose tree."
    assert joined({"a": tree, "b": unsure, "c": tree}) == (
        "It depends on the corpus: on a and c, choose tree; on b, this run cannot decide."
    )
