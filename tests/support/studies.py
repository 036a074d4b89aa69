"""A finished run, written as records with no workflow, and a browser to read its report in."""

import shutil
from contextlib import contextmanager
from typing import get_args, get_type_hints

import pytest

from trailbench.analysis.rows import ROW_TYPES, Tables
from trailbench.analysis.study import Study
from trailbench.config.loading import load_settings
from trailbench.experiments.registry import EVERY_TABLE
from trailbench.layout import CorpusFiles
from trailbench.records.answers import Answer, Retrieval, Step
from trailbench.records.documents import Listed, Manifest, Page
from trailbench.records.gold import Judgment, Question
from trailbench.records.indexes import IndexBuild
from trailbench.records.usage import Usage
from trailbench.storage import write_json, write_lines

GOLD, OTHER = Page("d", 2), Page("d", 7)


def write_study(verdicts, corpora=("mine",), text="What is it?", gold="x", model="gpt-4.1", documents=None, **config):
    """`verdicts` gives each system a letter a question: correct, incorrect, refused, cut off (t), or does not fit (f).

    A `w` is incorrect though the gold page was read.
    With a number of `documents`, the questions are dealt out among them.
    """
    role = {"backend": "endpoint", "name": model, "base_url": "https://example.invalid"}
    models = {
        "answer": role,
        "judge": role | {"name": "gpt-4o"},
        "embedding": role | {"name": "text-embedding-3-small"},
    }
    folders = {
        name: {"format": "folder", "documents": "/home/someone/docs", "questions": "q.jsonl"} for name in corpora
    }
    own = {"preset": "api", "systems": list(verdicts), "evaluate": list(corpora), "corpora": folders, "models": models}
    settings = load_settings(own | config)
    for files in map(CorpusFiles, corpora):
        write_json(files.manifest, Manifest([Listed("d", "", 9, [], None, 1.0)], []))
        ids = [f"q{number}" for number in range(len(next(iter(verdicts.values()))))]
        pages = [Page(f"d{number % documents}", 2) if documents else GOLD for number in range(len(ids))]
        write_lines(
            files.questions,
            [
                Question(name, f"{text} {name}", gold, page.document, [page])
                for name, page in zip(ids, pages, strict=True)
            ],
        )
        for index in ("bm25", "vectors"):
            write_json(files.index(index), IndexBuild("", 9))
        for place, (system, letters) in enumerate(verdicts.items(), 1):
            pairs = [_outcome(*each, f"{text} says {system}", place) for each in zip(ids, letters, pages, strict=True)]
            write_lines(files.answers(system), [answer for answer, _ in pairs])
            write_lines(files.judgments(system), [judgment for _, judgment in pairs])
            write_lines(files.retrieval(system), [Retrieval(answer.id, answer.read, []) for answer, _ in pairs])
    return Study(settings, list(models))


def _outcome(name, letter, gold, text, place):
    read = [OTHER, gold] if letter in "cw" else [OTHER]
    trace = [Step("read", text, text, text, [page]) for page in read]
    usage = Usage(1, 1000 * place, 0, 100, seconds=place, busy_seconds=place)
    if letter == "t":
        error = f"{text} in /home/someone/cache/file"
        return Answer(name, "cut_off", error=error, usage=usage), Judgment(name, "unjudged", "harness", "no answer")
    if letter == "f":
        return Answer(name, "does_not_fit"), Judgment(name, "unjudged", "harness", "no answer")
    verdict = {"c": "correct", "w": "incorrect", "i": "incorrect", "r": "refused"}[letter]
    answer = Answer(name, "ok", text, read=read, trace=trace, usage=usage)
    return answer, Judgment(name, verdict, "gpt-4o", f"Because {text}")


@contextmanager
def chromium():
    from playwright.sync_api import Error, sync_playwright

    path = shutil.which("chromium") or shutil.which("chromium-browser")
    with sync_playwright() as playwright:
        try:
            browser = playwright.chromium.launch(executable_path=path)
        except Error as error:
            if path:
                raise
            pytest.skip(f"there is no chromium on PATH, and Playwright's own does not start: {error.message[:100]}")
        yield browser


def every_table(text, missing=False):
    """One row in each table, with every figure that may be missing present, or absent."""
    known = {
        "corpus": "mine",
        "arm": "global",
        "split": "repeated",
        "grader": "rules",
        "outcome": "met",
        "hops": 2,
        "control": False,
    }

    def value(name, kind):
        kinds = get_args(kind) or (kind,)
        if missing and type(None) in kinds:
            return None
        return known[name] if name in known else {str: text, int: 1, float: 0.5, bool: True}[kinds[0]]

    kinds = (ROW_TYPES[name] for name in EVERY_TABLE if name != "outages")
    tables = Tables(row(**{k: value(k, v) for k, v in get_type_hints(row).items()}) for row in kinds)
    tables.extend(tables.tolerances * 3)
    return tables
