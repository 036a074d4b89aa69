"""Reading one whole version of an index's folder, while a build may be changing it.

A build replaces files, and never writes into one. Before it begins, it links the files that it may replace into
`.previous/`, and its last act is to remove that folder. So a reader that prefers `.previous/` sees the old version
until the new one is whole, even if the build is killed.
"""

import mmap
import os
import shutil
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from trailbench.errors import TrailbenchError
from trailbench.storage import SharedDatabase, decode_record, open_database, writing

T = TypeVar("T")

PREVIOUS = ".previous"
_ENDED = ".previous.ended"
# The files that hold a whole corpus's index. The others are one for each document, and too many to keep open.
_OF_A_FOLDER = ("chunks.jsonl", "vectors.npy", "passports.npy", "indexes/*.json", "indexes/bm25/corpus/*")
_OF_THE_CORPUS = ("documents.json", "settings.json", "forest.json", "forest.sqlite", "tables.sqlite")
_PATTERNS = (*_OF_THE_CORPUS, *_OF_A_FOLDER, *(f"variants/*/{pattern}" for pattern in _OF_A_FOLDER))
# When a document's pages or its tree change, so does one of these.
_MARKERS = ("documents.json", "indexes/trees.json")


class IndexChangedError(TrailbenchError):
    """A build has ended since this version was opened, so its pages and trees can no longer be read."""


class StoredFiles:
    """Reads the files of an index as they are on disk. The workflow does, since nothing changes under its jobs."""

    def exists(self, path: Path) -> bool:
        """Say whether there is such a file."""
        return path.exists()

    def content(self, path: Path) -> bytes:
        """Return a file's bytes."""
        return path.read_bytes()

    def array(self, path: Path) -> Any:
        """Return a NumPy file's array, mapped into memory."""
        import numpy as np

        return np.asarray(np.load(path, mmap_mode="r"))

    def database(self, path: Path) -> SharedDatabase:
        """Return an SQLite file, opened for reading."""
        return SharedDatabase(open_database(path))

    def record(self, path: Path, kind: type[T]) -> T:
        """Read a JSON file as one record of this type."""
        return decode_record(self.content(path), kind, path)

    def records(self, path: Path, kind: type[T]) -> list[T]:
        """Read a JSON Lines file as records of this type."""
        return [decode_record(line, kind, path) for line in self.content(path).splitlines() if line.strip()]


ON_DISK = StoredFiles()


class Snapshot(StoredFiles):
    """The last whole version of an index's folder. Its files are held open, so a later build cannot change them."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._open: dict[Path, Any] = {}
        # If a build began or ended while the files were being opened, they are opened again.
        while True:
            self._markers = self._current_markers()
            folder = last_whole_version(root)
            with suppress(FileNotFoundError):
                self._open = {root / path.relative_to(folder): _held_open(path) for path in _corpus_files(folder)}
                if folder == last_whole_version(root) and self.is_latest():
                    break

    def is_latest(self) -> bool:
        """Say whether no build has changed the documents since this version was opened."""
        return self._markers == self._current_markers()

    def exists(self, path: Path) -> bool:
        return path in self._open or (not _is_corpus_file(path.relative_to(self._root)) and path.exists())

    def content(self, path: Path) -> bytes:
        if path in self._open:
            return bytes(self._open[path])
        content = None
        # In this order, since a build keeps a file before it replaces it.
        for version in (path, self._root / PREVIOUS / path.relative_to(self._root)):
            with suppress(FileNotFoundError):
                content = version.read_bytes()
        if not self.is_latest():
            raise IndexChangedError("The index has been built again since it was opened.")
        if content is None:
            raise TrailbenchError(f"{path} is missing. Build the index again.")
        return content

    def array(self, path: Path) -> Any:
        return self._open[path]

    def database(self, path: Path) -> SharedDatabase:
        database: SharedDatabase = self._open[path]
        return database

    def _current_markers(self) -> list[tuple[int, int] | None]:
        """Return the size and the time of each marker, which a link or a copy of it shares."""
        while True:
            folder = last_whole_version(self._root)
            markers: list[tuple[int, int] | None] = []
            for name in _MARKERS:
                try:
                    status = (folder / name).stat()
                    markers.append((status.st_size, status.st_mtime_ns))
                except FileNotFoundError:
                    markers.append(None)
            if folder == last_whole_version(self._root):
                return markers


def last_whole_version(root: Path) -> Path:
    """Return the folder that holds the last whole version of an index's corpus-wide files."""
    return root / PREVIOUS if (root / PREVIOUS).is_dir() else root


def begin_update(root: Path, changing: Iterable[Path]) -> None:
    """Keep the corpus-wide files, and these files of single documents, for readers until `end_update`."""
    previous = root / PREVIOUS
    with writing(previous):
        shutil.rmtree(root / _ENDED, ignore_errors=True)
        if not previous.is_dir():
            (root / _ENDED).mkdir()
            for path in _corpus_files(root):
                _keep(path, root / _ENDED / path.relative_to(root))
            (root / _ENDED).rename(previous)
        for path in changing:
            _keep(path, previous / path.relative_to(root))


def end_update(root: Path) -> None:
    """Make the new version the one that readers see, and delete the old."""
    if (root / PREVIOUS).is_dir():
        (root / PREVIOUS).rename(root / _ENDED)
    shutil.rmtree(root / _ENDED, ignore_errors=True)


def _keep(path: Path, kept: Path) -> None:
    """Link a file to a second name, unless it is missing or an unfinished build has kept it already."""
    if kept.exists() or not path.exists():
        return
    kept.parent.mkdir(parents=True, exist_ok=True)
    try:
        os.link(path, kept)
    except OSError:  # some file systems have no links
        shutil.copy2(path, kept)


def _corpus_files(folder: Path) -> list[Path]:
    return [path for pattern in _PATTERNS for path in folder.glob(pattern) if not path.name.startswith(".")]


def _is_corpus_file(relative: Path) -> bool:
    return any(relative.match(pattern) and len(relative.parts) == pattern.count("/") + 1 for pattern in _PATTERNS)


def _held_open(path: Path) -> Any:
    """Open a file in the way that its kind is read."""
    if path.suffix == ".npy":
        return ON_DISK.array(path)
    if path.suffix == ".sqlite":
        path.stat()  # SQLite's own error would not say that the file has gone
        return ON_DISK.database(path)
    with path.open("rb") as file:
        is_empty = not os.fstat(file.fileno()).st_size
        return b"" if is_empty else mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
