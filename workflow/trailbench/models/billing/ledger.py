"""`ledger.jsonl`: the append-only record of money spent, and of what must not be rewritten once results exist."""

from datetime import UTC, datetime
from pathlib import Path
from typing import Any, BinaryIO

import msgspec

from trailbench.errors import TrailbenchError
from trailbench.layout import LEDGER
from trailbench.records.stored import Stored
from trailbench.storage import append_line, is_torn, locked


def _now() -> datetime:
    return datetime.now(UTC).replace(microsecond=0)


class Entry(Stored):
    """A `hold` is written before a call, for the most that it can cost. The `spend` of the same `call` replaces it."""

    kind: str
    call: str = ""
    model: str = ""
    usd: float = 0.0
    time: datetime = msgspec.field(default_factory=_now)


class Note(Stored):
    """Any other line: the `criteria` that a run started with, the first `results`, an `unseen` corpus's first score."""

    kind: str
    content: dict[str, Any] = msgspec.field(default_factory=dict)
    time: datetime = msgspec.field(default_factory=_now)


class Ledger:
    """Safe between processes. Threads must take turns."""

    def __init__(self, path: Path = LEDGER) -> None:
        self._path = path
        self._offset = self._lines = 0
        self._spent = 0.0
        self._notes: list[Note] = []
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
            append_line(file, entry)
            return True

    def note(self, note: Note) -> None:
        with locked(self._path) as file:
            append_line(file, note)

    def notes(self, *kinds: str) -> list[Note]:
        self.total()
        return [note for note in self._notes if note.kind in kinds]

    def _total(self, file: BinaryIO) -> float:
        file.seek(self._offset)
        for line in file:
            text = line.decode("utf-8-sig", errors="replace").strip()
            # A torn hold was for a call that was never made, and a torn spend leaves its hold standing.
            if text and not is_torn(line, f"{self._path}, line {self._lines + 1}"):
                self._count(text)
            self._lines += 1
            self._offset += len(line)
        return self._spent + sum(self._holds.values())

    def _count(self, line: str) -> None:
        try:
            entry = msgspec.json.decode(line, type=Entry)
            if entry.kind not in ("hold", "spend"):
                self._notes.append(msgspec.json.decode(line, type=Note))
        except msgspec.DecodeError as error:
            raise TrailbenchError(f"{self._path}, line {self._lines + 1}, is not a ledger entry: {error}") from error
        if entry.kind == "hold":
            self._holds[entry.call] = entry.usd
        elif entry.kind == "spend":
            self._holds.pop(entry.call, None)
            self._spent += entry.usd
