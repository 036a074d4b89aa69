"""report.html at 1,000 questions by 12 systems, every trace 14 steps long, beside one of 10 questions.

usage: python benchmarks/report_size.py PASSAGES.jsonl

The text is real, from a JSONL corpus with a `text` field, so that it compresses as a run's would. The verdicts are
drawn at random, and only sizes and times are reported.
"""

import contextlib
import json
import random
import shutil
import sys
import tempfile
import time
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

from harness import timed, verdict
from trailbench.analysis.study import Study
from trailbench.analysis.tables import build_tables
from trailbench.config.loading import load_settings
from trailbench.config.settings import Settings
from trailbench.fingerprint import SCRIPTS
from trailbench.layout import FIGURES, HTML_REPORT, CorpusFiles
from trailbench.pipeline.job import arguments
from trailbench.records.answers import Answer, Retrieval, Step
from trailbench.records.documents import Listed, Manifest, Page
from trailbench.records.forests import ForestStats
from trailbench.records.gold import Judgment, Question
from trailbench.records.indexes import IndexBuild
from trailbench.records.trees import Tree
from trailbench.records.usage import Usage
from trailbench.report.markdown import render_report
from trailbench.report.size_limits import ISSUE_CHARACTERS
from trailbench.storage import write_json, write_lines

STEPS = 14
OBSERVATION = 2000
DOCUMENTS, PAGES = 40, 100
ATTACHMENT_MB = 25


def write_run(text: str, count: int) -> Settings:
    draw, files, settings = random.Random(0), CorpusFiles("builtin"), load_settings({"preset": "cpu"})

    def words(length: int) -> str:
        start = draw.randrange(len(text) - length)
        return text[start : start + length]

    def answer(question: Question, place: int) -> Answer:
        read = [Page(question.document or "", page) for page in draw.sample(range(1, PAGES + 1), STEPS)]
        trace = [Step("read", words(30), words(150), words(OBSERVATION), [page]) for page in read]
        seconds = draw.lognormvariate(place / 3, 0.5)
        usage = Usage(STEPS, 4000 * place, 0, 900, seconds, seconds / 8)
        return Answer(question.id, "ok", words(200), read=read, trace=trace, usage=usage, out_of_steps=True)

    names = [f"document-{number}" for number in range(DOCUMENTS)]
    write_json(files.manifest, Manifest([Listed(name, "", PAGES, [], None, 1.0) for name in names], []))
    for name in names:
        write_json(files.tree(name), Tree(document=name, pages=PAGES, nodes=[]))
    for index in ("bm25", "vectors", "trees", "forest", "passports"):
        write_json(files.index(index), IndexBuild("", DOCUMENTS * PAGES))
    write_json(files.forest_stats, ForestStats({}, {}, 0, {}, 0, [], {}))
    write_lines(files.locating, [])
    gold = [Page(draw.choice(names), draw.randint(1, PAGES)) for _ in range(count)]
    questions = [Question(f"q{n}", words(150), words(30), page.document, [page]) for n, page in enumerate(gold)]
    write_lines(files.questions, questions)
    for place, system in enumerate(settings.systems, 1):
        write_lines(files.answers(system), (answer(question, place) for question in questions))
        write_lines(files.retrieval(system), (Retrieval(question.id, [], []) for question in questions))
        write_lines(
            files.judgments(system),
            (
                Judgment(each.id, "correct" if draw.random() < 0.3 + place / 30 else "incorrect", "rules", words(150))
                for each in questions
            ),
        )
    return settings


def browse(browser: Browser) -> dict[str, float]:
    """Seconds until the grid is drawn, until it is filtered, and until an answer is open."""
    page, marks = browser.new_page(), [time.perf_counter()]
    page.goto(HTML_REPORT.absolute().as_uri())
    page.wait_for_selector(".explorer td button")
    marks.append(time.perf_counter())
    page.select_option("[name=agreement]", "split")
    marks.append(time.perf_counter())
    page.locator(".explorer td button").first.press("Enter")
    page.wait_for_selector("dialog li")
    marks.append(time.perf_counter())
    page.close()
    return {name: marks[n + 1] - marks[n] for n, name in enumerate(("load", "filter", "open"))}


def measure(text: str, count: int, browser: Browser) -> dict[str, float]:
    settings = write_run(text, count)
    tables = build_tables(Study(settings, ["answer", "judge"]))
    tables.write(FIGURES)
    writing = timed(
        [sys.executable, str(SCRIPTS / "write_html.py"), arguments(settings=settings), "unfinished"], Path.cwd()
    )
    visits = [browse(browser) for _ in range(3)]
    figures = {
        "answers, MB": sum(CorpusFiles("builtin").answers(name).stat().st_size for name in settings.systems) / 1e6,
        "html, MB": HTML_REPORT.stat().st_size / 1e6,
        "md, characters": len(render_report(tables, settings)),
        "write, CPU s": writing.cpu,
    } | {f"{name}, s": min(visit[name] for visit in visits) for name in visits[0]}
    print(f"{count} questions:", "; ".join(f"{name} {value:,.2f}" for name, value in figures.items()), flush=True)
    return figures


def main(passages: Path) -> None:
    if not (chromium := shutil.which("chromium")):
        sys.exit("This benchmark needs chromium on PATH.")
    text = " ".join(json.loads(line)["text"] for line in passages.read_bytes().splitlines())
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        browser = playwright.chromium.launch(executable_path=chromium)
        small, large = (measure(text, count, browser) for count in (10, 1000))
    size, characters = large["html, MB"], large["md, characters"]
    verdict("report.html", f"{size:.1f} MB", f"under {ATTACHMENT_MB}", size < ATTACHMENT_MB)
    verdict("report.md", f"{characters:,} characters", f"at most {ISSUE_CHARACTERS:,}", characters <= ISSUE_CHARACTERS)
    for name in ("load, s", "filter, s", "open, s"):
        ratio = large[name] / small[name]
        verdict(name.removesuffix(", s"), f"{ratio:.1f} times that of 10 questions", "at most 10", ratio <= 10)


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
