"""Why an answer was not right, and what else Failures must say."""

import pytest

from support.chatting import acts
from support.project import QUESTIONS, question, write_pdf
from support.scripted import completion, is_probe
from trailbench.analysis.diagnosis import diagnose
from trailbench.analysis.outcome import Outcome
from trailbench.records.answers import Answer, Reported, Step
from trailbench.records.documents import Page
from trailbench.records.gold import Judgment, Question

TOP, FOOT = "The depot opened in spring.", "Its rent is 1,200 a month."
ONE, TWO, BLANK = (Page("d", number) for number in (1, 2, 3))


def shown(page, text, **more):
    return {"read": [page], "trace": [Step("read", "", "", f"[d, page {page.page}]\n{text}", [page], **more)]}


@pytest.mark.parametrize(
    ("gold", "evidence", "answer", "expected"),
    [
        ("$1200", [ONE], shown(TWO, "Other"), "not_found"),
        ("$1200", [ONE, TWO], shown(ONE, f"{TOP}\n{FOOT}"), "found_in_part"),
        ("$1200", [ONE], shown(ONE, TOP), "found_in_part"),
        ("$1200", [ONE], shown(ONE, FOOT), "misread"),
        ("$14,400", [ONE], shown(ONE, FOOT), "found_in_part"),
        ("$14,400", [ONE], shown(ONE, f"{TOP}\n{FOOT}"), "misread"),
        ("$1200", [ONE], shown(ONE, "", images=[ONE]), "misread"),
        ("$1200", [BLANK], shown(TWO, "Other"), "unreadable"),
        ("$1200", [BLANK], shown(BLANK, "", images=[BLANK]), "misread"),
        ("$1200", None, shown(ONE, FOOT), "not_known"),
        ("$1200", [ONE], {"reported": Reported()}, "not_known"),
        ("$1200", [ONE], {"read": [ONE], "reported": Reported(has_pages=True)}, "not_known"),
        ("$1200", [ONE], {"read": [ONE], "reported": Reported(has_pages=True, passages=[FOOT])}, "misread"),
    ],
)
def test_a_miss_is_told_by_what_was_shown(make_components, gold, evidence, answer, expected):
    library = make_components({"d": [f"{TOP}\n{FOOT}", "Other", ""]}).library
    asked = Question("q", "What is the rent?", gold, "d", evidence)
    outcome = Outcome(asked, Answer("q", "ok", "7", **answer), Judgment("q", "incorrect", "rules", ""), "s")
    assert diagnose(outcome, library) == expected


def test_a_gold_page_with_no_text_is_no_fault_of_the_search(project):
    write_pdf(project.folder / "docs" / "west.pdf", ["Western depot", ""])
    project.ask([question("figs", "3301", "west", 2), *QUESTIONS])
    project.run_here()
    assert "1 **unreadable**" in project.report and "Better search" not in project.report
    assert "ocr: " not in project.failures
    assert [row["diagnosis"] for row in project.table("verdicts")] == ["unreadable", "", ""]


def test_failures_has_tool_errors_and_shows_an_invalid_reply(project, server):
    project.ask(QUESTIONS[:1])
    project.config["systems"] = ["grep"]
    server.script = acts(("calculate", "1 +"), ("answer", "1101"))
    project.run_here()
    assert [row["detail"][:10] for row in project.table("failures") if row["kind"] == "tool error"] == ["calculate:"]

    project.config["systems"] = ["bm25"]
    server.script = lambda request: None if is_probe(request) else completion("Sure thing, boss")
    project.run_here()
    assert "Sure thing, boss" in project.failures
