import re

import msgspec
import pytest
from markdown_it import MarkdownIt

from support.studies import every_table, write_study
from trailbench.analysis import forests
from trailbench.analysis.rows import ROW_TYPES, FailureRow
from trailbench.analysis.study import Study
from trailbench.analysis.tables import build_tables
from trailbench.config.loading import load_settings, tiny_model
from trailbench.experiments.calibration.tables import CalibrationRow
from trailbench.layout import CorpusFiles
from trailbench.records.answers import Answer, Retrieval
from trailbench.records.documents import Listed, Manifest, Page
from trailbench.records.gold import Judgment, Question
from trailbench.records.indexes import IndexBuild
from trailbench.records.usage import Usage
from trailbench.report import markdown
from trailbench.report.formatting import escape, without_folders
from trailbench.report.markdown import render_experiment, render_report
from trailbench.report.spreadsheets import cell
from trailbench.storage import write_json, write_lines

HOSTILE = "a | b\n## Failures <script>x</script> [link](x) *y* _z_ `c` $1 and $2 \\ &amp;"
VERDICTS = {
    "bm25": ["correct", "refused", "unjudged", "unjudged", "unjudged"],
    "dense": ["correct", "correct", "incorrect", "incorrect", "unjudged"],
}


@pytest.fixture
def study():
    """Five questions. The last has no gold answer, and bm25 was cut off on the fourth."""
    role = {"backend": "endpoint", "name": "gpt-4.1", "base_url": "https://example.invalid"}
    models = {"answer": role, "embedding": role | {"name": "text-embedding-3-small"}}
    settings = load_settings({"preset": "cpu", "systems": list(VERDICTS), "models": models})
    files = CorpusFiles("builtin")
    write_json(files.manifest, Manifest([Listed("d", "", 9, [], None, 1.0)], [HOSTILE]))
    gold = [Page("d", 1), Page("d", 2)]
    write_lines(files.questions, [Question(str(n), HOSTILE, "x" if n < 4 else None, "d", gold) for n in range(5)])
    write_json(files.index("bm25"), IndexBuild("", 9))
    write_json(files.index("vectors"), IndexBuild("", 9, usage={"embedding": Usage(1, 5_100_000)}))
    for system, prompt_tokens, read in (("bm25", 3000, gold[:1]), ("dense", 1000, gold)):
        usage = Usage(1, prompt_tokens, 1000, 100, seconds=4.0, busy_seconds=2.0)
        answers = [Answer(str(n), "ok", "x", read=read if n else [], usage=usage) for n in range(5)]
        if system == "bm25":
            answers[3].status, answers[3].error = "cut_off", HOSTILE
        write_lines(files.answers(system), answers)
        write_lines(files.retrieval(system), [Retrieval(str(n), read, []) for n in range(5)])
        write_lines(files.judgments(system), [Judgment(str(n), v, "j", "") for n, v in enumerate(VERDICTS[system])])
    return Study(settings, ["answer", "judge", "embedding"])


def test_figures_match_a_calculation_by_hand(study):
    tables = build_tables(study)
    row = tables.accuracy[0]
    assert (row.questions, row.correct, row.refused, row.unjudged, row.errors, row.accuracy) == (4, 1, 1, 1, 1, 0.25)
    assert [(row.any_gold, row.all_gold, row.questions) for row in tables.evidence] == [(4, 0, 5), (4, 4, 5)]
    row = tables.evidence[1]
    assert (row.right_with_gold, row.wrong_with_gold, row.right_without_gold, row.wrong_without_gold) == (1, 2, 1, 0)
    assert [row.tokens_per_correct for row in tables.tokens] == [12400, 2200]
    row = tables.cost[0]
    assert (row.usd_per_1000, row.usd_per_1000_discounted, row.usd_per_correct) == pytest.approx((6.8, 5.3, 0.0272))
    (even,) = tables.break_even  # 0.102 USD to embed, and 0.004 saved on each question
    assert (even.system, even.cheaper_than, even.after_questions) == ("dense", "bm25", 26)
    assert (tables.latency[0].median_seconds, tables.latency[0].concurrency, tables.latency[0].timed_alone) == (4, 2, 0)
    (pair,) = tables.paired
    assert (pair.only_a, pair.only_b, pair.detectable, pair.conclusive) == (0, 1, None, False)
    assert [row.won_by for row in tables.questions] == ["bm25, dense", "dense", "", ""]
    assert {row.kind for row in tables.failures} == {
        "comparison too small",
        "error: cut_off",
        "file not read",
        "no gold answer",
    }


