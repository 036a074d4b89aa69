"""The content-addressed cache under every model call. It is also how an interrupted job resumes."""

import errno
import os
from collections.abc import Callable, Iterator, Set
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Generic, TypeVar

import msgspec

from trailbench.storage import locked, reserving, write_bytes

T = TypeVar("T")

VERSION = "v1"

_recordings: list[set[str]] = []


class Cache(Generic[T]):
    """One section of the cache. Each entry is a JSON file that is named by its key."""

    def __init__(self, root: str | Path, section: str, kind: type[T]) -> None:
        self._folder = Path(root) / VERSION / section
        self._decoder = msgspec.json.Decoder(kind)

    def get(self, key: str) -> T | None:
        """Return the entry, or None if there is none. An entry that a power cut damaged counts as absent."""
        with _ignoring_stale_file(), suppress(FileNotFoundError, NotADirectoryError, msgspec.DecodeError):
            return self._decoder.decode(self._path(key).read_bytes())
        return None

    def put(self, key: str, entry: T) -> None:
        """Store an entry, and replace any that the key already has."""
        write_bytes(self._path(key), msgspec.json.encode(entry))

    @contextmanager
    def reserved(self, key: str, size: int) -> Iterator[Callable[[T], None]]:
        """Reserve `size` bytes for an entry, and yield a function that stores it.

        This finds a full disk before a call is paid for.
        """
        with reserving(self._path(key), size) as write:
            yield lambda entry: write(msgspec.json.encode(entry))

    def remove(self, key: str) -> None:
        """Delete the entry, if there is one."""
        self._path(key).unlink(missing_ok=True)

    @contextmanager
    def claim(self, key: str) -> Iterator[None]:
        """Make others who want this key wait, so that identical calls are paid for once and get one reply."""
        entry = self._path(key)
        lock = entry.with_suffix(".lock")
        with ExitStack() as held:
            with _ignoring_stale_file():  # a lock is removed only once its entry is there
                held.enter_context(locked(lock))
            # NFS remembers that the entry was absent, until it looks at the folder again.
            os.close(os.open(entry.parent, os.O_RDONLY))
            yield
        if entry.exists():
            lock.unlink(missing_ok=True)  # safe now: whoever still holds the old file finds the entry

    def _path(self, key: str) -> Path:
        for used in _recordings:
            used.add(key)
        return self._folder / f"{key[:2]}/{key}.json"


@contextmanager
def recording_keys() -> Iterator[set[str]]:
    """Yield a set that gathers the key of every entry which this process reads or writes within the block."""
    used: set[str] = set()
    _recordings.append(used)
    try:
        yield used
    finally:
        _recordings[:] = [other for other in _recordings if other is not used]


def remove_all_but(root: Path, section: str, keys: Set[str]) -> None:
    """Delete the entries of a section that have other keys, and any that were never finished."""
    for path in (root / VERSION / section).glob("??/*"):
        if path.suffix == ".partial" or (path.suffix == ".json" and path.stem not in keys):
            path.unlink(missing_ok=True)


@contextmanager
def _ignoring_stale_file() -> Iterator[None]:
    """Ignore the error that NFS gives for an open file which another node has removed or replaced."""
    try:
        yield
    except OSError as error:
        if error.errno != errno.ESTALE:
            raise
