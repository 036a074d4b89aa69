"""A forest that can be written to. It is a private copy of the built one, with a journal's writes laid over it."""

import shutil
import sqlite3
import threading
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal
from uuid import uuid4

from msgspec.structs import replace

from trailbench.errors import Failure, TrailbenchError
from trailbench.indexes.forest import passports
from trailbench.indexes.forest.bodies import add_bodies, index_bodies
from trailbench.indexes.forest.catalogue import Forest, add_links, add_nodes, remove_passport
from trailbench.indexes.forest.nodes import Draft
from trailbench.records.documents import Passage
from trailbench.records.forests import Link, Passport
from trailbench.records.writes import Address, Write
from trailbench.storage import append_line, locked, read_journal
from trailbench.text.languages import Language

LONGEST_NOTE, LONGEST_LINE = 20_000, 300
# No file's id begins so, since hidden folders are not read.
NOTES = ".notes"


class WritableForest(Forest):
    """A write that is refused raises `TrailbenchError`. One that is made returns its number."""

    def __init__(self, built: Path, language: Language, journal: Path) -> None:
        self._folder, self._journal = TemporaryDirectory(prefix="trailbench-"), journal
        # A rebuild must not renumber the nodes under an agent that is at work.
        self._built = Path(shutil.copyfile(built, Path(self._folder.name, "built.sqlite")))
        super().__init__(self._built, language)
        self.turn = threading.RLock()
        """Whoever reads it while another thread may write holds this."""
        self._writes: list[Write] = []
        self._lapsed: set[int] = set()
        self._size = 0
        self.refresh()

    def add_note(self, title: str, text: str) -> int:
        if not (title := _line(title)) or not (text := text.strip()) or len(text) > LONGEST_NOTE:
            raise TrailbenchError(f"a note needs a title, and a text of up to {LONGEST_NOTE:,} characters.")
        _keep_contract(self._note(title, text, 0).summary)
        return self._record(Write("note", _now(), title=title, text=text))

    def link(self, source: int, target: int, reason: str = "") -> int:
        ends = [self._address(source), self._address(target)]
        if source == target or any(link.target == target for link in self.links(self.node(source), self.node(0))):
            raise TrailbenchError("those nodes are linked already, or are the same.")
        return self._record(Write("link", _now(), ends, text=_line(reason)))

    def correct(self, node: int, text: str, field: Literal["summary", "aliases", "tags"] = "summary") -> int:
        if field == "summary":
            _keep_contract(text := " ".join(text.split()))
        return self._record(
            Write(field, _now(), [self._address(node)], text=text if field == "summary" else _line(text))
        )

    def undo(self, number: int) -> int:
        self.refresh()
        if not 0 < number <= len(self._writes) or number in self._undone or self._writes[number - 1].undoes:
            raise TrailbenchError(f"there is no write {number} to take back.")
        return self._record(Write("undo", _now(), undoes=number))

    def history(self) -> list[str]:
        self.refresh()
        states = dict.fromkeys(self._lapsed, " (its node is gone)") | dict.fromkeys(self._undone, " (undone)")
        return [
            f"{number}. {each.action}: {each.title or ' → '.join(map(_named, each.nodes))}{states.get(number, '')}"
            for number, each in enumerate(self._writes, 1)
            if not each.undoes
        ]

    def refresh(self) -> None:
        """Takes in what has been written since, here or by another process. After an undo, it starts afresh."""
        with self.turn:
            if (size := self._journal.stat().st_size if self._journal.exists() else 0) == self._size:
                return
            before, self._writes, self._size = self._writes, read_journal(self._journal, Write), size
            if (
                not before
                or self._writes[: len(before)] != before
                or any(x.undoes for x in self._writes[len(before) :])
            ):
                before, self._lapsed, self.remarks, old = [], set(), {}, self._path
                self.reopen(Path(shutil.copyfile(self._built, Path(self._folder.name, f"{uuid4()}.sqlite"))))
                if old != self._built:
                    old.unlink()
            for number, write in list(enumerate(self._writes, 1))[len(before) :]:
                with closing(sqlite3.connect(self._path)) as database, database:
                    self._apply(database, number, write)
                self.reopen(self._path)

    @property
    def _undone(self) -> set[int]:
        return {write.undoes for write in self._writes}

    def _record(self, write: Write) -> int:
        with self.turn, locked(self._journal) as file:
            append_line(file, write)
            self.refresh()
            return len(self._writes)

    def _apply(self, database: sqlite3.Connection, number: int, write: Write) -> None:
        found = [node for node in map(self._find, write.nodes) if node is not None]
        if write.action == "note":
            self._add(database, self._note(write.title, write.text, number), write.text, number in self._undone)
        elif write.action == "undo" or number in self._undone:
            return
        elif len(found) < len(write.nodes):
            self._lapsed.add(number)
        elif write.action == "link":
            add_links(database, [Link(found[0], found[1], "model", write.text)])
            if write.text:
                self.remarks.setdefault(found[0], {})[f"Why it links to {self.node(found[1]).title}"] = write.text
        else:
            remove_passport(database, old := self.node(found[0]), self.language)
            add_nodes(database, [replace(old, **{write.action: write.text})], self.language)
            if write.action == "summary":
                self.remarks.setdefault(old.id, {})["Corrected"] = write.text

    def _add(self, database: sqlite3.Connection, node: Passport, text: str, undone: bool) -> None:
        """An undone note keeps its number, so that the others keep theirs."""
        database.execute("UPDATE nodes SET last = ? WHERE id = 0", (node.id,))
        add_nodes(
            database, [Passport(node.id, node.id, None, "folder", "", 0, 0, "") if undone else node], self.language
        )
        if not undone:
            if not database.execute("SELECT 1 FROM pragma_table_info('bodies')").fetchone():  # as release 0.1 built it
                index_bodies(database, database.execute("SELECT id, text FROM texts").fetchall())
            row = database.execute("INSERT INTO texts VALUES (NULL, ?, 1, 0, ?)", (node.id, text)).lastrowid
            add_bodies(database, [(row or 0, text)])

    def _note(self, title: str, text: str, number: int) -> Passport:
        place, name = self.node(0).last + 1, f"{NOTES}/{number}"
        node = Passport(place, place, 0, "document", name, 1, 1, title, tags="written by an agent")
        node.summary = passports.extract(Draft(node, [Passage(name, 1, text)], " ".join(text.split())))[0]
        return node

    def _address(self, number: int) -> Address:
        self.refresh()
        if not 0 <= number <= self.node(0).last or not (node := self.node(number)).document:
            raise TrailbenchError(f"#{number} is no document or section.")
        if self._find(address := Address(node.document, self._headings(node), node.start)) != number:
            raise TrailbenchError(f"#{number} has the title and page of another node. Write to their parent.")
        return address

    def _headings(self, node: Passport) -> list[str]:
        return [*self._headings(self.node(node.parent or 0)), node.title] if node.kind == "section" else []

    def _find(self, address: Address) -> int | None:
        try:
            nodes = [self.scope(address.document)]
        except Failure:
            return None
        for heading in address.headings:
            nodes = [child for node in nodes for child in self.children(node) if child.title == heading]
        nodes = [node for node in nodes if len(nodes) == 1 or node.start == address.page]
        return nodes[0].id if len(nodes) == 1 else None


def _named(address: Address) -> str:
    return " > ".join([address.document, *address.headings])


def _keep_contract(summary: str) -> None:
    if reason := passports.breach(summary):
        raise TrailbenchError(f"the summary breaks the passport's contract: {reason}")


def _line(text: str) -> str:
    if len(line := " ".join(text.split())) > LONGEST_LINE:
        raise TrailbenchError(f"a title, a reason or a list of names has at most {LONGEST_LINE} characters.")
    return line


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")
