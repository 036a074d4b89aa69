"""The question sets that searches are measured on: those of the data folder, and harder forms made from them."""

import contextlib
import json
import random
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from harness import open_components, snakemake
from trailbench.config.corpora import FinanceBenchCorpus
from trailbench.datasets.question_sets import load_questions
from trailbench.documents.library import Library
from trailbench.records.documents import Page
from trailbench.records.gold import Question
from trailbench.storage import read_lines
from trailbench.systems.base.system import Components

PLAIN = ["mixed-pdfs", "musique", "2wiki", "linked-notes", "portuguese", "conversations", "charts"]
# No choice was made, and no weight fitted, with these in view.
HELD_OUT = ["conversations", "charts"]
FITTED_ON = ["opaque", "mixed-pdfs", "musique", "2wiki", "linked-notes", "portuguese"]
# These collections number their passages as musique does, so in the pooled corpus their ids get a prefix.
PREFIXES = {"portuguese": "a", "conversations": "c"}
# What to ask of five filings at once, by the title of the page that answers.
STATEMENTS = {
    "balance sheets?": "What total assets does the balance sheet show for {}?",
    "statements? of cash flows": "How much cash did operating activities provide, by the cash flow statement, for {}?",
    "statements? of (operations|income|earnings)": "What net income does the income statement show for {}?",
}


def all_in_8(gold: set[Page], found: list[Page]) -> float:
    return gold <= set(found[:8])


def any_in_8(gold: set[Page], found: list[Page]) -> float:
    return not gold.isdisjoint(found[:8])


def share_in_8(gold: set[Page], found: list[Page]) -> float:
    return len(gold & set(found[:8])) / len(gold)


@dataclass(frozen=True)
class Task:
    name: str
    questions: list[Question]
    measure: Callable[[set[Page], list[Page]], float]
    within: bool = False
    """Each question is asked of its own document, and not of the corpus."""

    def scope(self, question: Question) -> str | None:
        return question.document if self.within else None

    def score(self, question: Question, found: list[Page]) -> float:
        return self.measure(set(question.evidence or []), question.as_gold(found))


def opened(data: Path, work: Path, names: list[str]) -> Iterator[tuple[str, Components, list[Task]]]:
    """Build each named corpus in a folder of its own, and yield it with its tasks while working in that folder."""
    work.mkdir(parents=True, exist_ok=True)
    configs = corpora(data, work)
    for name in names:
        (work / name).mkdir(exist_ok=True)
        config = {"evaluate": [name], "corpora": {name: configs[name]}, "cache": str(work / "cache")}
        rules = ["embed_chunks", "index_bm25", "grow_forest", "prepare_questions"]
        snakemake(work / name, config | {"systems": ["combined_scout"]}, "--until", *rules)
        with contextlib.chdir(work / name):
            components = open_components(name, "combined_scout")
            yield name, components, _tasks(name, components.library)


def _tasks(corpus: str, library: Library) -> list[Task]:
    questions = read_lines(library.files.questions, Question)
    if corpus == "pooled":
        return [Task("pooled, every fifth question", questions[::5], all_in_8)]
    measure = any_in_8 if corpus in ("filings", "opaque") else all_in_8
    tasks = [Task(corpus, questions, measure)]
    if corpus in ("filings", "opaque", "mixed-pdfs", "charts"):
        tasks.append(Task(f"{corpus}, within the document", questions, measure, within=True))
    if corpus in ("opaque", "mixed-pdfs"):
        tasks.append(Task(f"{corpus}, quoted", quoting_questions(library), all_in_8))
    if corpus == "opaque":
        tasks.append(Task("opaque, five companies", comparing_questions(questions, library), share_in_8))
    if corpus in ("mixed-pdfs", "portuguese"):
        tasks.append(Task(f"{corpus}, five questions in one", joined_questions(questions), share_in_8))
    return tasks


def corpora(data: Path, work: Path) -> dict[str, dict[str, Any]]:
    """Lay out every corpus in the work folder, and return the config of each."""
    filings = {"format": "financebench", "source": str(data / "financebench")}
    questions = {name: _questions_of(data / name) for name in PLAIN}
    files = {name: _files_of(data / name / "documents") for name in PLAIN}
    files["opaque"], questions["opaque"] = _opaque_filings(data, FinanceBenchCorpus(**filings), work)

    pooled_files, pooled_questions = {}, []
    for name, of_set in files.items():
        prefix = PREFIXES.get(name, "")
        for relative, file in of_set.items():
            if relative == "corpus.jsonl":
                pooled_files[f"{name}.jsonl"] = _with_prefixed_ids(file, prefix, work / f"{name}-pooled.jsonl")
            else:
                pooled_files[relative] = file
        for question in questions[name]:
            evidence = [page | {"document": prefix + page["document"]} for page in question["evidence"]]
            pooled_questions.append(
                {"id": f"{name}:{question['id']}", "question": question["question"], "evidence": evidence}
            )
    files["pooled"], questions["pooled"] = pooled_files, pooled_questions

    configs = {name: _lay_out(work / "sets" / name, files[name], questions[name]) for name in files}
    configs["portuguese"]["language"] = "portuguese"
    return {**configs, "filings": filings}


