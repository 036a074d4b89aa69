"""A corpus's forest, which is grown from its trees."""

import gc

from trailbench.config.roles import ChatModel
from trailbench.documents.library import Library
from trailbench.indexes.forest.catalogue import Forest
from trailbench.indexes.index import Index, OpenIndexes
from trailbench.models.pool import Models
from trailbench.records.indexes import IndexBuild
from trailbench.storage import write_json


def build(library: Library, models: Models, index: ChatModel | None) -> IndexBuild:
    """Build the forest, with the model of the `index` role if there is one, and store its statistics."""
    from trailbench.indexes.forest.building import build_forest

    thresholds = gc.get_threshold()
    gc.set_threshold(1_000_000)  # nearly all that is made here lives to the end
    try:
        chat = models.chat("index", index) if index else None
        built, forest_stats = build_forest(library.files, chat)
    finally:
        gc.set_threshold(*thresholds)
    write_json(library.files.forest_stats, forest_stats)
    return built


def _narrow(whole: OpenIndexes, part: OpenIndexes) -> Forest:
    from trailbench.indexes.forest.subset import forest_of

    return forest_of(whole[INDEX], part.library.in_scope(None))


INDEX: Index[Forest] = Index(
    name="forest",
    rule="grow_forest",
    build=build,
    open=lambda indexes: Forest(
        indexes.library.stored.database(indexes.library.files.forest), indexes.library.language
    ),
    narrow=_narrow,
    files=lambda files: [files.forest, files.forest_stats],
    settings=lambda settings: {"index": settings.summariser},
    built_from=("trees",),
)
