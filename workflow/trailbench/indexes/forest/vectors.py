"""The vectors of a forest's passports."""

import numpy as np

from trailbench.config.roles import EmbeddingModel
from trailbench.documents.library import Library
from trailbench.errors import Failure
from trailbench.indexes.forest.catalogue import Forest
from trailbench.indexes.index import Index
from trailbench.models.pool import Models
from trailbench.records.indexes import IndexBuild
from trailbench.storage import file_digest, replacing


def embed_passports(library: Library, models: Models, embedding: EmbeddingModel) -> IndexBuild:
    """Store a vector for each node's title and summary. If that fails, store none, and record the failure."""
    files = library.files
    embedder = models.embedder(embedding)
    texts = [f"{node.title}\n{node.summary}" for node in Forest(files.forest).nodes()]
    build = IndexBuild("", len(texts))
    vectors = np.zeros((0, 0), np.float32)
    try:
        encoded = embedder.embed(texts, "document")
        vectors = encoded.vectors
        build.usage = {"embedding": encoded.usage}
    except Failure as failure:
        build.failed = {files.corpus: (failure.kind, str(failure))}
    with replacing(files.passport_vectors) as file:
        np.save(file, vectors)
    build.content = file_digest(files.passport_vectors)
    return build


INDEX = Index(
    name="passports",
    rule="embed_passports",
    build=embed_passports,
    open=lambda indexes: indexes.library.stored.array(indexes.library.files.passport_vectors),
    files=lambda files: [files.passport_vectors],
    settings=lambda settings: {"embedding": settings.models.embedding},
    built_from=("forest",),
)
