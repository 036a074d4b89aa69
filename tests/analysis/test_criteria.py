from pathlib import Path

import pytest

from support.project import ROOT
from trailbench.analysis.criteria.history import record_criteria
from trailbench.analysis.criteria.metrics import Measurement
from trailbench.analysis.criteria.outcomes import add_criteria, decide
from trailbench.analysis.forests import ForestRow
from trailbench.analysis.overview import CorpusRow
from trailbench.analysis.quality import VerdictRow
from trailbench.analysis.rows import Tables
from trailbench.config.criteria import REPRODUCTION_IDS, read_criteria
from trailbench.config.loading import load_settings
from trailbench.errors import TrailbenchError
from trailbench.experiments.registry import EVERY_METRIC
from trailbench.layout import CorpusFiles
from trailbench.models.billing.ledger import Ledger
from trailbench.storage import write_bytes, write_lines


def shipped(name):
    return next(each for each in read_criteria(Path("reproduction")) if each.id == name)


def judged(tables, *criteria):
    add_criteria(tables, criteria, load_settings({"preset": "cpu"}), EVERY_METRIC)
    return tables.criteria


def verdicts(**systems):
    """Each system's string has a letter for each question: R for right. Its tokens go by its name's length."""
    rows = [
        VerdictRow(
            "builtin",
            name,
            str(n),
            "ok",
            "correct" if mark == "R" else "incorrect",
            None,
            None,
            True,
            3,
            100 * len(name),
        )
        for name, marks in systems.items()
        for n, mark in enumerate(marks)
    ]
    return Tables([CorpusRow("builtin", "builtin", "corpus", 1, 1, 1, 1, ""), *rows])


@pytest.mark.parametrize(
    ("figures", "outcome"),
    [
        ((0.25, 10, 0.25, 0.4), "met"),
        ((0.3, 10, 0.2, 0.4), "inconclusive"),
        ((0.9, 9, 0.8, 1.0), "inconclusive"),
        ((0.24, 10, 0.1, 0.4), "not met"),
        (None, "not measured"),
    ],
)
def test_the_four_outcomes(figures, outcome):
    assert decide(shipped("hops_fall_global"), figures and Measurement("c", "", *figures))[0] == outcome


@pytest.mark.parametrize(("wins", "outcome"), [(0, "not met"), (4, "inconclusive"), (5, "inconclusive"), (6, "met")])
def test_a_lead_must_be_significant(wins, outcome):
    (row,) = judged(verdicts(tree=("R" * wins).ljust(40), hybrid=" " * 40), shipped("tree_beats_hybrid"))
    assert (row.outcome, row.figure, row.independent) == (outcome, wins / 40, False)
    assert "No independent evidence" in row.note


@pytest.mark.parametrize(
    ("iterative", "figure", "outcome"),
    [("R" * 40, 6 / 9, "not met"), ("R " * 20, 3 / 9, "met"), (" " * 40, None, "inconclusive")],
)
def test_tokens_per_correct_answer(iterative, figure, outcome):
    (row,) = judged(verdicts(forest="R" * 40, iterative=iterative), shipped("navigator_tokens"))
    assert (row.figure, row.outcome) == (pytest.approx(figure), outcome)


def test_in_a_checkout_only_what_the_user_added_applies_to_their_study(monkeypatch):
    assert {each.id for each in read_criteria(Path("reproduction"))} == REPRODUCTION_IDS
    own = "- {id: mine, claim: x, metric: broken_links, comparison: <=, threshold: 0}"
    write_bytes(Path("config/criteria.yaml"), ((ROOT / "config/criteria.yaml").read_text() + own).encode())
    assert len(read_criteria(load_settings({"preset": "cpu"}).criteria)) == 14
    monkeypatch.setattr("trailbench.config.criteria.PROJECT", Path.cwd())
    assert [each.id for each in read_criteria(None)] == ["mine"]


def test_all_but_met_goes_under_failures():
    tables = Tables([ForestRow("builtin", 10, 9, 0, 10, 0, 0, 0)])
    judged(tables, *map(shipped, ("passports_within_contract", "no_broken_link", "locate_recall")))
    assert [row.kind for row in tables.failures] == ["criterion not met", "criterion not measured"]


def test_criteria_are_fixed_once_results_exist():
    draft, kept, added = map(shipped, ("locate_recall", "no_broken_link", "tree_beats_hybrid"))
    record_criteria([draft])
    record_criteria([kept])
    record_criteria([kept])
    write_lines(CorpusFiles("builtin").answers("bm25"), [])
    record_criteria([added])
    CorpusFiles("builtin").answers("bm25").unlink()
    assert [(row.id, row.version) for row in judged(Tables(), added)] == [
        (added.id, "added late"),
        (kept.id, "removed"),
    ]
    assert len(Ledger().notes("criteria")) == 3 and Ledger().total() == 0


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("threshold: 0.25", "treshold: 0.25", "criterion 1: unknown key `treshold`. Did you mean `threshold`"),
        ("{arm: global, split: repeated}", "{arm: global}", "needs `where: {split"),
        ("id: hops_fall_memo", "id: hops_fall_global", "used twice"),
    ],
)
def test_a_bad_criterion_is_refused(old, new, message):
    Path("mine.yaml").write_text((ROOT / "config/criteria.yaml").read_text().replace(old, new))
    with pytest.raises(TrailbenchError, match=message):
        read_criteria(Path("mine.yaml"))
