"""Reading, locking and hashing files, and writing them so that each is either whole or absent."""

import errno
import fcntl
import hashlib
import os
import re
import sqlite3
import sys
import threading
import uuid
import weakref
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO, TypeVar

import msgspec

from trailbench.errors import StorageError, TrailbenchError

T = TypeVar("T")

DATABASE_VERSION = 1
# None is here because NumPy reports a short write with no errno.
_CANNOT_WRITE = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EROFS, errno.EACCES, errno.ENOTDIR, None)
# JSON that ends before or within a number, such as `"usd":`, `"usd":0.` or `"usd":1e-`.
_ENDS_WITHIN_NUMBER = re.compile(rb":-?([\d.]*[.e][-+]?)?$")


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Turn an error from a full or unwritable disk into a `StorageError` with a plain message about `path`."""
    try:
        yield
    except (OSError, sqlite3.OperationalError) as error:
        if isinstance(error, OSError) and error.errno not in _CANNOT_WRITE:
            raise
        cause = getattr(error, "strerror", None) or error
        raise StorageError(f"{path} cannot be written: {cause}. Mend that, and run again to carry on.") from error


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Open a temporary file that replaces `path` only once it is completely written."""
    with _partial(path) as partial, writing(path):
        with partial.open("wb") as file:
            yield file
        partial.replace(path)


@contextmanager
def reserving(path: Path, size: int) -> Iterator[Callable[[bytes], None]]:
    """Reserve `size` bytes of disk at once, and yield a function that writes `path` into that space."""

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
    """Yield a temporary path beside `path`, and afterwards delete any file that is left there."""
    partial = path.with_name(f".{uuid.uuid4().hex}.partial")
    with writing(path):
        path.parent.mkdir(parents=True, exist_ok=True)
    try:
        yield partial
    finally:
        with suppress(OSError):
            partial.unlink()


