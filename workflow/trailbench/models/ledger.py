"""`ledger.jsonl`: the append-only record of money spent."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import BinaryIO

import msgspec
from filelock import FileLock

from trailbench.errors import TrailbenchError
from trailbench.layout import LEDGER, RUNTIME
from trailbench.records.stored import Stored


class Entry(Stored):
    """A `hold` is written before a call, for the most that it can cost. The `spend` of the same `call` replaces it."""

    kind: str
    call: str = ""
    model: str = ""
    usd: float = 0.0
    time: datetime = msgspec.field(default_factory=lambda: datetime.now(UTC).replace(microsecond=0))


class Ledger:
    """Safe between processes. Threads must take turns."""

    def __init__(self, path: Path = LEDGER) -> None:
        self._path = path
        self._lock = FileLock(path.parent / RUNTIME / "ledger.lock")
        self._offset = self._lines = 0
        self._spent = 0.0
        self._holds: dict[str, float] = {}

    def total(self) -> float:
        """All that has been spent. A call that never reported back counts at its hold."""
        if self._path.exists():
            with self._open("rb") as file:
                self._read_on(file)
        return self._spent + sum(self._holds.values())

    def append(self, entry: Entry) -> None:
        with self._open("a+b") as file:
            if file.tell():
                file.seek(-1, os.SEEK_END)
                if file.read() != b"\n":
                    file.write(b"\n")
            file.write(msgspec.json.encode(entry) + b"\n")

    def append_within(self, entry: Entry, limit: float) -> bool:
        """Appends the entry, unless it would take the total past `limit`."""
        with self._lock:
            fits = self.total() + entry.usd <= limit
            if fits:
                self.append(entry)
            return fits

    @contextmanager
    def _open(self, mode: str) -> Iterator[BinaryIO]:
        with self._lock, self._path.open(mode) as file:
            yield file  # type: ignore[misc]

    def _read_on(self, file: BinaryIO) -> None:
        file.seek(self._offset)
        for line in file:
            if text := line.decode("utf-8-sig", errors="replace").strip():
                self._count(text)
            self._lines += 1
            self._offset += len(line)

    def _count(self, line: str) -> None:
        try:
            entry = msgspec.json.decode(line, type=Entry)
        except msgspec.DecodeError as error:
            raise TrailbenchError(f"{self._path}, line {self._lines + 1}, is not a ledger entry: {error}") from error
        if entry.kind == "hold":
            self._holds[entry.call] = entry.usd
        elif entry.kind == "spend":
            self._holds.pop(entry.call, None)
            self._spent += entry.usd
