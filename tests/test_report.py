import pytest
from markdown_it import MarkdownIt

from trailbench.analysis import forests
from trailbench.analysis.study import Study
from trailbench.analysis.tables import build_tables
from trailbench.config.loading import load_settings
from trailbench.layout import CorpusFiles
from trailbench.records.answers import Answer, Retrieval
from trailbench.records.documents import Listed, Manifest, Page
from trailbench.records.gold import Judgment, Question
from trailbench.records.indexes import IndexBuild
from trailbench.records.usage import Usage
from trailbench.report.markdown import render_report
from trailbench.report.spreadsheets import cell
from trailbench.storage import write_json, write_lines

HOSTILE = "a | b\n## Failures <script>x</script> [link](x) *y* _z_ `c` $1 and $2 \\ &amp;"
VERDICTS = {
    "bm25": ["correct", "refused", "unjudged", "unjudged", "unjudged"],
    "dense": ["correct", "correct", "incorrect", "incorrect", "unjudged"],
}


@pytest.fixture
def study():
    """Five questions. The last has no gold answer, and bm25 timed out on the fourth."""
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
            answers[3].status, answers[3].error = "timeout", HOSTILE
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
        "error: timeout",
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
    assert "synthetic" in report and "too small to rank architectures" in report.split("\n\n")[1]


def test_users_text_is_no_formula():
    assert [cell(value) for value in ("=1+1", " @x", "-a", "a=b", -1, -0.5)] == [
        "'=1+1",
        "' @x",
        "'-a",
        "a=b",
        -1,
        "-0.5",
    ]
