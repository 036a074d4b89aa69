"""A corpus's trees on disk."""

from collections.abc import Iterable, Iterator
from functools import lru_cache

import msgspec

from trailbench.layout import CorpusFiles, document_key
from trailbench.ownership import is_record, refuse_to_overwrite
from trailbench.records.indexes import IndexBuild
from trailbench.records.trees import Tree
from trailbench.records.usage import Usage
from trailbench.storage import digest, read_json, read_lines, write_bytes

TREES_IN_MEMORY = 256


def read_outlines(files: CorpusFiles, sources: Iterable[str]) -> Iterator[Tree]:
    for source in dict.fromkeys(sources):
        yield from read_lines(files.outline(document_key(source)), Tree)


def save_trees(files: CorpusFiles, trees: Iterable[tuple[Tree, Usage]]) -> IndexBuild:
    """Leaves an unchanged tree's file alone, and removes those of documents that have gone."""
    hashes, used, seconds, lapses = {}, Usage(), 0.0, []
    for tree, usage in trees:
        used, seconds, tree.seconds = used + usage, seconds + tree.seconds, 0.0
        path, content = files.tree(tree.document), msgspec.json.encode(tree) + b"\n"
        if not path.exists() or path.read_bytes() != content:
            if not is_record(path, Tree):
                refuse_to_overwrite([path], "Move it, and run again.")
            write_bytes(path, content)
        hashes[path] = digest(content)
        lapses += [lapse.kind for lapse in tree.lapses]
    for stale in set((files.root / "trees").rglob("*.json")) - hashes.keys():
        if is_record(stale, Tree):
            stale.unlink()
    return IndexBuild(
        digest(list(hashes.values())), len(hashes), seconds, {"index": used} if used.calls else {}, lapses=lapses
    )


class Trees:
    def __init__(self, files: CorpusFiles) -> None:
        self._files = files
        self.of = lru_cache(TREES_IN_MEMORY)(self._read)

    def _read(self, document: str) -> Tree:
        return read_json(self._files.tree(document), Tree)
