"""BM25 over chunks. A document is also indexed alone, so that what else is in the corpus cannot move its ranking."""

import shutil
import time
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import groupby
from pathlib import Path

import numpy as np

from trailbench.documents.library import Library
from trailbench.indexes.index import Index, OpenIndexes
from trailbench.indexes.search.chunks import INDEX as CHUNKS
from trailbench.indexes.search.chunks import Chunks, readable_name
from trailbench.indexes.search.postings import InvertedIndex
from trailbench.layout import CorpusFiles
from trailbench.models.billing.meter import Meter
from trailbench.models.pool import Models
from trailbench.records.documents import Passage, scored
from trailbench.records.indexes import IndexBuild
from trailbench.records.stored import Stored
from trailbench.storage import each_line, file_digest, write_json, writing
from trailbench.text.languages import Language
from trailbench.text.terms import TERMS_VERSION, terms

DOCUMENTS_IN_MEMORY = 256


class _Terms(Stored):
    """The content of `terms.json`, beside a stored index. An index without that file has terms of version 1."""

    terms_version: int


def build(library: Library, models: Models) -> IndexBuild:
    """Index all the chunks of the corpus, and store the index."""
    start = time.process_time()
    files = library.files
    folder = _folder(files)
    shutil.rmtree(folder.parent, ignore_errors=True)
    chunks = each_line(files.chunks, Passage)
    index = InvertedIndex.of(_corpus_terms(chunks, library.language), library.language)
    with writing(folder):
        index.save(folder)
    write_json(folder / "terms.json", _Terms(TERMS_VERSION))
    items = index.size if library.manifest.has_text else 0
    return IndexBuild(file_digest(files.chunks), items, time.process_time() - start)


def _corpus_terms(chunks: Iterable[Passage], language: Language) -> Iterator[list[str]]:
    """Yield the terms of each chunk, followed by those of its document's name."""
    for document, group in groupby(chunks, key=lambda chunk: chunk.document):
        texts = [chunk.text for chunk in group]
        name_terms, *terms_by_chunk = terms([readable_name(document), *texts], language)
        # A name tells documents apart. Within one document, it would only make its own words look common.
        for chunk_terms in terms_by_chunk:
            yield chunk_terms + name_terms


def _folder(files: CorpusFiles) -> Path:
    return files.index("bm25").with_suffix("") / "corpus"


class Bm25:
    """A searcher that ranks chunks by BM25."""

    def __init__(self, chunks: Chunks, of_corpus: Callable[[], InvertedIndex], language: Language) -> None:
        self._language = language
        self._of_corpus = of_corpus
        self._chunks = chunks
        self._ranges = chunks.ranges
        self.index = lru_cache(DOCUMENTS_IN_MEMORY)(self._load)
        """Returns the inverted index of a document's chunks, or for None of the corpus's."""

    def search(self, text: str, document: str | None, count: int, meter: Meter) -> list[Passage]:
        """Return the best chunks first. Chunks that share no term with the text are never returned."""
        rows = self._ranges.get(document)
        if not rows:
            return []
        index = self.index(document)
        with meter.timing():
            scores = index.scores(terms([text], self._language)[0])
            matching = np.flatnonzero(scores > 0)
            best = matching[np.argsort(-scores[matching], kind="stable")[:count]]
            return [scored(self._chunks[rows[row]], scores[row]) for row in best]

    def _load(self, document: str | None) -> InvertedIndex:
        """Load the corpus's index, or make one document's, which takes milliseconds and so is not stored."""
        if document is not None:
            texts = [self._chunks[row].text for row in self._ranges[document]]
            return InvertedIndex.of(terms(texts, self._language), self._language)
        return self._of_corpus()


def _stored_index(library: Library, chunks: Chunks) -> InvertedIndex:
    folder = _folder(library.files)
    record = folder / "terms.json"
    if library.stored.exists(record) and library.stored.record(record, _Terms).terms_version == TERMS_VERSION:
        return InvertedIndex.load(folder, library.language, library.stored)
    # An earlier release stored other terms. Its files stay as they are.
    return InvertedIndex.of(_corpus_terms(chunks, library.language), library.language)


def _open(indexes: OpenIndexes) -> Bm25:
    chunks = indexes[CHUNKS]
    return Bm25(chunks, lambda: _stored_index(indexes.library, chunks), indexes.library.language)


def _narrow(whole: OpenIndexes, part: OpenIndexes) -> Bm25:
    rows = whole[CHUNKS].rows_of(part.library.listed)
    return Bm25(part[CHUNKS], lambda: whole[INDEX].index(None).only(rows), part.library.language)


INDEX: Index[Bm25] = Index(
    name="bm25",
    rule="index_bm25",
    build=build,
    open=_open,
    narrow=_narrow,
    files=lambda files: [_folder(files) / "params.index.json"],
    built_from=("chunks",),
)