def test_results_are_split_by_hops(study):
    rows = build_tables(study).hops
    assert [(row.hops, row.correct, row.questions, row.all_gold) for row in rows] == [(2, 1, 4, 0), (2, 2, 4, 4)]


def test_tokens_per_correct_answer_are_set_against_the_yardstick(study, monkeypatch):
    monkeypatch.setattr(forests, "YARDSTICK", "bm25")
    assert [row.against_iterative for row in build_tables(study).hops] == [1, 2200 / 12400]


def test_users_text_stays_text_in_markdown(study):
    report = render_report(build_tables(study), study.settings)
    html = MarkdownIt("commonmark").enable("table").render(report)
    shown = " ".join(HOSTILE.split()).replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    assert f"<td>{shown}</td>" in html
    assert html.count("<h2>Failures</h2>") == 1 and "<script>" not in html
    assert "synthetic" in report and "too small to rank" not in report
    tables = build_tables(study)
    tables.models[0].name = tiny_model()
    assert "too small to answer or to judge" in render_report(tables, study.settings)
    tiny = render_report(build_tables(study), load_settings({"preset": "cpu", "systems": [*VERDICTS, "grep"]}))
    assert "too small to rank architectures" in tiny.split("\n\n")[1]


def test_users_text_is_no_formula():
    assert [cell(value) for value in ("=1+1", " @x", "-a", "a=b", -1, -0.5, "\ta", "\ra")] == [
        "'=1+1",
        "' @x",
        "'-a",
        "a=b",
        -1,
        "-0.5",
        "'\ta",
        "'\ra",
    ]


def report_of(verdicts, change=lambda tables: None, **options):
    study = write_study(verdicts, **options)
    change(tables := build_tables(study))
    return render_report(tables, study.settings)


def opening(verdicts, *arguments, **options):
    return report_of(verdicts, *arguments, **options).split("\n## mine\n")[0]


@pytest.mark.parametrize(
    ("verdicts", "said"),
    [
        ({"bm25": "i" * 5, "dense": "c" * 5}, "No system is shown to be more accurate"),  # p = 0.0625
        ({"bm25": "i" * 6, "dense": "c" * 6}, "The most accurate is dense"),
        ({"bm25": "c" * 9, "dense": "i" * 9, "oracle": "c" * 9}, "The most accurate is bm25"),
        ({"bm25": "i" * 9, "dense": "c" * 9, "grep": "c" * 8 + "i"}, "The most accurate is one of dense, grep."),
        ({"bm25": "c" * 9, "closed_book": "i" * 9}, "only bm25 was scored"),
        ({"bm25": "", "dense": ""}, "Nothing can be compared"),
    ],
)
def test_a_winner_is_named_only_on_a_paired_test(verdicts, said):
    text = opening(verdicts)
    assert said in text and ("The most accurate" in text) == ("The most accurate" in said)


def test_the_opening_says_what_weakens_a_run_and_nothing_else():
    def calibrate(tables):
        tables.calibration.append(CalibrationRow("rules, then model", 99, 99, 1, 0.99, 0.9, 1, 0.9))

    def weaken(tables):
        calibrate(tables)
        tables.failures.append(FailureRow("", "weak judge", "model", "gpt-4o", ""))
        tables.corpora[0].model_labelled = 3

    doubts = ("is tiny", "same model", "not calibrated", "judge is weak", "model-labelled", "is small", "no price")

    def said(*arguments, **options):
        text = opening(*arguments, **options).split("## What it cannot show")[1].split("## What went wrong")[0]
        return {doubt for doubt in doubts if doubt in text}

    clear = {"bm25": "i" * 100, "dense": "c" * 100}
    assert said(clear, calibrate) == set()
    assert said(clear, weaken, model="gpt-4o") == {"same model", "judge is weak", "model-labelled"}
    tiny = "HuggingFaceTB/SmolLM2-135M-Instruct"
    assert said({"bm25": "ci"}, model=tiny) == {"is tiny", "not calibrated", "is small", "no price"}
    assert "No winner is named" in opening(clear, model=tiny)
    assert "| error: cut_off | 2 | bm25 |" in opening({"bm25": "ctt"})


