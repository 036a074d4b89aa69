import base64
import re
from pathlib import Path
from xml.etree import ElementTree

import pytest

from support.studies import chromium, every_table, write_study
from trailbench.analysis.tables import build_tables
from trailbench.judging.reviews import add_review
from trailbench.records.reviews import Review
from trailbench.report import grid
from trailbench.report.page import render_page
from trailbench.report.plots import draw

MARKUP = "</script><b class=own>bold</b> <!-- $x^$ \x0b & 漢字"
VERDICTS = {"bm25": "cirt" + "c" * 56, "dense": "ccii" + "c" * 56}


def page_of(study, tables=None):
    return render_page(tables or build_tables(study), study.settings, grid.build_grid(study.runs, study.reviews))


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="module")
def html(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(tmp_path_factory.mktemp("run"))
        add_review(
            Path("reviews.jsonl"), Review(f"{MARKUP} q1", "x", f"{MARKUP} says bm25", "correct", "A fair reading.")
        )
        return page_of(write_study(VERDICTS, corpora=("mine", "other"), text=MARKUP))


@pytest.fixture
def visit(browser):
    """No visit may ask for another file, log an error or break the page's policy."""
    page, complaints, path = browser.new_page(), [], Path("report.html").absolute()
    page.on("request", lambda request: request.url.startswith(("data:", path.as_uri())) or complaints.append(request))
    page.on("console", lambda message: complaints.append(message.text))
    page.on("pageerror", lambda error: complaints.append(error))

    def open_(html):
        path.write_text(html)
        page.goto(path.as_uri())
        page.wait_for_selector("[role=status]:not(:empty)")
        return page

    yield open_
    page.close()
    assert not complaints


def listed(page):
    return page.locator(".explorer tbody th small").all_text_contents()


def test_the_page_opens_with_its_findings_and_draws_its_plots(visit, html):
    page = visit(html)
    assert page.locator("main h2").all_text_contents()[:3] == [
        "What this run shows",
        "What it cannot show",
        "What went wrong",
    ]
    assert page.evaluate("[...document.images].map(image => image.naturalWidth > 0)") == [True] * 10
    assert page.evaluate("[...document.links].every(link => document.getElementById(link.hash.slice(1)))")
    assert "default-src 'none'" in page.get_attribute("meta[http-equiv=Content-Security-Policy]", "content")
    page.set_viewport_size({"width": 375, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") == 375


def test_the_grid_is_filtered_and_paged(visit, html):
    page = visit(html)
    for _ in range(2):
        page.click("[name=next]")
    assert page.text_content("[role=status]") == "Questions 101 to 120 of 120" and page.is_disabled("[name=next]")
    page.select_option("[name=agreement]", "split")
    assert listed(page) == ["mine · q1", "other · q1"]
    page.select_option("[name=corpus]", "other")
    page.select_option("[name=agreement]", "lost")
    assert listed(page) == ["other · q2", "other · q3"]
    page.select_option("[name=verdict]", "refused")
    assert listed(page) == ["other · q2"]
    page.select_option("[name=system]", "dense")
    assert listed(page) == [] and page.text_content("[role=status]") == "No question matches."
    page.select_option("[name=verdict]", "")
    page.fill("[name=text]", "Q3 漢字")
    assert listed(page) == ["other · q3"] and page.locator(".explorer td").all_text_contents() == ["✗"]


def test_the_keyboard_opens_an_answer_with_its_trace(visit, html):
    page = visit(html)
    page.focus("[name=next]")
    for key in ("Tab", "ArrowDown", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    page.wait_for_selector("dialog li")
    assert page.text_content("dialog h2") == "dense on q1"
    assert page.locator("dialog li pre").all_text_contents() == [f"{MARKUP} says dense"] * 2
    assert page.locator("dialog li .page").all_text_contents() == ["d, p. 7", "d, p. 2 ★ gold"]
    page.click("dialog .others button >> nth=0")
    page.wait_for_selector("dialog h2:text('bm25 on q1')")
    for expected in ("✗ incorrect", "gpt-4o", f"Because {MARKUP}", "correct: A fair reading.", "d, p. 2, not read"):
        assert expected in page.text_content("dialog dl")
    assert page.locator(".own").count() == 0 and "<b class=own>bold</b>" in page.text_content("main")
    page.keyboard.press("Escape")
    assert page.get_attribute(":focus", "aria-label") == "dense: correct, read a gold page"


def test_long_traces_are_clipped_and_say_so(visit, monkeypatch):
    monkeypatch.setattr(grid, "TRACE_CHARACTERS", 1000)
    page = visit(page_of(write_study({"bm25": "c"}, text="a" * 990)))
    page.click(".explorer td button")
    kept, more = re.fullmatch(r"(a+) … (\d+) more characters", page.text_content("dialog pre")).groups()
    assert 100 < len(kept) <= 1000 / 6 and len(kept) + int(more) == 1000
    assert f"clipped to {len(kept)} characters" in page.text_content(".explorer")


def test_a_run_with_no_questions_has_a_page(visit):
    page = visit(page_of(write_study({"bm25": "", "dense": ""})))
    assert page.locator("[data-no-plot]").count() == 6 and listed(page) == []


def test_all_plots_keep_names_as_text():
    html = page_of(write_study({"bm25": "c"}), every_table("<b>$x^$</b>\x01&漢"))
    plots = dict(re.findall(r'data-plot="(\w+)".*?base64,([^"]+)', html))
    assert set(plots) == {"accuracy", "evidence", "reading", "blind", "volume", "latency", "convergence"}
    for drawing in plots.values():
        assert "<b>$x^$</b> &漢" in "".join(ElementTree.fromstring(base64.b64decode(drawing)).itertext())
    assert "<b>$x" not in html


def test_plots_do_without_prices_and_gold_answers():
    unpriced = build_tables(write_study({"bm25": "ci"}, model="unheard-of"))
    assert "tokens a question" in draw("accuracy", unpriced, "mine").svg
    assert draw("volume", unpriced, "mine").svg is None
    ungraded = build_tables(write_study({"bm25": "ci"}, gold=None))
    assert draw("accuracy", ungraded, "mine").svg is None
    assert ">read a gold page<" in draw("evidence", ungraded, "mine").svg


@pytest.mark.slow
def test_snakemake_reports_on_a_finished_run(project):
    assert project.run("all")["write_html"] == 1
    assert not project.run("--report", "workflow.html")
    page = (project.folder / "workflow.html").read_text()
    assert all(name in page for name in ("report.html", "report.md", "accuracy.csv"))
    assert not re.search(r"<(script|link)[^>]+(src|href)=\"http", page)
