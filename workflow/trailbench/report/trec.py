"""Export rankings and gold pages as TREC files, for trec_eval and ir_measures."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path
from urllib.parse import quote

from trailbench.config.settings import Settings
from trailbench.errors import TrailbenchError
from trailbench.layout import CorpusFiles
from trailbench.ownership import refuse_to_overwrite
from trailbench.records.answers import Retrieval
from trailbench.records.documents import Page
from trailbench.records.gold import Question
from trailbench.storage import read_lines, write_bytes

# Matches a line of our qrels, such as "q1 0 report#12 1", or of our runs, such as "q1 Q0 report#12 2 0.500000 bm25".
_LINE = re.compile(rb"\S+ 0 \S+#\d+ 1|\S+ Q0 \S+ \d+ [01]\.\d{6} \S+")


def export_trec(settings: Settings, folder: Path) -> list[Path]:
    """Write `CORPUS.qrels`, and `CORPUS.SYSTEM.run` for each retriever, into a folder. Return their paths."""
    files = {}
    for corpus in settings.evaluate:
        for name, lines in _trec_files(CorpusFiles(corpus), settings):
            files[folder / name] = lines
    if not files:
        raise TrailbenchError("There is no ranking to export. Run `trailbench run retrieval` first.")
    contents = {path: "".join(f"{line}\n" for line in lines).encode() for path, lines in files.items()}
    refuse_to_overwrite([path for path in files if not _is_export(path, contents[path])], "Name another folder.")
    for path, content in contents.items():
        write_bytes(path, content)
    return list(files)


def _is_export(path: Path, content: bytes) -> bool:
    """Say whether a file is this very export, or has only lines like ours. A publisher's qrels name no pages."""
    if not path.is_file():
        return False
    there = path.read_bytes()
    return there == content or all(_LINE.fullmatch(line) for line in there.splitlines())


def _trec_files(files: CorpusFiles, settings: Settings) -> Iterator[tuple[str, list[str]]]:
    """Yield the name and the lines of each file for one corpus. A corpus with no ranking has no files."""
    systems = [system for system in settings.systems if files.retrieval(system).exists()]
    if not systems:
        return
    questions = {question.id: question for question in read_lines(files.questions, Question)}
    name = _beir_id if settings.corpora[files.corpus].format == "beir" else _page_id
    yield f"{files.corpus}.qrels", _qrels_lines(questions, name)
    for system in systems:
        yield f"{files.corpus}.{system}.run", _run_lines(files.retrieval(system), system, questions, name)


def _qrels_lines(questions: dict[str, Question], name: Callable[[Page], str]) -> list[str]:
    """Return a line for each gold page of each question."""
    lines = []
    for question in questions.values():
        for page in [*(question.evidence or []), *(Page(document, 1) for document in question.absent)]:
            lines.append(f"{_escaped(question.id, name)} 0 {name(page)} 1")
    return lines


def _run_lines(path: Path, system: str, questions: dict[str, Question], name: Callable[[Page], str]) -> list[str]:
    """Return a line for each page that a system ranked for each question, with the reciprocal rank as its score."""
    retrievals = read_lines(path, Retrieval)
    if any(retrieval.read and not retrieval.ranked for retrieval in retrievals):
        raise TrailbenchError(f"{path} is from an earlier release. Run `trailbench run retrieval`.")
    lines = []
    for retrieval in retrievals:
        pages = questions[retrieval.id].as_gold(retrieval.ranked)
        for rank, page in enumerate(pages, 1):
            lines.append(f"{_escaped(retrieval.id, name)} Q0 {name(page)} {rank} {1 / rank:.6f} {system}")
    return lines


def _page_id(page: Page) -> str:
    """Return a page's id, percent-encoded because TREC's fields can hold no space."""
    return f"{quote(page.document)}#{page.page}"


def _beir_id(page: Page) -> str:
    """Return a document's id as the publisher's qrels have it."""
    return "%20".join(page.document.split())


def _escaped(question: str, name: Callable[[Page], str]) -> str:
    """Return a question's id, escaped as the documents' are."""
    return name(Page(question, 1)).removesuffix("#1")