@contextmanager
def locked(path: Path, while_waiting: str = "") -> Iterator[BinaryIO]:
    """Open a file for reading and appending, and wait until no other thread or process holds its lock.

    If it must wait, it prints `while_waiting`. The lock is released even if the process is killed.
    Every model call takes two locks, and the filelock package would add a millisecond to it.
    Over NFS, an exclusive lock needs a file that is open for writing, and appending is safe only under a lock.
    """
    with writing(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        file = path.open("a+b")
    with file:
        try:
            if while_waiting:
                _say_if_locked(file, while_waiting)
            fcntl.flock(file, fcntl.LOCK_EX)
        except OSError as error:
            if error.errno not in (errno.ENOLCK, errno.ENOSYS, errno.EOPNOTSUPP):
                raise
            raise TrailbenchError(f"{path} is on a file system without locks (flock). See docs/cluster.md.") from error
        yield file


def _say_if_locked(file: BinaryIO, message: str) -> None:
    try:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        print(f"trailbench: {message}", file=sys.stderr, flush=True)


def append_line(file: BinaryIO, record: object) -> None:
    """Append a record as a line of JSON to a file from `locked`. A line that is only partly written is removed."""
    line = msgspec.json.encode(record) + b"\n"
    descriptor = file.fileno()
    end = os.fstat(descriptor).st_size
    if end and os.pread(descriptor, 1, end - 1) != b"\n":  # an editor or a power cut left the last line open
        line = b"\n" + line
    with writing(Path(file.name)):
        try:
            while line:
                written = os.write(descriptor, line)
                line = line[written:]
        except OSError:
            os.ftruncate(descriptor, end)
            raise


def is_torn(line: bytes, location: str) -> bool:
    """Say whether an appended line was never finished, as after a power cut.

    If the line holds the start of a record, also warn that the line at `location` is skipped.
    """
    content = line.strip(b"\0\r\n")
    if not content:
        return b"\0" in line
    try:
        msgspec.json.decode(content, type=msgspec.Raw)
    except msgspec.DecodeError as error:
        # msgspec calls a number that stops after its point or its sign invalid, and all else truncated.
        stops_early = "truncated" in str(error) or _ENDS_WITHIN_NUMBER.search(content)
        if content.startswith(b"{") and stops_early:
            print(f"trailbench: {location}, was never finished, and is skipped.", file=sys.stderr)
            return True
    return False


def read_journal(path: Path, kind: type[T]) -> list[T]:
    """Return the records of a file that `append_line` writes, without its torn lines. A missing file has none."""
    if not path.exists():
        return []
    records = []
    for number, line in enumerate(path.read_bytes().splitlines(), 1):
        if line.strip() and not is_torn(line, f"{path}, line {number}"):
            records.append(decode_record(line, kind, path))
    return records


def write_bytes(path: Path, content: bytes) -> None:
    """Write a file atomically."""
    with replacing(path) as file:
        file.write(content)


@contextmanager
def new_database(path: Path) -> Iterator[sqlite3.Connection]:
    """Open a new SQLite database. It replaces `path` only once it is complete, and so needs no journal."""
    with replacing(path) as file, closing(sqlite3.connect(file.name)) as database, database:
        database.executescript(
            f"PRAGMA journal_mode=OFF; PRAGMA synchronous=OFF; PRAGMA user_version={DATABASE_VERSION}"
        )
        yield database


class SharedDatabase:
    """One SQLite connection that threads take turns on. It goes on reading its file after that is replaced."""

    def __init__(self, connection: sqlite3.Connection | None = None) -> None:
        """With no connection, make a private database. Its file has no name, so not even a crash leaves it behind."""
        self._connection = connection or sqlite3.connect("", check_same_thread=False)
        self._turn = threading.RLock()
        weakref.finalize(self, self._connection.close)

    @contextmanager
    def turn(self) -> Iterator[sqlite3.Connection]:
        """Wait for the connection, and keep it for the block."""
        with self._turn:
            yield self._connection

    def rows(self, sql: str, *values: object) -> list[Any]:
        """Run a statement, and return all its rows."""
        with self._turn:
            return self._connection.execute(sql, values).fetchall()

    def copy(self) -> "SharedDatabase":
        """Return a private copy that can be written to."""
        copy = SharedDatabase()
        with self._turn:
            self._connection.backup(copy._connection)
        return copy


def open_database(path: Path) -> sqlite3.Connection:
    """Open an SQLite database for reading only, and check its version."""
    database = sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro", uri=True, check_same_thread=False)
    if database.execute("PRAGMA user_version").fetchone() != (DATABASE_VERSION,):
        raise TrailbenchError(f"{path} is from a later release. Delete it and rerun.")
    return database


def write_json(path: Path, record: object) -> None:
    """Write one record as a JSON file, atomically."""
    write_lines(path, [record])


def write_lines(path: Path, records: Iterable[object]) -> None:
    """Write records as a JSON Lines file, atomically."""
    with replacing(path) as file:
        for record in records:
            file.write(msgspec.json.encode(record) + b"\n")


def read_json(path: Path, kind: type[T]) -> T:
    """Read a JSON file as one record of this type."""
    return decode_record(path.read_bytes(), kind, path)


def read_lines(path: Path, kind: type[T]) -> list[T]:
    """Read a JSON Lines file as a list of records of this type."""
    return list(each_line(path, kind))


def each_line(path: Path, kind: type[T]) -> Iterator[T]:
    """Yield the records of a JSON Lines file one at a time."""
    with path.open("rb") as file:
        for line in file:
            if line.strip():
                yield decode_record(line, kind, path)


def decode_record(content: bytes, kind: type[T], path: Path) -> T:
    """Decode JSON that was read from `path`, and name that file if the JSON is not a valid `kind`."""
    try:
        return msgspec.json.decode(content, type=kind)
    except msgspec.DecodeError as error:
        raise TrailbenchError(f"{path} is damaged or from a later release ({error}). Delete it and rerun.") from error


def digest(value: object) -> str:
    """Return the SHA-256 of a value's JSON. The order of keys counts, as it does to a model that reads a schema."""
    return hashlib.sha256(msgspec.json.encode(value)).hexdigest()


def file_digest(path: Path) -> str:
    """Return the SHA-256 of a file's content."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
