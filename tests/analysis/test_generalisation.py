"""A second corpus: unseen, in another language, or as structured text."""

import pytest

from support.corpora import grow, use
from trailbench.analysis.study import Study
from trailbench.analysis.tables import build_tables
from trailbench.config.loading import load_settings
from trailbench.layout import CorpusFiles
from trailbench.models.billing.meter import Meter
from trailbench.records.answers import Answer
from trailbench.records.documents import Listed, Manifest
from trailbench.records.gold import Judgment, Question
from trailbench.report.markdown import render_report
from trailbench.storage import write_json, write_lines
from trailbench.systems.tools.calculator import calculator
from trailbench.text.terms import terms

FOLDER = {"format": "folder", "documents": "docs", "questions": "q.jsonl"}
SYSTEMS = ["grep", "iterative"]


def tables_of(marks, corpora, answers=None, **config):
    """`marks` has a string for each corpus and system, with R for each question that it got right."""
    config = {"preset": "cpu", "systems": SYSTEMS, "evaluate": list(corpora), "corpora": corpora} | config
    settings = load_settings(config | {"agent": {"search": "bm25"} | config.get("agent", {})})
    for seconds, (name, by_system) in enumerate(zip(settings.evaluate, marks, strict=True), 1):
        files = CorpusFiles(name)
        write_json(files.manifest, Manifest([Listed("d", f"hash {seconds}", 1, [], None, seconds)], []))
        write_json(files.index("bm25"), {"content": "", "items": 1})
        write_lines(files.questions, [Question(str(n), "How much?", "100.0") for n in range(len(by_system[0]))])
        for system, marked in zip(SYSTEMS, by_system, strict=True):
            verdicts = ["correct" if mark == "R" else "incorrect" for mark in marked]
            write_lines(
                files.answers(system),
                [Answer(str(n), "ok", text) for n, text in enumerate(answers or "1" * len(marked))],
            )
            write_lines(files.judgments(system), [Judgment(str(n), each, "j", "") for n, each in enumerate(verdicts)])
    tables = build_tables(Study(settings, ["answer", "judge"]))
    return tables, render_report(tables, settings)


def test_the_drop_the_ranking_and_a_corpus_that_is_unseen_no_longer():
    marks, corpora = [("RRRR", "RR--"), ("R---", "RR--")], {"old": FOLDER, "new": FOLDER | {"role": "unseen"}}
    tables, report = tables_of(marks, corpora)
    assert [(row.system, row.drop) for row in tables.generalisation] == [("grep", 0.75), ("iterative", 0)]
    assert "no ranking to hold" in report and "no longer" not in report
    for unseen, holds in (
        (("-" * 8, "R" * 8), False),
        (("R" * 8, "-" * 8), True),
        (("-" * 8, "R" * 3 + "-" * 5), None),
    ):
        assert tables_of([("R" * 8, "-" * 8), unseen], corpora)[0].ranking[0].holds is holds
    assert "no longer" not in tables_of(marks, corpora, budget_usd=3)[1]
    _, report = tables_of(marks, {"old": FOLDER, "renamed": corpora["new"]}, agent={"steps": 9})
    assert "unseen no longer" in report and "agent.steps." in report


def test_both_kinds_of_text_are_compared_with_their_ingest():
    tables, report = tables_of([("R---", "RR--"), ("RRRR", "RR--")], {"mine": FOLDER | {"text": "both"}})
    row = tables.texts[0]
    assert (row.plain_correct, row.structured_correct, row.p) == (1, 4, 0.25)
    assert (row.plain_ingest_seconds, row.structured_ingest_seconds) == (1, 2) and "| grep | 4 | 1 → 4 |" in report


def test_officeqa_is_scored_at_four_tolerances():
    corpus = {"format": "officeqa", "source": "copy"}
    tables, report = tables_of([("----", "----")], {"office": corpus}, answers=("100", "100.05", "100.9", "104"))
    assert [row.correct for row in tables.tolerances[:4]] == [1, 2, 3, 4]
    assert "| grep | 25.0% | 50.0% | 75.0% | 100.0% |\n" in report


def test_portuguese_is_stemmed_and_loses_its_stop_words():
    asked, written = terms(["Quais são as informações dos navios?", "A informac\u0327a\u0303o do navio"], "portuguese")
    assert asked[-2:] == written and "dos" not in asked


def test_a_portuguese_forest_finds_other_forms_of_a_word():
    notes = {"a.md": "# Embarcações\nAs exportações cresceram.", "b.md": "# Armazém\nDe onde para os que."}
    components, _ = grow(notes, language="portuguese")
    assert "Armazém" not in use(components, "locate", "de que para os a exportação").text
    assert "Embarcações" in use(components, "locate", "a exportação").text


@pytest.mark.parametrize(
    ("language", "text", "result"),
    [("portuguese", "R$ 1.234,5 + 1,250", "1235.75"), ("portuguese", "1.5 * 2", "3"), ("english", "1,250 + 1", "1251")],
)
def test_the_calculator_reads_the_languages_numbers(language, text, result):
    assert calculator(language).run(text, None, Meter()).note == result


def test_another_language_brings_multilingual_models_unless_the_user_names_them():
    settings = load_settings({"preset": "cpu", "language": "pt-BR"})
    assert settings.corpora["builtin"].language == "portuguese" and "multilingual" in settings.models.embedding.name
    own = {"embedding": {"backend": "transformers", "name": "mine"}}
    settings = load_settings({"preset": "cpu", "language": "pt", "models": own})
    assert (settings.models.embedding.name, settings.chunks.tokens) == ("mine", 256)
    assert "mmarco" in settings.models.reranker.name
