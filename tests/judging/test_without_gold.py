"""Scoring and deciding with no gold answers."""

import json
import os
import re
import subprocess
import sys
from functools import cache
from pathlib import Path

import pytest
import yaml
from typer.testing import CliRunner

from support.commands import trailbench, write
from support.project import ROOT, SHARING_THE_CORES, write_pdf
from support.scripted import Reply, ScriptedServer, fields_of, is_probe
from support.studies import chromium
from trailbench.cli.main import app
from trailbench.config.loading import load_settings
from trailbench.config.roles import Runtime
from trailbench.judging.pooling import pool
from trailbench.judging.scorer import ScoringContext
from trailbench.judging.scorers import completeness, faithfulness
from trailbench.models.verifier import Verifier
from trailbench.records.answers import Answer, Reported
from trailbench.records.gold import Question

PASSAGE = (
    "Marta Lindqvist founded the Harbour Trust in 1987 with a grant of $4.2 million. "
    "The trust pays for the upkeep of the northern lighthouse. Tomas Berg has chaired its board since 2015."
)
COPIED = "Marta Lindqvist founded the Harbour Trust in 1987 with a grant of $4.2 million."
QUESTION = Question("q", "How did the trust begin?")


def answer(text, *passages):
    return Answer("q", "ok", text, reported=Reported(passages=list(passages) or None))


@cache
def real_verifier():
    return Verifier(load_settings({"preset": "cpu"}).models.verifier, Runtime(cache="cache"))


def faithfulness_of(text, passages=(PASSAGE,)):
    return faithfulness.score(QUESTION, answer(text, *passages), ScoringContext("english", 0.01, None, real_verifier()))


def test_the_real_verifier_passes_a_copy_and_fails_each_change_to_it():
    assert faithfulness_of(COPIED).value > 0.95
    assert faithfulness_of("The Harbour Trust was started by Marta Lindqvist in 1987.").value > 0.75
    changes = [("4.2", "4.7"), ("million", "billion"), ("1987", "2015"), ("founded", "did not found")]
    for old, new in [*changes, ("Marta Lindqvist", "Tomas Berg"), ("Marta Lindqvist", "Ines Costa")]:
        assert faithfulness_of(COPIED.replace(old, new)).value < 0.5, new

    text = f"{COPIED} It also runs a ferry to the islands."
    assert [text[start:end] for start, end in faithfulness_of(text).unsupported] == [text[len(COPIED) + 1 :]]
    assert faithfulness_of("The documents do not say.").value == 1
    assert faithfulness_of(COPIED, passages=()).value is None


def test_the_pool_gives_each_system_room_whatever_its_length_or_place():
    wordy = answer("", *(f"The trust began, part {number}. " + "filler " * 200 for number in range(30)))
    terse = answer("", "A grant.")
    pooled = pool("How did the trust begin?", [wordy, terse], 600, "english")
    assert "A grant." in pooled and pooled == pool("How did the trust begin?", [terse, wordy], 600, "english")


def scripted_judge(request):
    """The key point is the line on the question's subject, and a claim is supported if its figures are."""
    fields = fields_of(request)
    if is_probe(request) or request["model"] != "the-judge":
        return None
    content = request["messages"][-1]["content"]
    case = json.loads(content[: content.rindex("}") + 1])
    if "key_points" in fields:
        subject = re.findall(r"\w+", case["question"])[-1]
        points = set(re.findall(rf"{subject} is \d+", " ".join(case["passages"])))
        return {"key_points": [{"point": point, "importance": "vital"} for point in points]}
    if "point_1" in fields:
        has = {name: point.split()[-1] in case["answer_to_grade"] for name, point in case["key_points"].items()}
    elif "claim_1" in fields:
        has = {name: claim.split()[-1] in case["passages"] for name, claim in case["claims"].items()}
    elif "meets_rubric" in fields:
        return {"reason": "counted", "meets_rubric": "yes" if case["answer_to_grade"].isdigit() else "no"}
    else:
        return {"reason": "read", "states_an_answer": "yes"} if "states_an_answer" in fields else None
    return {name: "yes" if is_there else "no" for name, is_there in has.items()}


@pytest.mark.parametrize(
    ("subject", "text", "value"),
    [
        ("figs", "77", 1),
        ("figs", "78", 0),
        ("figs", "I do not know.", 0),
        ("yams", "I do not know.", 1),
        ("yams", "5", 0),
    ],
)
def test_a_refusal_scores_only_where_the_pool_has_no_answer(server, make_chat, subject, text, value):
    server.script = scripted_judge
    answers = [answer(text), answer("other", "The code for figs is 77")]
    context = ScoringContext("english", 0.01, make_chat(role="judge", name="the-judge"), all_answers=answers)
    assert completeness.score(Question("q", f"What is the code for {subject}?"), answers[0], context).value == value


SUBJECTS = [f"{first}{second}fruit" for first in "bcdfg" for second in "aeiouy"]
CODES = {subject: 3000 + number for number, subject in enumerate(SUBJECTS)}


