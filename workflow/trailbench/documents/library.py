"""The extracted pages of a corpus."""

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
    listing, hashes = [], []
    for source in sources:
        for each in _read(files, source.id).values():
            empty = [number for number, text in enumerate(each.pages, 1) if not text]
            facts = (each.id, each.sha256, len(each.pages), empty, each.error, each.seconds, source.id)
            has_table = bool(each.table or each.tables)
            listing.append(Listed(*facts, has_table, each.ocr_pages, each.caveats, each.fault, each.parts))
            hashes.append(digest(replace(each, seconds=0.0)))
    return Manifest(listing, ignored, language, list(sources), digest([language, hashes]))


def _read(files: CorpusFiles, source: str) -> dict[str, Document]:
    return {document.id: document for document in read_lines(files.pages(document_key(source)), Document)}


class Library:
    def __init__(self, files: CorpusFiles) -> None:
        self.files = files
        self.manifest = manifest = read_json(files.manifest, Manifest)
        self.language, self._has_text = manifest.language, manifest.has_text
        self.listed = {listed.id: listed for listed in manifest.documents}
        self._readable = [name for name, listed in self.listed.items() if not listed.error]
        self._source = lru_cache(SOURCES_IN_MEMORY)(lambda source: _read(files, source))

    def at(self, variant_folders: Mapping[str, str]) -> "Library":
        """The same pages, with a variant's indexes."""
        library = copy(self)
        library.files = CorpusFiles(self.files.corpus, self.files.folder, variant_folders)
        return library

    def document(self, name: str) -> Document:
        return self._source(self.listed[name].source)[name]

    def pages(self, document: str) -> list[str]:
        return self.document(document).pages

    def in_scope(self, document: str | None) -> list[str]:
        """The readable documents that a query may look in."""
        if document is None:
            return self._readable
        return [] if self.listed[document].error else [document]

    def require(self, document: str | None) -> None:
        """Fails the question if there is nothing in its scope to read."""
        if document is not None and (listed := self.listed[document]).error:
            raise Failure(listed.fault or "unreadable_document", f"{document}: {listed.error}")
        if not self._has_text:
            raise Failure("unreadable_document", "no document could be read")

    def passage(self, page: Page) -> Passage:
        return Passage(page.document, page.page, self.pages(page.document)[page.page - 1])

    def passages(self, document: str | None) -> Iterator[Passage]:
        """Every page in scope, whole."""
        for name in self.in_scope(document):
            for number, text in enumerate(self.pages(name), 1):
                yield Passage(name, number, text)
