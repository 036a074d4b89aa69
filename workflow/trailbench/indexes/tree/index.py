"""A corpus's trees: its outlines as they are, or expanded and summarised by a model."""

from tqdm import tqdm

from trailbench.config.roles import ChatModel
from trailbench.documents.incremental import PerFile
from trailbench.documents.library import Library
from trailbench.fingerprint import module_fingerprint
from trailbench.indexes.index import Index
from trailbench.indexes.tree.refining import refine
from trailbench.indexes.tree.store import Trees, read_outlines, save_trees
from trailbench.layout import CorpusFiles
from trailbench.models.pool import Models
from trailbench.records.documents import Reading, Source
from trailbench.records.indexes import IndexBuild
from trailbench.records.usage import Usage


def outline(files: CorpusFiles, sources: list[Source], reading: Reading) -> None:
    """Write the outline of each file that has changed, using every core."""
    from trailbench.indexes.tree.building import build_trees

    code = module_fingerprint(build_trees.__module__)
    outlines = PerFile(files, "outline", reading)
    outlines.update_all(build_trees, code, outlines.maybe_stale(code, sources))


def build(library: Library, models: Models, index: ChatModel | None) -> IndexBuild:
    """Save each document's outline as its tree, refined first by the `index` model if there is one."""
    trees = read_outlines(library.files, (listed.source for listed in library.listed.values()))
    if index is None:
        return save_trees(library.files, ((tree, Usage()) for tree in trees))
    chat = models.chat("index", index)
    progress = tqdm(trees, "summaries", len(library.listed))
    refined = ((tree, refine(tree, library.pages(tree.document), chat)) for tree in progress)
    return save_trees(library.files, refined)


INDEX: Index[Trees] = Index(
    "trees",
    "collect_trees",
    build,
    lambda indexes: Trees(indexes.library.files, indexes.library.stored),
    narrow=lambda whole, part: whole[INDEX],  # a tree is asked for by its document's name
    settings=lambda settings: {"index": settings.summariser},
    per_file=outline,
)
