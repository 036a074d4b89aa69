"""Lists and serves the extracted pages of a corpus."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from copy import copy
from functools import cache, lru_cache
from pathlib import Path

from msgspec.structs import replace

from trailbench.documents.metadata import MetadataIndex, Where, read_metadata_table
from trailbench.documents.pictures.marking import with_description
from trailbench.errors import Failure, TrailbenchError
from trailbench.layout import CorpusFiles, document_key
from trailbench.records.documents import Document, Listed, Manifest, Page, Passage, Source
from trailbench.snapshots import ON_DISK, StoredFiles
from trailbench.storage import digest
from trailbench.text.languages import Language

SOURCES_IN_MEMORY = 256


def build_manifest(
    files: CorpusFiles,
    sources: Sequence[Source],
    ignored: list[str],
    language: Language = "english",
    metadata: Path | None = None,
    unchanged: Mapping[str, list[Listed]] | None = None,
) -> Manifest:
    """List the documents that were extracted from the sources, with one hash of all their content.

    `unchanged` has the entries of sources that need not be read again.
    """
    listing = []
    for source in sources:
        if unchanged and source.id in unchanged:
            listing += unchanged[source.id]
        else:
            listing += [_listed(document, source) for document in _read(files, ON_DISK, source.id).values()]
    content = digest([language, [listed.content for listed in listing]])
    manifest = Manifest(listing, ignored, language, list(sources), content)
    if metadata:
        table = read_metadata_table(metadata, {listed.id for listed in listing})
        manifest.metadata, manifest.metadata_keys, manifest.unmatched = table
    return manifest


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
        digest(replace(document, seconds=0.0)),
        document.metadata,
        document.figure_pages,
    )


def _read(files: CorpusFiles, stored: StoredFiles, source: str) -> dict[str, Document]:
    """Return the extracted documents of a source, by id."""
    return {document.id: document for document in stored.records(files.pages(document_key(source)), Document)}


class Library:
    """Gives access to a corpus's extracted documents, and keeps those last used in memory."""

    def __init__(self, files: CorpusFiles, stored: StoredFiles = ON_DISK, manifest: Manifest | None = None) -> None:
        self.files = files
        self.stored = stored
        """What reads the files of the pages and of every index."""
        self._source = lru_cache(SOURCES_IN_MEMORY)(lambda source: _read(files, stored, source))
        self._take(manifest or stored.record(files.manifest, Manifest))
        sources = self.manifest.sources
        self._source_paths = cache(lambda: {source.id: source.path for source in sources})

    def _take(self, manifest: Manifest) -> None:
        self.manifest = manifest
        self.language = manifest.language
        self.listed = {listed.id: listed for listed in manifest.documents}
        self._has_text = manifest.has_text
        self._readable = [name for name, listed in self.listed.items() if not listed.error]
        self._metadata = cache(lambda: MetadataIndex(manifest))
        self._positions = cache(lambda: {name: position for position, name in enumerate(self.listed)})

    @property
    def metadata(self) -> MetadataIndex:
        return self._metadata()

    def only(self, documents: Collection[str]) -> "Library":
        """Return a library that has these documents, and knows of no others."""
        names = sorted(documents, key=self._positions().__getitem__)
        rows = {name: self.manifest.metadata[name] for name in names if name in self.manifest.metadata}
        listing = [self.listed[name] for name in names]
        library = copy(self)
        library._take(replace(self.manifest, documents=listing, ignored=[], sources=[], metadata=rows, unmatched=[]))
        return library

    def allowed(self, documents: Collection[str] | None, where: Where | None) -> frozenset[str] | None:
        """Return the documents that are among these and meet `where`. None means that there is no filter."""
        if documents is None and where is None:
            return None
        for name in documents or ():
            if not isinstance(name, str) or name not in self.listed:
                raise TrailbenchError(f"There is no document `{name}`."[:500])
        if documents is None:
            return frozenset(self.metadata.matching(where or {}))
        return frozenset(documents if where is None else self.metadata.matching(where).intersection(documents))

    def at(self, variant_folders: Mapping[str, str]) -> "Library":
        """Return a library of the same pages, with a variant's indexes."""
        library = copy(self)
        library.files = CorpusFiles(self.files.corpus, self.files.folder, variant_folders)
        return library

    def document(self, name: str) -> Document:
        """Return the document that has this id."""
        document = self._source(self.listed[name].source)[name]
        descriptions = self.manifest.descriptions.get(name)
        if not descriptions:
            return document
        pages = list(document.pages)
        for number, description in descriptions.items():
            pages[number - 1] = with_description(pages[number - 1], description)
        return replace(document, pages=pages)

    def file_of(self, document: str) -> Path | None:
        """Return the file that a document was read from, if that is known."""
        path = self._source_paths().get(self.listed[document].source)
        # An index has whole paths. A study's count from its working folder, which holds results/CORPUS.
        return self.files.root.absolute().parent.parent / path if path else None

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
        if self.listed and not self._has_text:
            raise Failure("unreadable_document", "no document could be read")

    def passage(self, page: Page) -> Passage:
        """Return a whole page as a passage."""
        return Passage(page.document, page.page, self.pages(page.document)[page.page - 1])

    def passages(self, document: str | None) -> Iterator[Passage]:
        """Yield every page in scope as a passage."""
        for name in self.in_scope(document):
            for number, text in enumerate(self.pages(name), 1):
                yield Passage(name, number, text)

    def known_text(self, page: Page) -> str | None:
        """Return a page's text, which is empty if it could not be read, or None if the library has no such page."""
        listed = self.listed.get(page.document)
        if listed and listed.error:
            return ""
        if listed and listed.source and 1 <= page.page <= listed.pages:  # release 0.1 listed no sources
            return self.passage(page).text
        return None
