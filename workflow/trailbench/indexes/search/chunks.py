"""Splitting pages into chunks: overlapping windows of words that never cross a page."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache
from itertools import accumulate, groupby

from trailbench.config.systems import ChunkSettings
from trailbench.documents.library import Library
from trailbench.indexes.index import Index, OpenIndexes
from trailbench.models.pool import Models
from trailbench.records.documents import Passage
from trailbench.records.indexes import IndexBuild
from trailbench.storage import file_digest, write_lines
from trailbench.text.tokens import count_tokens

# A word with the space before it. Scripts that put no spaces between words are cut every 32 characters.
_WORD = re.compile(r"\s*\S{1,32}")


_word_tokens = lru_cache(1 << 17)(count_tokens.__wrapped__)


def labelled(chunk: Passage) -> str:
    """Return the chunk's text under a line with its document and page, as it is embedded and reranked."""
    return f"{readable_name(chunk.document)}, page {chunk.page}\n{chunk.text}"


def readable_name(document: str) -> str:
    """Return a document's id with spaces for its underscores and slashes."""
    return re.sub(r"[_/]+", " ", document)


def split_page(page: Passage, settings: ChunkSettings) -> Iterator[Passage]:
    """Yield overlapping chunks that cover the page. With its label, each is within `settings.tokens`."""
    label_tokens = count_tokens(labelled(Passage(page.document, page.page, "")))
    size = max(settings.tokens - label_tokens, settings.tokens // 2)
    overlap = int(size * settings.overlap)
    words = _WORD.findall(page.text)
    tokens_before = list(accumulate(map(_word_tokens, words), initial=0))
    offsets = list(accumulate(map(len, words), initial=0))
    first = 0
    while first < len(words):
        furthest_end = bisect_right(tokens_before, tokens_before[first] + size) - 1
        end = max(first + 1, furthest_end)
        text = page.text[offsets[first] : offsets[end]].lstrip()
        yield Passage(page.document, page.page, text, offsets[end] - len(text))
        if end == len(words):
            return
        overlap_start = bisect_left(tokens_before, tokens_before[end] - overlap)
        first = max(first + 1, overlap_start)


def document_ranges(chunks: list[Passage]) -> dict[str | None, range]:
    """Return the rows of each document's chunks. The key None stands for the whole corpus."""
    ranges: dict[str | None, range] = {None: range(len(chunks))}
    start = 0
    for document, group in groupby(chunks, key=lambda chunk: chunk.document):
        stop = start + len(list(group))
        ranges[document] = range(start, stop)
        start = stop
    return ranges


class Chunks(list[Passage]):
    """A corpus's chunks, in the order of its documents."""

    @cached_property
    def ranges(self) -> dict[str | None, range]:
        """The rows of each document's chunks, and under None of all."""
        return document_ranges(self)

    def rows_of(self, documents: Iterable[str]) -> list[int]:
        """Return the rows of these documents' chunks."""
        return [row for document in documents for row in self.ranges.get(document, ())]


def _narrow(whole: OpenIndexes, part: OpenIndexes) -> Chunks:
    chunks = whole[INDEX]
    return Chunks(chunks[row] for row in chunks.rows_of(part.library.listed))


def build(library: Library, models: Models, chunks: ChunkSettings) -> IndexBuild:
    """Split every page of the corpus, and store the chunks."""
    all_chunks = (chunk for page in library.passages(None) for chunk in split_page(page, chunks))
    write_lines(library.files.chunks, all_chunks)
    return IndexBuild(file_digest(library.files.chunks), 0)


INDEX: Index[Chunks] = Index(
    name="chunks",
    rule="chunk_pages",
    build=build,
    open=lambda indexes: Chunks(indexes.library.stored.records(indexes.library.files.chunks, Passage)),
    narrow=_narrow,
    files=lambda files: [files.chunks],
    settings=lambda settings: {"chunks": settings.chunks},
    reported=False,
)
