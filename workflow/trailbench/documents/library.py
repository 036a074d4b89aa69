"""Lists and serves the extracted pages of a corpus."""

from collections.abc import Iterator, Mapping, Sequence
from copy import copy
from functools import lru_cache

from msgspec.structs import replace

from trailbench.errors import Failure
from trailbench.layout import CorpusFiles, document_key
from trailbench.records.documents import Document, Listed, Manifest, Page, Passage, Source
from trailbench.storage import digest, read_json, read_lines
from trailbench.text.languages import Language

SOURCES_IN_MEMORY = 256


def build_manifest(
    files: CorpusFiles, sources: Sequence[Source], ignored: list[str], language: Language = "english"
) -> Manifest:
    """List the documents that were extracted from the sources, with one hash of all their content."""
    listing = []
    hashes = []
    for source in sources:
        for document in _read(files, source.id).values():
            listing.append(_listed(document, source))
            hashes.append(digest(replace(document, seconds=0.0)))
    return Manifest(listing, ignored, language, list(sources), digest([language, hashes]))


def _listed(document: Document, source: Source) -> Listed:
    """Return a document's entry in the manifest."""
    empty_pages = [number for number, text in enumerate(document.pages, 1) if not text]
    has_table = bool(document.table or document.tables)
    return Listed(
        document.id,
        document.sha256,
        len(document.pages),
        empty_pages,
        document.error,
        document.seconds,
        source.id,
        has_table,
        document.ocr_pages,
        document.caveats,
        document.fault,
        document.parts,
    )


def _read(files: CorpusFiles, source: str) -> dict[str, Document]:
    """Return the extracted documents of a source, by id."""
    return {document.id: document for document in read_lines(files.pages(document_key(source)), Document)}


class Library:
    """Gives access to a corpus's extracted documents, and keeps those last used in memory."""

    def __init__(self, files: CorpusFiles) -> None:
        self.files = files
        self.manifest = read_json(files.manifest, Manifest)
        self.language = self.manifest.language
        self._has_text = self.manifest.has_text
        self.listed = {listed.id: listed for listed in self.manifest.documents}
        self._readable = [name for name, listed in self.listed.items() if not listed.error]
        self._source = lru_cache(SOURCES_IN_MEMORY)(lambda source: _read(files, source))

    def at(self, variant_folders: Mapping[str, str]) -> "Library":
        """Return a library of the same pages, with a variant's indexes."""
        library = copy(self)
        library.files = CorpusFiles(self.files.corpus, self.files.folder, variant_folders)
        return library

    def document(self, name: str) -> Document:
        """Return the document that has this id."""
        return self._source(self.listed[name].source)[name]

    def pages(self, document: str) -> list[str]:
        """Return the text of each page of a document."""
        return self.document(document).pages

    def in_scope(self, document: str | None) -> list[str]:
        """Return the readable documents that a query may look in. None means the whole corpus."""
        if document is None:
            return self._readable
        return [] if self.listed[document].error else [document]

    def require(self, document: str | None) -> None:
        """Fail the question if there is nothing in its scope to read."""
        if document is not None and self.listed[document].error:
            listed = self.listed[document]
            raise Failure(listed.fault or "unreadable_document", f"{document}: {listed.error}")
        if not self._has_text:
            raise Failure("unreadable_document", "no document could be read")

    def passage(self, page: Page) -> Passage:
        """Return a whole page as a passage."""
        return Passage(page.document, page.page, self.pages(page.document)[page.page - 1])

    def passages(self, document: str | None) -> Iterator[Passage]:
        """Yield every page in scope as a passage."""
        for name in self.in_scope(document):
            for number, text in enumerate(self.pages(name), 1):
                yield Passage(name, number, text)
