"""The extracted pages of a corpus."""

from collections.abc import Iterable, Iterator
from functools import lru_cache

from trailbench.errors import Failure
from trailbench.layout import CorpusFiles, document_key
from trailbench.records.documents import Document, Listed, Manifest, Page, Passage
from trailbench.storage import read_json

DOCUMENTS_IN_MEMORY = 256


def build_manifest(files: CorpusFiles, documents: Iterable[str], ignored: list[str]) -> Manifest:
    listing = []
    for name in documents:
        document = _read(files, name)
        empty = [number for number, text in enumerate(document.pages, 1) if not text]
        listing.append(Listed(name, document.sha256, len(document.pages), empty, document.error, document.seconds))
    return Manifest(listing, ignored)


def _read(files: CorpusFiles, document: str) -> Document:
    return read_json(files.pages(document_key(document)), Document)


class Library:
    def __init__(self, files: CorpusFiles) -> None:
        self.files = files
        self.listed = {listed.id: listed for listed in read_json(files.manifest, Manifest).documents}
        self.pages = lru_cache(DOCUMENTS_IN_MEMORY)(self._pages)

    def in_scope(self, document: str | None) -> list[str]:
        """The readable documents that a query may look in."""
        return [name for name in ([document] if document else self.listed) if not self.listed[name].error]

    def require(self, document: str | None) -> None:
        """Fails the question if there is nothing in its scope to read."""
        if not self.in_scope(document):
            cause = f"{document}: {self.listed[document].error}" if document else "no document could be read"
            raise Failure("unreadable_document", cause)

    def passage(self, page: Page) -> Passage:
        return Passage(page.document, page.page, self.pages(page.document)[page.page - 1])

    def passages(self, document: str | None) -> Iterator[Passage]:
        """Every page in scope, whole."""
        for name in self.in_scope(document):
            for number, text in enumerate(self.pages(name), 1):
                yield Passage(name, number, text)

    def _pages(self, document: str) -> list[str]:
        return _read(self.files, document).pages
