"""Files that are whole or absent, and the hashes that name their content."""

import errno
import fcntl
import hashlib
import os
import sqlite3
import uuid
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import BinaryIO, TypeVar

import msgspec

from trailbench.errors import TrailbenchError

T = TypeVar("T")

DATABASE_VERSION = 1


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only once it is completely written."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{uuid.uuid4().hex}.partial")
    try:
        with partial.open("wb") as file:
            yield file
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


@contextmanager
def locked(path: Path) -> Iterator[BinaryIO]:
    """The file, open for reading and appending, once no other thread or process holds it. A death releases it.

    Every model call takes two locks, and the filelock package would add a millisecond to it.
    Over NFS, an exclusive lock needs a file that is open for writing, and appending is safe only under a lock.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a+b") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX)
        except OSError as error:
            if error.errno not in (errno.ENOLCK, errno.ENOSYS, errno.EOPNOTSUPP):
                raise
            raise TrailbenchError(f"{path} is on a file system without locks (flock). See docs/cluster.md.") from error
        yield file


def append_line(file: BinaryIO, record: object) -> None:
    """To a file from `locked`."""
    if end := file.seek(0, os.SEEK_END):
        file.seek(end - 1)
        if file.read() != b"\n":  # an editor has been here
            file.write(b"\n")
    file.write(msgspec.json.encode(record) + b"\n")


def write_bytes(path: Path, content: bytes) -> None:
    with replacing(path) as file:
        file.write(content)


@contextmanager
def new_database(path: Path) -> Iterator[sqlite3.Connection]:
    """An SQLite database that takes the place of `path` once it is complete, and so needs no journal."""
    with replacing(path) as file, closing(sqlite3.connect(file.name)) as database, database:
        database.executescript(
            f"PRAGMA journal_mode=OFF; PRAGMA synchronous=OFF; PRAGMA user_version={DATABASE_VERSION}"
        )
        yield database


def open_database(path: Path) -> sqlite3.Connection:
    """For reading only."""
    database = sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro", uri=True)
    if database.execute("PRAGMA user_version").fetchone() != (DATABASE_VERSION,):
        raise TrailbenchError(f"{path} is from a later release. Delete it and rerun.")
    return database


def write_json(path: Path, record: object) -> None:
    write_lines(path, [record])


def write_lines(path: Path, records: Iterable[object]) -> None:
    with replacing(path) as file:
        for record in records:
            file.write(msgspec.json.encode(record) + b"\n")


def read_json(path: Path, kind: type[T]) -> T:
    return _decode(path.read_bytes(), kind, path)


def read_lines(path: Path, kind: type[T]) -> list[T]:
    return list(each_line(path, kind))


def each_line(path: Path, kind: type[T]) -> Iterator[T]:
    with path.open("rb") as file:
        yield from (_decode(line, kind, path) for line in file if line.strip())


def _decode(content: bytes, kind: type[T], path: Path) -> T:
    try:
        return msgspec.json.decode(content, type=kind)
    except msgspec.DecodeError as error:
        raise TrailbenchError(f"{path} is damaged or from a later release ({error}). Delete it and rerun.") from error


def digest(value: object) -> str:
    """The SHA-256 of a value's JSON. The order of keys counts, as it does to a model that reads a schema."""
    return hashlib.sha256(msgspec.json.encode(value)).hexdigest()


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
