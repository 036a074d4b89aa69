"""The files that were not read, or not read in full, or that may mislead. The report and the engine say the same."""

from collections.abc import Iterator
from typing import NamedTuple

from trailbench.documents.folder import why_not_read
from trailbench.documents.library import Library
from trailbench.records.documents import Listed, Manifest
from trailbench.text.detection import language_warning, spread

UNREADABLE = "unreadable document"


class ReadingProblem(NamedTuple):
    """Something that is amiss with a file, a document or an index."""

    kind: str
    subject: str
    detail: str


def reading_problems(manifest: Manifest, ocr: bool) -> Iterator[ReadingProblem]:
    """Yield a problem for each file that was not read in full, or that repeats another."""
    originals: dict[str, str] = {}
    for listed in manifest.documents:
        if listed.error:
            yield ReadingProblem(UNREADABLE, listed.id, listed.error)
            continue
        for kind, detail in (*_scans(listed, ocr), *listed.caveats.items()):
            yield ReadingProblem(kind, listed.id, detail)
        original = originals.setdefault(listed.sha256, listed.id)
        if listed.sha256 and original != listed.id:
            detail = f"It is the same as {original}. Both are kept, and only the one that a question cites is gold."
            yield ReadingProblem("duplicate document", listed.id, detail)
    for name in manifest.ignored:
        yield ReadingProblem("file not read", name, why_not_read(name))
    for name in manifest.unmatched:
        yield ReadingProblem("metadata of no document", name, "No one document has this name, so the row is not used.")


def language_problems(library: Library) -> Iterator[ReadingProblem]:
    """Name a corpus that is plainly not in its set language."""
    if library.manifest.sources:  # release 0.1 listed none
        warning = language_warning(map(library.pages, spread(library.in_scope(None))), library.language)
        if warning:
            yield ReadingProblem("wrong language", library.files.corpus, warning)


def _scans(listed: Listed, ocr: bool) -> Iterator[tuple[str, str]]:
    """Yield the kind and the detail of each caveat about a document's scanned or empty pages."""

    def counted(pages: list[int], what: str) -> str:
        return f"{len(pages)} of {listed.pages} pages {what}: {', '.join(map(str, pages))}"

    recognised = sorted(set(listed.ocr_pages) - set(listed.empty_pages))
    if recognised:
        yield "pages read by OCR", counted(recognised, "have no text layer, and OCR may have misread them")
    if listed.empty_pages and ocr:
        yield "empty pages", counted(listed.empty_pages, "are blank, or have no text that OCR could find")
    elif listed.empty_pages:
        yield "empty pages", counted(listed.empty_pages, "have no text (a scan is not read with `ocr: false`)")
