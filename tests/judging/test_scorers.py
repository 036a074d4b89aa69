"""A scorer is one file, and the tables, the tests, the report and the frame take any."""

from pathlib import Path

import pytest

import trailbench
from support.commands import SCORER_EXAMPLE, write
from support.project import question
from support.scripted import Reply, fields_of
from trailbench.errors import TrailbenchError

EIGHT = [
    question("apples", "1101", "north", 2) | {"id": f"q{n}", "question": f"No. {n}: apples?", "team": "ab"[n % 2]}
    for n in range(8)
]
ASKS_THE_JUDGE = """
from trailbench.judging import Score, Scorer

SCHEMA = {"type": "object", "properties": {"polite": {"type": "boolean"}}, "required": ["polite"]}

def score(question, answer, context):
    reply = context.ask_judge([{"role": "user", "content": answer.answer}], SCHEMA)
    return Score(reply["polite"], context.judge.model.name, "It was asked.")

SCORER = Scorer(score, "whether it is polite", uses_judge=True)
"""


@pytest.fixture
def study(project):
    project.ask(EIGHT)
    write("wordy.csv", "id,answer\n" + "".join(f"q{n},{'word ' * 100}\n" for n in range(7)))
    project.config |= {"systems": ["bm25", {"name": "wordy", "answers": "wordy.csv"}], "claim": "these_documents"}
    project.config["scorers"] = ["my_scorer"]
    return project


def test_the_example_in_the_docs_reaches_every_table_the_report_and_the_frame(study):
    assert len(SCORER_EXAMPLE.splitlines()) < 20
    write("my_scorer.py", SCORER_EXAMPLE)
    study.run_here("html")

    line = study.lines("scores", "wordy")["q0"]
    assert (line["scorer"], line["value"], line["by"], line["reason"]) == ("my_scorer", 0.5, "a count", "100 words")
    assert study.lines("scores", "wordy")["q7"]["value"] == 0, "no answer scores nothing"
    assert [(row["system"], row["mean"]) for row in study.table("scores")] == [("bm25", "1"), ("wordy", "0.4375")]
    (pair,) = study.table("paired_scores")
    assert (pair["difference"], pair["conclusive"]) == ("0.5625", "True")
    assert "| bm25 | 1.00 |" in study.report and "**0.56**" in study.report
    assert "Score: my_scorer" in Path("results/report.html").read_text()

    frame = trailbench.outcomes("results/")
    assert len(frame) == 16 and set(frame.repeat) == {1} and set(frame.corpus) == {"mine"}
    assert frame.groupby("system").my_scorer.mean().to_dict() == {"bm25": 1, "wordy": 0.4375}
    assert frame.groupby(["system", "team"]).correctness.sum()["bm25"].to_dict() == {"a": 4, "b": 4}
    assert frame[frame.system == "bm25"].tokens.min() > 0 and frame[frame.system == "wordy"].tokens.isna().all()


def test_a_scorer_may_ask_the_judge_and_an_outage_of_it_ranks_nothing(study, server):
    write("my_scorer.py", ASKS_THE_JUDGE)
    study.config["models"]["judge"]["retries"] = 0
    server.script = lambda request: Reply({}, 503) if "polite" in fields_of(request) else None
    assert "server_error" in study.run_here()
    assert {row["stage"] for row in study.table("outages")} == {"scores"} and not study.table("paired_scores")
    assert "Unscored: server" in study.failures

    server.script = lambda request: {"polite": True} if "polite" in fields_of(request) else None
    study.run_here()
    line = study.lines("scores", "bm25")["q0"]
    assert (line["value"], line["by"], line["usage"]["calls"]) == (1, "the-judge", 1)


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("corectness", "", "no scorer named `corectness`. Did you mean `correctness`"),
        ("my_scorer", "SCORER = 3", "must set SCORER"),
        ("my_scorer", SCORER_EXAMPLE.replace("min(1,", "max(7,"), "A value is from 0 to 1"),
        ("my_scorer", SCORER_EXAMPLE.replace("return Score", "return dict(x=0) or Score"), "must return a Score"),
        ("my_scorer", ASKS_THE_JUDGE.replace(", uses_judge=True", ""), "needs `uses_judge=True`"),
    ],
    ids=range(5),
)
def test_a_bad_scorer_names_its_fault(study, name, text, message):
    write("my_scorer.py", text)
    study.config["scorers"] = [name]
    with pytest.raises(TrailbenchError, match=message):
        study.run_here("scores")


def test_a_folder_with_no_results_has_no_frame():
    with pytest.raises(TrailbenchError, match="holds no judged answers"):
        trailbench.outcomes(".")
