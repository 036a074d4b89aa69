"""BM25 over chunks. A document is also indexed alone, so that what else is in the corpus cannot move its ranking."""

import re
import shutil
import time
from functools import cache
from pathlib import Path
from typing import Any

import bm25s
import numpy as np
import Stemmer

from trailbench.layout import CorpusFiles
from trailbench.models.meter import Meter
from trailbench.records.documents import Passage
from trailbench.records.indexes import IndexBuild
from trailbench.search.chunks import document_ranges, readable_name
from trailbench.storage import digest, file_digest, read_lines

# Letters and figures are separate terms, so that "Q3" meets "Q 3", and a figure keeps its commas.
_TERM = r"[^\W\d_]{2,}|\d+(?:[.,]\d+)*"


def terms(texts: list[str]) -> list[list[str]]:
    stemmer = Stemmer.Stemmer("english")  # one must not be shared between threads
    stop = frozenset(bm25s.stopwords.STOPWORDS_EN)
    return [stemmer.stemWords([word for word in re.findall(_TERM, text.lower()) if word not in stop]) for text in texts]


def build_bm25(files: CorpusFiles, *, per_document: bool) -> IndexBuild:
    start = time.process_time()
    chunks = read_lines(files.chunks, Passage)
    split = terms([chunk.text for chunk in chunks])
    ranges = document_ranges(chunks)
    names = {document: terms([readable_name(document)])[0] for document in ranges if document}
    shutil.rmtree(_folder(files, None).parent, ignore_errors=True)
    for document, rows in ranges.items():
        if rows and (per_document or document is None):
            # A name tells documents apart. Within one, it would only make its own words look common.
            texts = [split[row] + ([] if document else names[chunks[row].document]) for row in rows]
            index = bm25s.BM25()
            # bm25s cannot index an empty vocabulary, and no query holds this term.
            index.index([words or ["-"] for words in texts], show_progress=False)
            index.save(_folder(files, document), show_progress=False)
    return IndexBuild(file_digest(files.chunks), len(chunks), time.process_time() - start)


def _folder(files: CorpusFiles, document: str | None) -> Path:
    return files.index("bm25").with_suffix("") / (digest(document)[:16] if document else "corpus")


class Bm25:
    def __init__(self, files: CorpusFiles, chunks: list[Passage]) -> None:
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
            if not (wanted := index.get_tokens_ids(terms([text])[0])):
                return []
            scores = index.get_scores_from_ids(wanted)
            matching = np.flatnonzero(scores > 0)
            best = matching[np.argsort(-scores[matching], kind="stable")[:count]]
            return [self._chunks[rows[row]] for row in best]

    def _load(self, document: str | None) -> Any:
        return bm25s.BM25.load(_folder(self._files, document), show_progress=False)