def test_published_figures_stand_beside_ours():
    published = report_of({"dense": "ci", "oracle": "cc"}).split("## Published figures")[1]
    assert "another model and another setting" in published
    assert "| PageIndex 334, vector RAG 8 | *mine:* dense 2.80 |" in published
    assert "| 85% | – |" in published  # these are not FinanceBench's questions
    assert "| 85% | *financebench:* oracle 100.0% |" in report_of(
        {"oracle": "cc"},
        lambda tables: setattr(tables.corpora[0], "format", "financebench"),
        corpora=["financebench"],
    )


@pytest.mark.parametrize(("corpora", "kinds"), [(2, 5), (6, 40), (12, 120)])
def test_the_report_fits_an_issue_and_keeps_every_kind_of_failure(corpora, kinds):
    def enlarge(tables):
        """To twelve systems, and to many corpora and failures."""
        for name in (name for name in ROW_TYPES if name not in ("models", "failures")):
            rows, times = getattr(tables, name), {"corpora": 1, "paired": 66, "differences": 45}.get(name, 6)
            copies = [msgspec.structs.replace(row, corpus=f"c{n}") for n in range(corpora) for row in rows]
            rows[:] = copies * times
        tables.failures += [
            FailureRow("c0", f"kind {kind}.", "bm25", "é" * 900, f"{line} {'<' * 900}")
            for kind in range(kinds)
            for line in range(3)
        ]

    report = report_of({"bm25": "cit" * 4, "dense": "iir" * 4}, enlarge, model=tiny_model())
    assert len(report.replace("\n", "\r\n")) <= 65_536
    assert "too small to rank" in report.split("\n\n")[1] and "Shortened to fit an issue" in report
    failures = report.split("\n## Failures\n")[1].split("\n## Provenance\n")[0].lower()
    assert all(f"kind {kind}." in failures for kind in range(kinds)) and "error: cut_off" in failures
    assert "| bm25 | 33.3% |" in report


def test_the_shortest_report_says_what_it_lacks(monkeypatch):
    monkeypatch.setattr(markdown, "IN_AN_ISSUE", markdown.IN_AN_ISSUE[-1:])
    report = report_of({"bm25": "ct"}, corpora=("one", "two"))
    assert "Only 1 of 2 corpora" in report and "config is too long" in report and "## two" not in report
    assert "| error: cut_off | 2 | bm25 |" in report.split("\n## Failures\n")[1]


def test_a_small_report_is_whole_and_names_no_folder():
    report = report_of({"bm25": "ct", "dense": "ic"}, cache="/home/someone/cache")
    assert "Shortened" not in report and "Differences in accuracy" in report and "```yaml" in report
    assert "someone" not in report and "…/file" in report and "![" not in report


@pytest.mark.parametrize("text", ["and/or a/b/c", "5%/year/head", "https://example.org/a/b", "1 / 2 / 3", "../a/b"])
def test_only_absolute_paths_lose_their_folders(text):
    assert without_folders(f"{text} '/srv/a/b.pdf' file:///srv/c") == f"{text} '…/b.pdf' file://…/c"


@pytest.mark.parametrize("live", ["https://", "www.", "@name", "b@example", "#12", "GH-12", ":smile:"])
def test_users_text_is_not_live_in_an_issue(live):
    assert live not in escape(f"a {live}") and escape(f"a {live}").replace("&#8203;", "") == f"a {live}"


@pytest.mark.parametrize("missing", [False, True])
def test_every_table_is_well_formed(missing):
    settings, tables = write_study({"bm25": "c"}).settings, every_table(HOSTILE, missing)
    parts = [render_experiment(name, tables, settings) for name in ("trails", "calibration", "synthesis")]
    for report in [render_report(tables, settings), *parts]:
        blocks = [block.strip().splitlines() for block in report.split("\n\n") if re.search(r"^\|", block, re.M)]
        for lines in blocks:
            assert len({len(re.findall(r"(?<!\\)\|", line)) for line in lines}) == 1, lines
        html = MarkdownIt("commonmark").enable("table").render(report)
        assert html.count("<table>") == len(blocks) and html.count("<h2>Failures</h2>") == 1
        assert "<script>" not in html and 'href="x"' not in html and not re.search(r"None\b(?! were|\.)", html)
