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
    """A line of the ledger about money.

    A `hold` is written before a call, for the most that it can cost. The `spend` of the same `call` replaces it.
    """

    kind: str
    call: str = ""
    model: str = ""
    usd: float = 0.0
    time: datetime = msgspec.field(default_factory=_now)


class Note(Stored):
    """Any other line of the ledger.

    It records the `criteria` that a run started with, the first `results`, or an `unseen` corpus's first score.
    """

    kind: str
    content: dict[str, Any] = msgspec.field(default_factory=dict)
    time: datetime = msgspec.field(default_factory=_now)


class Ledger:
    """Reads the ledger's file and appends to it. Processes may share the file, but threads must take turns."""

    def __init__(self, path: Path = LEDGER) -> None:
        self._path = path
        self._bytes_read = 0
        self._lines_read = 0
        self._spent = 0.0
        self._notes: list[Note] = []
        self._holds: dict[str, float] = {}

    def total(self) -> float:
        """Return all that has been spent, in US dollars. A call that never reported back counts at its hold."""
        if not self._path.exists():
            return 0.0
        with locked(self._path) as file:
            return self._total(file)

    def append(self, entry: Entry, limit: float | None = None) -> bool:
        """Append the entry unless it would take the total past `limit`, and say whether it was appended."""
        with locked(self._path) as file:
            if limit is not None and self._total(file) + entry.usd > limit:
                return False
            append_line(file, entry)
            return True

    def note(self, note: Note) -> None:
        """Append a note."""
        with locked(self._path) as file:
            append_line(file, note)

    def notes(self, *kinds: str) -> list[Note]:
        """Return the notes of these kinds, oldest first."""
        self.total()  # this also collects the notes that have not been read yet
        return [note for note in self._notes if note.kind in kinds]

    def _total(self, file: BinaryIO) -> float:
        """Read the lines that were appended since the last call, and return the new total."""
        file.seek(self._bytes_read)
        for line in file:
            text = line.decode("utf-8-sig", errors="replace").strip()
            # A torn hold was for a call that was never made, and a torn spend leaves its hold in force.
            if text and not is_torn(line, f"{self._path}, line {self._lines_read + 1}"):
                self._count(text)
            self._lines_read += 1
            self._bytes_read += len(line)
        return self._spent + sum(self._holds.values())

    def _count(self, line: str) -> None:
        """Add one line to the holds, the money spent or the notes."""
        try:
            entry = msgspec.json.decode(line, type=Entry)
            if entry.kind not in ("hold", "spend"):
                self._notes.append(msgspec.json.decode(line, type=Note))
        except msgspec.DecodeError as error:
            number = self._lines_read + 1
            raise TrailbenchError(f"{self._path}, line {number}, is not a ledger entry: {error}") from error
        if entry.kind == "hold":
            self._holds[entry.call] = entry.usd
        elif entry.kind == "spend":
            self._holds.pop(entry.call, None)
            self._spent += entry.usd
