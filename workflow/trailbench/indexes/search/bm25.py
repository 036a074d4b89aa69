"""BM25 over chunks. A document is also indexed alone, so that what else is in the corpus cannot move its ranking."""

import shutil
import time
from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from trailbench.documents.library import Library
from trailbench.indexes.index import Index
from trailbench.indexes.search.chunks import INDEX as CHUNKS
from trailbench.indexes.search.chunks import document_ranges, readable_name
from trailbench.layout import CorpusFiles
from trailbench.models.billing.meter import Meter
from trailbench.models.pool import Models
from trailbench.records.documents import Passage
from trailbench.records.indexes import IndexBuild
from trailbench.storage import each_line, file_digest, writing
from trailbench.text.languages import Language
from trailbench.text.terms import terms

DOCUMENTS_IN_MEMORY = 256


def new_index(texts: Iterable[list[str]]) -> Any:
    """Terms are held as packed numbers, or a large corpus would take gigabytes."""
    import bm25s
    from bm25s.tokenization import Tokenized

    vocabulary: defaultdict[str, int] = defaultdict(lambda: len(vocabulary))
    # bm25s cannot index an empty vocabulary, and no query holds this term.
    numbered = [array("i", map(vocabulary.__getitem__, words or ["-"])) for words in texts]
    index = bm25s.BM25(csc_backend="scipy")
    index.index(Tokenized(numbered or [array("i", [vocabulary["-"]])], dict(vocabulary)), show_progress=False)
    return index


def build(library: Library, models: Models) -> IndexBuild:
    start, files, sizes = time.process_time(), library.files, []
    shutil.rmtree(_folder(files).parent, ignore_errors=True)

    def indexed() -> Iterator[list[str]]:
        for document, chunks in groupby(each_line(files.chunks, Passage), key=lambda chunk: chunk.document):
            name, *split = terms([readable_name(document), *(chunk.text for chunk in chunks)], library.language)
            sizes.append(len(split))
            # A name tells documents apart. Within one, it would only make its own words look common.
            yield from (words + name for words in split)

    with writing(_folder(files)):
        new_index(indexed()).save(_folder(files), show_progress=False)
    return IndexBuild(file_digest(files.chunks), sum(sizes), time.process_time() - start)


def _folder(files: CorpusFiles) -> Path:
    return files.index("bm25").with_suffix("") / "corpus"


class Bm25:
    def __init__(self, files: CorpusFiles, chunks: list[Passage], language: Language = "english") -> None:
        self._language = language
        self._files = files
        self._chunks = chunks
        self._ranges = document_ranges(chunks)
        self._index = lru_cache(DOCUMENTS_IN_MEMORY)(self._load)

    def search(self, text: str, document: str | None, count: int, meter: Meter) -> list[Passage]:
        """Chunks that share no term with the text are never returned."""
        if not (rows := self._ranges.get(document)):
            return []
        index = self._index(document)
        with meter.timing():
            if not (wanted := index.get_tokens_ids(terms([text], self._language)[0])):
                return []
            scores = index.get_scores_from_ids(wanted)
            matching = np.flatnonzero(scores > 0)
            best = matching[np.argsort(-scores[matching], kind="stable")[:count]]
            return [self._chunks[rows[row]] for row in best]

    def postings(self, term: str) -> tuple[NDArray[np.int32], NDArray[np.float32]]:
        """The corpus's chunks that have a term, and what it adds to the score of each."""
        index = self._index(None)
        number, matrix = index.vocab_dict.get(term), index.scores
        rows = slice(0, 0) if number is None else slice(*matrix["indptr"][number : number + 2])
        return matrix["indices"][rows], matrix["data"][rows]

    def _load(self, document: str | None) -> Any:
        """One document's index takes milliseconds to make, and is not stored."""
        import bm25s

        if document is None:
            return bm25s.BM25.load(_folder(self._files), show_progress=False)
        return new_index(terms([self._chunks[row].text for row in self._ranges[document]], self._language))


INDEX = Index(
    "bm25",
    "index_bm25",
    build,
    lambda indexes: Bm25(indexes.library.files, indexes[CHUNKS], indexes.library.language),
    files=lambda files: [_folder(files) / "params.index.json"],
    built_from=("chunks",),
)
