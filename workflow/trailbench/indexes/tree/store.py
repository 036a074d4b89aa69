"""A corpus's trees on disk."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import Path

import msgspec

from trailbench.layout import CorpusFiles, document_key
from trailbench.ownership import is_record, refuse_to_overwrite
from trailbench.records.indexes import IndexBuild
from trailbench.records.trees import Tree
from trailbench.records.usage import Usage
from trailbench.snapshots import ON_DISK, StoredFiles
from trailbench.storage import digest, read_lines, write_bytes

TREES_IN_MEMORY = 256


def read_outlines(files: CorpusFiles, sources: Iterable[str]) -> Iterator[Tree]:
    """Yield the outline of every document in these source files, reading each file's outlines once."""
    for source in dict.fromkeys(sources):
        yield from read_lines(files.outline(document_key(source)), Tree)


def save_trees(files: CorpusFiles, trees: Iterable[tuple[Tree, Usage]]) -> IndexBuild:
    """Write the trees that have changed, remove those of documents that have gone, and return the build's record."""
    hashes = {}
    used = Usage()
    seconds = 0.0
    lapses = []
    for tree, usage in trees:
        used = used + usage
        seconds += tree.seconds
        tree.seconds = 0.0  # else the same tree would never have the same bytes twice
        path = files.tree(tree.document)
        content = msgspec.json.encode(tree) + b"\n"
        _write_if_changed(path, content)
        hashes[path] = digest(content)
        lapses += [lapse.kind for lapse in tree.lapses]
    for stale in set((files.root / "trees").rglob("*.json")) - hashes.keys():
        if is_record(stale, Tree):
            stale.unlink()
    usage_by_role = {"index": used} if used.calls else {}
    return IndexBuild(digest(list(hashes.values())), len(hashes), seconds, usage_by_role, lapses=lapses)


def _write_if_changed(path: Path, content: bytes) -> None:
    """Write a tree's file unless it has this content already. Refuse to overwrite a file that is no tree."""
    if path.exists() and path.read_bytes() == content:
        return
    if not is_record(path, Tree):
        refuse_to_overwrite([path], "Move it, and run again.")
    write_bytes(path, content)


class Trees:
    """A reader of a corpus's trees. `of(document)` returns one, and keeps the latest in memory."""

    def __init__(self, files: CorpusFiles, stored: StoredFiles = ON_DISK) -> None:
        self._stored = stored
        self._files = files
        self.of = lru_cache(TREES_IN_MEMORY)(self._read)

    def _read(self, document: str) -> Tree:
        return self._stored.record(self._files.tree(document), Tree)
