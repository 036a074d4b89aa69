"""The files that were not read, or not read in full, or that may mislead."""

from collections.abc import Iterator

from trailbench.analysis.rows import FailureRow
from trailbench.analysis.study import CorpusRun
from trailbench.documents.folder import why_not_read
from trailbench.documents.library import Library
from trailbench.layout import CorpusFiles
from trailbench.records.documents import Listed
from trailbench.text.detection import language_warning, spread


def document_failures(run: CorpusRun) -> Iterator[FailureRow]:
    """Yield a failure for each file that was not read in full, and for each question that this affects."""
    originals: dict[str, str] = {}
    for listed in run.manifest.documents:
        if listed.error:
            yield FailureRow(run.name, "unreadable document", "", listed.id, listed.error)
            for question in run.questions.values():
                cited = {page.document for page in question.evidence or []}
                if listed.id == question.document or listed.id in cited:
                    yield FailureRow(run.name, "question on an unreadable document", "", question.id, listed.id)
            continue
        for kind, detail in (*_scans(listed), *listed.caveats.items()):
            yield FailureRow(run.name, kind, "", listed.id, detail)
        original = originals.setdefault(listed.sha256, listed.id)
        if listed.sha256 and original != listed.id:
            detail = f"It is the same as {original}. Both are kept, and only the one that a question cites is gold."
            yield FailureRow(run.name, "duplicate document", "", listed.id, detail)
    for name in run.manifest.ignored:
        yield FailureRow(run.name, "file not read", "", name, why_not_read(name))


def language_failures(run: CorpusRun) -> Iterator[FailureRow]:
    """Name a corpus that is plainly not in its set language."""
    if run.manifest.sources:  # release 0.1 listed none
        library = Library(CorpusFiles(run.name))
        sample = map(library.pages, spread(library.in_scope(None)))
        warning = language_warning(sample, run.corpus.language)
        if warning:
            yield FailureRow(run.name, "wrong language", "", run.name, warning)


def _scans(listed: Listed) -> Iterator[tuple[str, str]]:
    """Yield the kind and the detail of each caveat about a document's scanned or empty pages."""

    def counted(pages: list[int], what: str) -> str:
        return f"{len(pages)} of {listed.pages} pages {what}: {', '.join(map(str, pages))}"

    recognised = sorted(set(listed.ocr_pages) - set(listed.empty_pages))
    if recognised:
        yield "pages read by OCR", counted(recognised, "have no text layer, and OCR may have misread them")
    if listed.empty_pages and listed.ocr_pages:
        yield "empty pages", counted(listed.empty_pages, "are blank, or have no text that OCR could find")
    elif listed.empty_pages:
        advice = "for OCR of a PDF, run `pip install -e '.[ocr]'` in the checkout, and leave `ocr` on"
        yield "empty pages", counted(listed.empty_pages, f"are blank or scanned ({advice})")
