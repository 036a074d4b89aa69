"""BM25 over chunks. A document is also indexed alone, so that what else is in the corpus cannot move its ranking."""

import shutil
import sys
import time
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

import bm25s
import numpy as np

from trailbench.languages import Language
from trailbench.layout import CorpusFiles
from trailbench.models.meter import Meter
from trailbench.records.documents import Passage
from trailbench.records.indexes import IndexBuild
from trailbench.search.chunks import document_ranges, readable_name
from trailbench.search.terms import terms
from trailbench.storage import digest, file_digest, read_lines


def new_index(texts: list[list[str]]) -> Any:
    index = bm25s.BM25()
    # bm25s cannot index an empty vocabulary, and no query holds this term.
    index.index([words or ["-"] for words in texts] or [["-"]], show_progress=False)
    return index


def build_bm25(files: CorpusFiles, *, per_document: bool, language: Language = "english") -> IndexBuild:
    start = time.process_time()
    chunks = read_lines(files.chunks, Passage)
    # Interned, or a large corpus would hold a string for every word in it.
    split = [list(map(sys.intern, words)) for batch in _batches(chunks) for words in terms(batch, language)]
    ranges = document_ranges(chunks)
    names = {document: terms([readable_name(document)], language)[0] for document in ranges if document}
    shutil.rmtree(_folder(files, None).parent, ignore_errors=True)
    for document, rows in ranges.items():
        if rows and (per_document or document is None):
            # A name tells documents apart. Within one, it would only make its own words look common.
            texts = [split[row] + ([] if document else names[chunks[row].document]) for row in rows]
            new_index(texts).save(_folder(files, document), show_progress=False)
    return IndexBuild(file_digest(files.chunks), len(chunks), time.process_time() - start)


def _batches(chunks: list[Passage], size: int = 2000) -> Iterator[list[str]]:
    return ([chunk.text for chunk in chunks[start : start + size]] for start in range(0, len(chunks), size))


def _folder(files: CorpusFiles, document: str | None) -> Path:
    return files.index("bm25").with_suffix("") / (digest(document)[:16] if document else "corpus")


class Bm25:
    def __init__(self, files: CorpusFiles, chunks: list[Passage], language: Language = "english") -> None:
        self._language = language
        self._files = files
        self._chunks = chunks
        self._ranges = document_ranges(chunks)
        self._index = cache(self._load)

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

    def _load(self, document: str | None) -> Any:
        return bm25s.BM25.load(_folder(self._files, document), show_progress=False)