@pytest.fixture
def logged(project, server):
    """The guide's study: a log with no answers, and a service that makes up two answers in three."""
    write_pdf(project.folder / "docs" / "codes.pdf", [f"The code for {name} is {code}" for name, code in CODES.items()])
    write(
        "log.csv", "\n".join(["conversation,question", *(f"{n // 2},Code for {name}?" for n, name in enumerate(CODES))])
    )

    def reply(request):
        subject = request["query"].split()[-1].rstrip("?")
        code = CODES[subject] if CODES[subject] % 3 == 0 else 42
        return Reply(
            {"result": {"text": str(code), "sources": [{"text": f"The code for {subject} is {CODES[subject]}"}]}}
        )

    service = ScriptedServer().start()
    service.script = reply
    server.script = scripted_judge
    block = next(block for block in (ROOT / "docs/guide.md").read_text().split("```") if "url:" in block)
    ours = yaml.safe_load(block.removeprefix("yaml"))["systems"][0] | {"url": service.url}
    project.config["systems"] = [ours, "bm25"]
    project.config["corpora"]["mine"] |= {"questions": "log.csv", "scope": "corpus"}
    project.config["models"]["verifier"] = server.role("the-judge")
    yield project
    service.shutdown()
    service.server_close()


def test_one_command_says_whether_to_replace_a_service(logged):
    logged.run()
    assert "**Replace production with bm25: it is 67 points better" in logged.report
    assert "There are no gold answers" in logged.report and "| Complete and supported |" in logged.report
    assert "no gold answer" not in logged.failures.lower()
    for command in ("doctor", "estimate"):
        assert "30 of 30 questions have no gold answer" in trailbench(command, "--configfile", "mine.yaml").output


def test_a_set_with_some_gold_answers_uses_both_and_a_rubric_scores_all(logged):
    rows = [{"id": name, "question": f"Code for {name}?"} for name in SUBJECTS[:6]]
    rows[0]["answer"] = "It is 1234"  # the scores would have passed the answers to this one
    logged.ask(rows)
    logged.config["corpora"]["mine"]["questions"] = "questions.jsonl"
    logged.config["scorers"] = ["faithfulness", "completeness", {"name": "bare", "rubric": "Is it a bare figure?"}]
    logged.run_here("html")
    right = {row["system"]: round(6 * float(row["accuracy"])) for row in logged.table("standings")}
    assert right == {"bm25": 5, "production": 1}
    assert {row["questions"] for row in logged.table("accuracy")} == {"1"}
    assert {float(row["mean"]) for row in logged.table("scores") if row["scorer"] == "bare"} == {1}


def test_a_random_review_corrects_the_scores_and_the_decision(logged):
    logged.run_here()
    every_answer_is_good = "a\na\n\n" * 40
    CliRunner().invoke(app, ["review", "--random", "20", "--configfile", "mine.yaml"], input=every_answer_is_good)
    logged.run_here()
    ours = [row for row in logged.table("corrected_scores") if row["system"] == "production"]
    assert [(round(float(row["scored_mean"]), 2), float(row["mean"])) for row in ours] == [(0.33, 1), (0.33, 1)]
    assert logged.table("decisions")[0]["corrected"].lower() == "true" and "Replace production:" not in logged.report


def test_support_is_asked_of_nobody_if_a_system_gives_no_passages(logged):
    del logged.config["systems"][0]["response"]["passages"]
    logged.run_here()
    assert logged.table("corpora")[0]["ranked_by"] == "complete" and "No passages" in logged.failures


@pytest.mark.slow
def test_the_guide_leads_from_a_log_to_a_reviewed_decision(logged, server):
    """Its commands and its config as they stand, with our two servers at its addresses and the real encoders."""
    blocks = re.findall(r"```(\w+)\n(.+?)```", (ROOT / "docs/guide.md").read_text(), re.DOTALL)
    as_judge = {"model": "the-judge"}  # one model has both roles
    server.script = lambda request: None if "answer" in fields_of(request) else scripted_judge(request | as_judge)
    Path("questions.jsonl").unlink()
    Path("log.csv").rename("questions.csv")
    env = os.environ | SHARING_THE_CORES | {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
    for language, text in blocks:
        if language == "yaml":
            text = text.replace("http://127.0.0.1:8000/v1", server.url)
            text = text.replace("http://127.0.0.1:8080/ask", logged.config["systems"][0]["url"])
            Path("trailbench.yaml").write_text(f"{Path('trailbench.yaml').read_text()}\n{text}")
        elif language == "sh":
            if "marks-Ana.jsonl" in text:
                assert "**Replace production" in logged.report
                review_blind_in_a_browser("marks-Ana.jsonl")
            ran = subprocess.run(["bash", "-ec", text], env=env, capture_output=True, text=True)
            assert ran.returncode == 0, ran.stdout + ran.stderr[-3000:]
    assert "**Replace production" in logged.report and "The ranking is corrected by the random sample" in logged.report


def review_blind_in_a_browser(path):
    with chromium() as browser:
        page = browser.new_page()
        page.goto(Path("results/report.html").absolute().as_uri())
        page.click("text=Review blind")
        page.wait_for_selector("dialog[open] .mark")
        page.fill("dialog[open] [name=reviewer]", "Ana")
        while page.locator("dialog[open] .mark").count():
            grade = "none" if page.locator("dialog[open] pre").last.text_content() == "Answer: 42" else "all"
            for radio in page.locator(f"dialog[open] input[value={grade}]").all():
                radio.check()
            page.click("text=Mark, and go on")
        with page.expect_download() as download:
            page.click("dialog[open] .saving button")
        assert download.value.suggested_filename == path
        download.value.save_as(path)
