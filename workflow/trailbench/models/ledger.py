"""`ledger.jsonl`: the append-only record of money spent."""

import os
from datetime import UTC, datetime
from pathlib import Path
from typing import BinaryIO

import msgspec

from trailbench.errors import TrailbenchError
from trailbench.layout import LEDGER
from trailbench.records.stored import Stored
from trailbench.storage import locked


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
        self._offset = self._lines = 0
        self._spent = 0.0
        self._holds: dict[str, float] = {}

    def total(self) -> float:
        """All that has been spent. A call that never reported back counts at its hold."""
        if not self._path.exists():
            return 0.0
        with locked(self._path) as file:
            return self._total(file)

    def append(self, entry: Entry, limit: float | None = None) -> bool:
        """Appends the entry, unless it would take the total past `limit`."""
        with locked(self._path) as file:
            if limit is not None and self._total(file) + entry.usd > limit:
                return False
            if end := file.seek(0, os.SEEK_END):
                file.seek(end - 1)
                if file.read() != b"\n":  # an editor has been here
                    file.write(b"\n")
            file.write(msgspec.json.encode(entry) + b"\n")
            return True

    def _total(self, file: BinaryIO) -> float:
        file.seek(self._offset)
        for line in file:
            if text := line.decode("utf-8-sig", errors="replace").strip():
                self._count(text)
            self._lines += 1
            self._offset += len(line)
        return self._spent + sum(self._holds.values())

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
