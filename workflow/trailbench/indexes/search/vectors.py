"""Embedding a corpus's chunks."""

import numpy as np

from trailbench.config.roles import EmbeddingModel
from trailbench.documents.library import Library
from trailbench.errors import Failure, FailureKind
from trailbench.indexes.index import Index
from trailbench.indexes.search.chunks import INDEX as CHUNKS
from trailbench.indexes.search.chunks import document_ranges, labelled
from trailbench.models.backends.interface import Encoded, Vectors
from trailbench.models.concurrency import in_flight
from trailbench.models.pool import Models
from trailbench.records.documents import Passage
from trailbench.records.indexes import IndexBuild
from trailbench.records.usage import Usage
from trailbench.storage import file_digest, read_lines, replacing


def build(library: Library, models: Models, embedding: EmbeddingModel) -> IndexBuild:
    """Store a vector for each chunk. A document whose embedding fails keeps zeros, and is named in the result."""
    files = library.files
    embedder = models.embedder(embedding)
    chunks = read_lines(files.chunks, Passage)
    ranges = {document: rows for document, rows in document_ranges(chunks).items() if document}
    failed: dict[str, tuple[FailureKind, str]] = {}

    def embed(document: str) -> Encoded | None:
        try:
            return embedder.embed([labelled(chunks[row]) for row in ranges[document]], "document")
        except Failure as failure:
            failed[document] = (failure.kind, str(failure))
            return None

    results = in_flight(list(ranges), embed, embedder.slots, f"{files.corpus}: embedding")
    embedded = {document: result for document, result in zip(ranges, results, strict=True) if result}
    width = max((result.vectors.shape[1] for result in embedded.values()), default=1)
    vectors = np.zeros((len(chunks), width), np.float32)
    for document, result in embedded.items():
        rows = ranges[document]
        vectors[rows.start : rows.stop] = result.vectors
    with replacing(files.vectors) as file:
        np.save(file, vectors)
    return IndexBuild(
        file_digest(files.vectors),
        len(chunks),
        usage={"embedding": sum((result.usage for result in embedded.values()), Usage())},
        overlong=sum(sum(result.overlong) for result in embedded.values()),
        failed=dict(sorted(failed.items())),
    )


INDEX: Index[Vectors] = Index(
    name="vectors",
    rule="embed_chunks",
    build=build,
    open=lambda indexes: indexes.library.stored.array(indexes.library.files.vectors),
    narrow=lambda whole, part: whole[INDEX][whole[CHUNKS].rows_of(part.library.listed)],
    files=lambda files: [files.vectors],
    settings=lambda settings: {"embedding": settings.models.embedding},
    built_from=("chunks",),
)
