import json
from pathlib import Path

import pytest
from statsmodels.stats.inter_rater import cohens_kappa
from statsmodels.stats.proportion import confint_proportions_2indep

from support.project import SHARED, needs_shared
from support.scripted import fields_of
from trailbench.config.corpora import FinanceBenchCorpus
from trailbench.experiments.calibration.grading import by_rules, load_graded
from trailbench.stats import kappa, newcombe, proportion

GRADED = [
    ("$12.00", "It was $12 million.", "Correct Answer"),
    ("$12.00", "$30", "Incorrect Answer"),
    ("$12.00", "I cannot tell from the documents.", "Refusal"),
    ("Mostly because of weather", "Storms kept ships in port", "Correct Answer"),
    ("Mostly because of weather", "Wages rose", "Incorrect Answer"),
]


def test_kappa_and_the_interval_of_a_drop_match_statsmodels():
    table = [[20, 5, 1], [10, 15, 0], [2, 3, 9]]
    pairs = [(a, b) for a, row in enumerate(table) for b, count in enumerate(row) for _ in range(count)]
    assert kappa(pairs) == pytest.approx(cohens_kappa(table).kappa) and kappa([(1, 1)]) is None
    assert newcombe(proportion(56, 70), proportion(9, 20)) == pytest.approx(
        confint_proportions_2indep(56, 70, 9, 20, method="newcomb")
    )


@pytest.mark.slow
def test_a_judge_that_passes_everything_is_reported_as_weak(project, server):
    Path("source/results").mkdir(parents=True)
    rows = [
        {
            "financebench_id": n,
            "question": "What was it, in USD millions?",
            "gold_answer": gold,
            "model_answer": answer,
            "label": label,
        }
        for n, (gold, answer, label) in enumerate(GRADED)
    ]
    Path("source/results/a.jsonl").write_text("\n".join(map(json.dumps, rows)))
    project.config["corpora"]["filings"] = {"format": "financebench", "source": "source"}
    project.config["experiments"] = ["calibration"]
    server.script = lambda request: {"reason": "", "verdict": "correct"} if "verdict" in fields_of(request) else None
    project.run()
    assert project.output.index("rule build_first_tables") < project.output.index("rule calibrate_judge")
    lines = project.lines("calibration", "rules", "filings").values()
    assert [line["verdict"] for line in lines] == ["correct", "incorrect", "refused", "unjudged", "unjudged"]
    assert [(row["coverage"], row["agreement"]) for row in project.table("calibration")] == [
        ("0.6", "1"),
        ("1", "0.4"),
        ("1", "0.5"),
        ("1", "0.8"),
    ]
    assert "Weak judge" in project.failures and "agree with people on 80.0%" in project.report


@needs_shared
def test_the_rules_meet_their_target_on_peoples_labels():
    graded = load_graded(FinanceBenchCorpus(source=str(SHARED / "financebench")), Path())
    decided = [line for each in graded if (line := by_rules(each, 0.01)).verdict != "unjudged"]
    assert len(decided) >= 0.2 * len(graded)
    assert sum(line.label == line.verdict for line in decided) >= 0.99 * len(decided)