def joined_questions(questions: list[Question]) -> list[Question]:
    """Join questions on different documents, five at a time."""
    distinct = list({each.evidence[0].document: each for each in questions if each.evidence}.values())
    joined = []
    for start in range(0, len(distinct) - 4, 5):
        five = distinct[start : start + 5]
        evidence = [page for each in five for page in each.evidence or []]
        joined.append(replace(five[0], question=" ".join(each.question for each in five), evidence=evidence))
    return joined


def comparing_questions(questions: list[Question], library: Library, count: int = 8) -> list[Question]:
    """Ask for one figure of five companies. The gold pages are statements that other questions have as evidence."""
    draw = random.Random(0)
    comparing = []
    for title, wording in STATEMENTS.items():
        statements: dict[str, tuple[str, Page]] = {}
        for question in questions:
            for page in question.evidence or []:
                if re.search(f"consolidated {title}", library.passage(page).text[:300], re.IGNORECASE):
                    company, year = question.columns["company"], question.columns["year"]
                    statements.setdefault(company, (f"{company} in {year}", page))
        for number in range(count):
            five = draw.sample(sorted(statements.values()), 5)
            text = wording.format(", ".join(name for name, _ in five))
            comparing.append(Question(f"{title} {number}", text, evidence=[page for _, page in five]))
    return comparing


def quoting_questions(library: Library, count: int = 50) -> list[Question]:
    """Take half the words of a sentence that one page alone has. Such a question names no document, and suits BM25."""
    draw = random.Random(0)
    texts = {Page(each.document, each.page): " ".join(each.text.split()) for each in library.passages(None)}
    quoting: list[Question] = []
    while len(quoting) < count:
        page = draw.choice(list(texts))
        words = draw.choice(re.split(r"(?<=[.?!]) ", texts[page])).split()
        is_prose = 18 < len(words) < 50 and sum(map(str.isalpha, words)) > 0.8 * len(words)
        if is_prose and sum(" ".join(words[2:10]) in text for text in texts.values()) == 1:
            half = " ".join(word for word in words if draw.random() < 0.5)
            quoting.append(Question(f"quoted {len(quoting)}", half, evidence=[page]))
    return quoting


def _files_of(folder: Path) -> dict[str, Path]:
    return {file.relative_to(folder).as_posix(): file for file in sorted(folder.rglob("*")) if file.is_file()}


def _lines(path: Path) -> list[dict[str, Any]]:
    with path.open(encoding="utf-8") as file:
        return [json.loads(line) for line in file]


def _write_lines(path: Path, rows: list[dict[str, Any]]) -> None:
    """Write the rows, unless the file has them already, so that a second run builds nothing again."""
    text = "".join(json.dumps(row) + "\n" for row in rows)
    if not path.exists() or path.read_text() != text:
        path.write_text(text)


def _questions_of(folder: Path) -> list[dict[str, Any]]:
    """Return the questions that have gold pages. A turn of a conversation is asked without its history."""
    rows = [row for path in sorted(folder.glob("questions*.jsonl")) for row in _lines(path)]
    kept = ("id", "question", "document", "evidence")
    return [{key: row[key] for key in kept if key in row} for row in rows if row.get("evidence")]


def _opaque_filings(data: Path, corpus: FinanceBenchCorpus, work: Path) -> tuple[dict[str, Path], list[dict[str, Any]]]:
    """Return the filings under names like `scan-0014.pdf`, in a random order, and their questions."""
    pdfs = sorted((data / "financebench/pdfs").glob("*.pdf"))
    random.Random(0).shuffle(pdfs)
    names = {pdf.stem: f"scan-{number:04}" for number, pdf in enumerate(pdfs, 1)}
    described = {row["doc_name"]: row for row in _lines(next((data / "financebench/data").glob("*information.jsonl")))}
    questions = [
        {
            "id": each.id,
            "question": each.question,
            "document": names[each.document or ""],
            "evidence": [{"document": names[page.document], "page": page.page} for page in each.evidence or []],
            "company": described[each.document]["company"],
            "year": str(described[each.document]["doc_period"]),
        }
        for each in load_questions("filings", corpus, work / "cache")
    ]
    return {f"{names[pdf.stem]}.pdf": pdf for pdf in pdfs}, questions


def _with_prefixed_ids(collection: Path, prefix: str, copy: Path) -> Path:
    _write_lines(copy, [row | {"_id": prefix + row["_id"]} for row in _lines(collection)])
    return copy


def _lay_out(folder: Path, files: dict[str, Path], questions: list[dict[str, Any]]) -> dict[str, Any]:
    """Link the files into a folder, write the questions beside it, and return the corpus's config."""
    for relative, file in files.items():
        link = folder / "documents" / relative
        link.parent.mkdir(parents=True, exist_ok=True)
        if not link.exists():
            link.symlink_to(file)
    _write_lines(folder / "questions.jsonl", questions)
    paths = {"documents": str(folder / "documents"), "questions": str(folder / "questions.jsonl")}
    return {"format": "folder", "scope": "corpus", **paths}
