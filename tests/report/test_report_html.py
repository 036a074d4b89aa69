import base64
import re
from pathlib import Path
from xml.etree import ElementTree

import pypdfium2
import pytest

from support.studies import every_table, write_study
from trailbench.analysis.tables import build_tables
from trailbench.judging.reviews import add_review
from trailbench.records.documents import Page
from trailbench.records.gold import Question
from trailbench.records.reviews import Review
from trailbench.report import grid
from trailbench.report.excerpts import excerpts
from trailbench.report.page import render_page
from trailbench.report.plots import draw

MARKUP = "</script><b class=own>bold</b> <!-- $x^$ \x0b & 漢字"
VERDICTS = {"bm25": "cirt" + "c" * 56, "dense": "ccii" + "c" * 56}


def page_of(study, tables=None):
    return render_page(tables or build_tables(study), study.settings, grid.build_grid(study.runs, study.reviews))


@pytest.fixture(scope="module")
def html(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(tmp_path_factory.mktemp("run"))
        add_review(
            Path("reviews.jsonl"), Review(f"{MARKUP} q1", "x", f"{MARKUP} says bm25", "correct", "A fair reading.")
        )
        return page_of(write_study(VERDICTS, corpora=("mine", "other"), text=MARKUP))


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
    assert page.evaluate("[...document.links].every(link => document.getElementById(link.hash.slice(1).split('?')[0]))")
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


def status(page):
    return page.text_content("[role=status]")


def test_every_view_has_an_address(visit, html):
    page = visit(html)
    page.select_option("[name=right]", "dense")
    page.select_option("[name=wrong]", "bm25")
    page.click(".explorer td button >> nth=1")
    page.wait_for_selector("dialog h2:text('bm25 on q1')")
    page.reload()
    page.wait_for_selector("dialog h2:text('bm25 on q1')")
    assert listed(page) == ["mine · q1", "other · q1"] and page.input_value("[name=wrong]") == "bm25"
    page.go_back()
    page.wait_for_selector("dialog", state="hidden")
    page.go_back()
    page.wait_for_selector("[role=status]:text('of 116')")
    hidden = page.get_attribute("details .address", "href")
    page.goto(page.url.split("#")[0] + hidden)
    page.wait_for_selector(hidden, state="visible")


def test_every_linked_count_opens_that_many_rows(visit):
    verdicts = {"oracle": "cccwcccc", "bm25": "cirtfwcc", "dense": "cciiwtcw"}
    page = visit(page_of(write_study(verdicts, corpora=("mine", "other"), documents=3)))
    links = page.eval_on_selector_all("a[href*='?']", "links => links.map(each => [each.textContent, each.hash])")
    counts = {address: text for text, address in links if text.isdigit()}
    assert all(
        any(name in address for address in counts) for name in ("&wrong=", "&column=", "&id=", "&read=", "split")
    )
    for address, text in counts.items():
        page.evaluate("hash => new Promise(done => { onhashchange = done; location.hash = hash; })", address)
        assert status(page).endswith(f" of {text}"), address
    page.click("[name=clear]")
    page.select_option("[name=agreement]", "lost")
    page.fill("[name=text]", "d2")
    assert listed(page) == ["mine · q2", "mine · q5", "other · q2", "other · q5"], "the oracle is right on these"


def test_the_evidence_is_kept_first_and_marked():
    filler = "Nothing here.\n" * 300
    seen = f"[d, page 7]\n{filler}\n[d, page 2]\n{filler}Capital spending (1,577)\n{filler}"
    question = Question("q", "What was spent?", "$1577.00", evidence=[Page("d", 2)])
    other, heading, gold = excerpts(seen, 1000, question, [])
    assert len(other.text) == 1000 // 6 and heading.text == "[d, page 2]\n" and gold.gold and gold.before and gold.after
    assert gold.text[slice(*gold.mark)] == "Capital spending (1,577)"


def test_the_focus_stays_clear_of_the_header(visit, html):
    page = visit(html)
    page.focus(".explorer td button >> nth=-1")
    for _ in range(30):
        page.keyboard.press("ArrowUp")
    header = page.locator(".explorer thead th >> nth=0").bounding_box()
    assert page.locator(":focus").bounding_box()["y"] >= header["y"] + header["height"]


def test_it_fits_a_phone_and_paper_and_has_a_dark_mode(visit, html):
    page = visit(html)
    assert page.locator("dfn:text('Gold')").count() == 1 and "the best passages by their words" in page.text_content(
        "main"
    )
    page.set_viewport_size({"width": 390, "height": 800})
    overflowing = (
        "[...document.querySelectorAll('%s')].filter(x => x.getBoundingClientRect().right > innerWidth).length"
    )
    assert page.locator(".stacks td").count() and page.evaluate(overflowing % "img, .stacks td") == 0
    page.emulate_media(color_scheme="dark")
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(20, 23, 26)"
    page.set_viewport_size({"width": 700, "height": 800})
    page.emulate_media(media="print")
    assert page.evaluate(overflowing % "td") == 0
    page.emulate_media(media="null")
    assert "Differences in accuracy" in (text := printed(page)) and "tolerance: 0.01" in text
    page.click(".explorer td button")
    page.wait_for_selector("dialog li")
    assert printed(page).count("Decided by") == 1


def printed(page):
    return " ".join(each.get_textpage().get_text_range() for each in pypdfium2.PdfDocument(page.pdf()))


def go_to(page, address):
    page.evaluate("hash => new Promise(done => { onhashchange = done; location.hash = hash; })", address)


def test_a_filter_on_a_cell_names_its_system(visit):
    page = visit(page_of(write_study({"bm25": "cccc", "dense": "irwc", "grep": "ricw"})))
    go_to(page, "#every-answer?right=bm25&wrong=dense")
    assert page.text_content("[name=read_of] option:checked") == "of dense"
    page.select_option("[name=read]", "all")
    assert listed(page) == ["mine · q2"]
    page.select_option("[name=read]", "")
    page.select_option("[name=verdict]", "refused")
    assert listed(page) == ["mine · q1"]
    page.select_option("[name=verdict_of]", "grep")
    assert listed(page) == ["mine · q0"] and page.locator(".explorer thead th").count() == 4


def test_a_link_to_what_the_report_lacks_says_so(visit, html):
    page = visit(html)
    go_to(page, "#every-answer?open=q999&in=mine&of=tree")
    assert "no system “tree”, and no question “q999”" in page.text_content("[role=alert]")
    go_to(page, "#every-answer?id=q1")
    assert page.text_content("[role=alert]") == ""


def test_links_work_twice_take_the_focus_and_keep_the_filters(visit, html):
    page = visit(html)
    for _ in range(2):
        page.click("a[href*='agreement=split'] >> nth=0")
        page.wait_for_function("() => Math.abs(document.querySelector('.explorer').getBoundingClientRect().top) < 5")
    page.keyboard.press("Tab")
    assert page.get_attribute(":focus", "name") == "text"
    page.click("nav a:text('Failures')")
    page.wait_for_selector("#failures:focus")
    assert listed(page) == ["mine · q1"] and page.input_value("[name=agreement]") == "split"


def test_print_has_every_row_and_a_phone_keeps_names_in_view(visit, html):
    page = visit(html)
    assert "Questions 1 to 120 of 120" in (text := printed(page)) and "other · q59" in text
    assert len(listed(page)) == 50
    page.set_viewport_size({"width": 375, "height": 700})
    ranking = page.locator(".scrolls").first
    assert ranking.evaluate("box => { box.scrollLeft = 1000; return box.scrollLeft; }") > 100
    assert ranking.locator("td").first.bounding_box()["x"] >= 0


def test_long_traces_are_clipped_and_say_so(visit, monkeypatch):
    monkeypatch.setattr(grid, "TRACE_CHARACTERS", 1000)
    page = visit(page_of(write_study({"bm25": "c"}, text="a" * 990)))
    page.click(".explorer td button")
    kept, more = re.fullmatch(r"(a+) … (\d+) more characters\n", page.text_content("dialog pre")).groups()
    assert 100 < len(kept) <= 1000 / 6 and len(kept) + int(more) == 1000
    assert f"clipped to {len(kept)} characters" in page.text_content(".explorer")


def test_a_run_with_no_questions_has_a_page(visit):
    page = visit(page_of(write_study({"bm25": "", "dense": ""})))
    assert page.locator("[data-no-plot]").count() == 6 and listed(page) == []


def test_all_plots_keep_names_as_text():
    html = page_of(write_study({"bm25": "c"}), every_table("<b>$x^$</b>\x01&漢"))
    plots = dict(re.findall(r'data-plot="(\w+)".*?<img.*?base64,([^"]+)', html))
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
