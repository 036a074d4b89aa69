"""The content-addressed cache under every model call. It is also how an interrupted job resumes."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Generic, TypeVar

import msgspec

from trailbench.storage import locked, write_bytes

T = TypeVar("T")

VERSION = "v1"


class Cache(Generic[T]):
    """One file an entry, named by its key."""

    def __init__(self, root: str | Path, section: str, kind: type[T]) -> None:
        self._folder = Path(root) / VERSION / section
        self._decoder = msgspec.json.Decoder(kind)

    def get(self, key: str) -> T | None:
        """The entry, or None. One that a power cut damaged counts as absent."""
        try:
            return self._decoder.decode(self._path(key).read_bytes())
        except (FileNotFoundError, msgspec.DecodeError):
            return None

    def put(self, key: str, entry: T) -> None:
        write_bytes(self._path(key), msgspec.json.encode(entry))

    @contextmanager
    def claim(self, key: str) -> Iterator[None]:
        """Makes others who want this key wait, so that identical calls are paid for once and get one reply."""
        entry = self._path(key)
        with locked(lock := entry.with_suffix(".lock")):
            yield
        if entry.exists():
            lock.unlink(missing_ok=True)  # safe now: whoever still holds the old file finds the entry

    def _path(self, key: str) -> Path:
        return self._folder / f"{key[:2]}/{key}.json"
