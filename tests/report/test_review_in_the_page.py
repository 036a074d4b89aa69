"""A colleague reviews with only the report, and the next run says what that changed."""

import json
import shutil
import zipfile
from pathlib import Path

from typer.testing import CliRunner

from support.commands import trailbench
from support.project import QUESTIONS, question, write_pdf
from support.scripted import text_of
from trailbench.cli.main import app
from trailbench.judging import rubric


def open_answer(page, row, column):
    page.locator(".explorer tbody tr").nth(row).locator("button").nth(column).click()
    page.wait_for_selector("dialog[open] dl")


def mark(page, verdict, name=None, note=""):
    page.check(f"dialog[open] input[value={verdict}]")
    page.fill("dialog[open] [name=note]", note)
    if name:
        page.fill("dialog[open] [name=reviewer]", name)
    page.click("dialog[open] .mark button >> nth=0")


def save(page, name):
    with page.expect_download() as download:
        page.click("dialog[open] .saving button")
    download.value.save_as(name)
    return [json.loads(line) for line in Path(name).read_text().splitlines()]


def review(*words):
    return trailbench("review", *words, "--configfile", "mine.yaml")


def test_marks_survive_a_reload_are_taken_in_and_open_the_next_report(project, visit):
    project.config["systems"] = ["closed_book", "bm25"]
    project.run_here("html")
    page = visit()
    open_answer(page, 0, 1)
    mark(page, "incorrect")
    assert page.is_disabled("dialog[open] .saving button"), "a mark needs a name"
    mark(page, "incorrect", "Ana", "<b>Last year's</b> code")
    page.reload()
    page.wait_for_selector("dialog[open] input[value=incorrect]:checked")
    assert page.locator(".explorer td:has-text('✎')").count() == 1
    assert [line["reviewer"] for line in save(page, "ana.jsonl")] == ["Ana"]

    assert "Added 1 of 1" in review("ana.jsonl").output and "Added 0 of 1" in review("ana.jsonl").output
    project.run_here("html")
    opening = project.report.split("## What it cannot show")[0]
    assert "People reviewed 1 verdict, and changed 1." in opening and "bm25 has 50.0% and not 100.0%" in opening
    page = visit()
    assert "Ana changed bm25 on apples from correct to incorrect. <b>Last year's</b>" in page.text_content("main")

    open_answer(page, 0, 1)
    mark(page, "correct", "Bo")
    save(page, "both.jsonl")
    assert "Added 1 of 2" in review("both.jsonl").output
    project.run_here()
    assert "Reviewers differ on 1 answer" in project.report and "Ana: incorrect. Bo: correct." in project.failures


def test_a_blind_review_in_the_page_corrects_the_ranking(project, visit):
    project.config["systems"] = ["closed_book", "bm25"]
    project.run_here("html")
    page = visit()
    page.click("text=Review blind")
    for number in range(1, 5):
        page.wait_for_selector(f"dialog[open] h2:text('Answer {number} of 4')")
        shown = page.text_content("dialog[open]")
        assert "The code for" in shown and not any(word in shown for word in ("bm25", "closed_book", "Verdict"))
        assert page.locator("dialog[open] :checked").count() == 0
        mark(page, "incorrect" if "Answer: 1101" in shown else "refused" if "do not say" in shown else "correct", "Ana")
    assert all(line["drawn"] for line in save(page, "blind.jsonl"))
    review("blind.jsonl")
    project.run_here()
    assert [(row["system"], row["accuracy"]) for row in project.table("corrected")] == [
        ("closed_book", "0"),
        ("bm25", "0.5"),
    ]


def test_scores_are_marked_too(project, server, visit):
    project.config["scorers"] = ["correctness", {"name": "polite", "rubric": "It is polite."}]
    best = {name: field.get("enum", ["Because."])[0] for name, field in rubric.SCHEMA["properties"].items()}
    server.script = lambda request: best if "It is polite." in text_of(request) else None
    project.run_here("html")
    page = visit()
    open_answer(page, 0, 0)
    page.check("input[name=score0][value=none]")
    page.fill("form:has([name=score0]) [name=reviewer]", "Ana")
    page.click("form:has([name=score0]) button >> nth=0")
    assert [line["scores"] for line in save(page, "marks.jsonl")] == [{"polite": 0}]
    review("marks.jsonl")
    project.run_here()
    assert "People reviewed 1 score, and changed 1." in project.report


def test_marks_that_cannot_be_used_change_nothing(project):
    project.run_here()
    good = {"question": QUESTIONS[0]["question"], "gold": "1101", "answer": "1101", "decision": "incorrect"}
    Path("good.jsonl").write_text(json.dumps(good) + "\n")
    Path("bad.jsonl").write_text(json.dumps(good | {"decision": "fine"}) + "\n")
    Path("other.jsonl").write_text(json.dumps(good | {"question": "Who?"}) + "\n")
    assert "bad.jsonl, line 1" in review("good.jsonl", "bad.jsonl").output
    assert "another study" in review("other.jsonl").output and "no file" in review("absent.jsonl").output
    assert not Path("reviews.jsonl").exists()


def test_a_review_is_aimed_at_one_question(project):
    project.run_here()
    words = ["review", "--question", "olives", "--name", "Ana", "--configfile", "mine.yaml"]
    assert "Saved 1 of 1" in CliRunner().invoke(app, words, input="i\n\n").output
    line = json.loads(Path("reviews.jsonl").read_text())
    assert (line["id"], line["reviewer"]) == ("olives", "Ana")
    assert "`olives`" in review("--question", "olive").output


def test_gold_pages_are_shown_with_their_passage_marked_and_stay_out_of_a_bundle(project, visit):
    write_pdf(project.folder / "docs" / "west.pdf", ["\n" * 30 + "The code for figs is 3301"])
    project.ask([question("figs", "3301", "west", 1), *QUESTIONS])
    project.run_here("html")
    page = visit()
    open_answer(page, 0, 0)
    page.wait_for_function("() => document.querySelector('.pictures img').naturalHeight === 1100")
    sheet, passage = (page.locator(part).bounding_box() for part in (".pictures img", ".passage"))
    baseline = (passage["y"] + passage["height"] - sheet["y"]) / sheet["height"]
    assert abs(baseline - (842 - 800 + 14 * 30) / 842) < 0.01

    assert trailbench("bundle", "-o", "run.zip").exit_code == 0
    assert not [name for name in zipfile.ZipFile("run.zip").namelist() if name.endswith((".jpg", ".html"))]

    Path("results/report.pages/mine.jpg").write_text("the user's own")
    project.ask(QUESTIONS)
    project.run_here("html")
    assert len(list(Path("results/report.pages").iterdir())) == 3 and Path("results/report.pages/mine.jpg").exists()
    shutil.rmtree("results/report.pages")
    page = visit()
    open_answer(page, 0, 0)
    page.wait_for_selector("text=which is not beside this file")


def test_of_a_teams_own_system_nothing_is_said_that_is_not_known(project, visit):
    Path("theirs.csv").write_text("id,answer\napples,7\nolives,2202\n")
    project.config["systems"] = [{"name": "theirs", "answers": "theirs.csv"}, "bm25"]
    project.run_here("html")
    assert "| theirs | not known | not known |" in project.report
    page = visit()
    open_answer(page, 0, 0)
    shown = page.text_content("dialog[open]")
    assert "its steps are not known" in shown and "not read" not in shown and "No step" not in shown
