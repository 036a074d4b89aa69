"""Files that are whole or absent, and the hashes that name their content."""

import errno
import fcntl
import hashlib
import os
import re
import sqlite3
import sys
import uuid
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, TypeVar

import msgspec

from trailbench.errors import StorageError, TrailbenchError

T = TypeVar("T")

DATABASE_VERSION = 1
# NumPy reports a short write with no number.
_CANNOT_WRITE = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EROFS, errno.EACCES, errno.ENOTDIR, None)


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Gives a full or closed disk a plain message."""
    try:
        yield
    except (OSError, sqlite3.OperationalError) as error:
        if isinstance(error, OSError) and error.errno not in _CANNOT_WRITE:
            raise
        cause = getattr(error, "strerror", None) or error
        raise StorageError(f"{path} cannot be written: {cause}. Mend that, and run again to carry on.") from error


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only once it is completely written."""
    with _partial(path) as partial, writing(path):
        with partial.open("wb") as file:
            yield file
        partial.replace(path)


@contextmanager
def reserving(path: Path, size: int) -> Iterator[Callable[[bytes], None]]:
    """Takes room on the disk now, and gives a function that writes `path` into that room."""

    def write(content: bytes) -> None:
        with writing(path):
            with partial.open("r+b") as file:
                file.write(content)
                file.truncate()
            partial.replace(path)

    with _partial(path) as partial:
        with writing(path):
            partial.write_bytes(bytes(size))
        yield write


@contextmanager
def _partial(path: Path) -> Iterator[Path]:
    partial = path.with_name(f".{uuid.uuid4().hex}.partial")
    with writing(path):
        path.parent.mkdir(parents=True, exist_ok=True)
    try:
        yield partial
    finally:
        with suppress(OSError):
            partial.unlink()


@contextmanager
def locked(path: Path) -> Iterator[BinaryIO]:
    """The file, open for reading and appending, once no other thread or process holds it. A death releases it.

    Every model call takes two locks, and the filelock package would add a millisecond to it.
    Over NFS, an exclusive lock needs a file that is open for writing, and appending is safe only under a lock.
    """
    with writing(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        file = path.open("a+b")
    with file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX)
        except OSError as error:
            if error.errno not in (errno.ENOLCK, errno.ENOSYS, errno.EOPNOTSUPP):
                raise
            raise TrailbenchError(f"{path} is on a file system without locks (flock). See docs/cluster.md.") from error
        yield file


def append_line(file: BinaryIO, record: object) -> None:
    """To a file from `locked`. A line that the disk cannot take whole is taken back."""
    line, descriptor = msgspec.json.encode(record) + b"\n", file.fileno()
    end = os.fstat(descriptor).st_size
    if end and os.pread(descriptor, 1, end - 1) != b"\n":  # an editor has been here, or a power cut
        line = b"\n" + line
    with writing(Path(file.name)):
        try:
            while line:
                line = line[os.write(descriptor, line) :]
        except OSError:
            os.ftruncate(descriptor, end)
            raise


def is_torn(line: bytes, place: str) -> bool:
    """Whether a line that we appended was never finished, as after a power cut. If so, this says that it is skipped."""
    if not (begun := line.strip(b"\0\r\n")):
        return b"\0" in line
    try:
        msgspec.json.decode(begun, type=msgspec.Raw)
    except msgspec.DecodeError as error:
        # A number that stops after its point or its sign is called invalid, and all else truncated.
        if begun.startswith(b"{") and ("truncated" in str(error) or re.search(rb":-?([\d.]*[.e][-+]?)?$", begun)):
            print(f"trailbench: {place}, was never finished, and is skipped.", file=sys.stderr)
            return True
    return False


def read_journal(path: Path, kind: type[T]) -> list[T]:
    """The records of a file that `append_line` writes."""
    lines = enumerate(path.read_bytes().splitlines() if path.exists() else [], 1)
    return [_decode(line, kind, path) for n, line in lines if line.strip() and not is_torn(line, f"{path}, line {n}")]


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
