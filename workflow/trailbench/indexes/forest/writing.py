"""A forest that can be written to. It is a private copy of the built one, with a journal's writes laid over it."""

import sqlite3
import threading
from collections.abc import Set
from datetime import UTC, datetime
from functools import cache
from pathlib import Path
from typing import Literal

from msgspec.structs import replace

from trailbench.errors import Failure, TrailbenchError
from trailbench.indexes.forest import passports
from trailbench.indexes.forest.bodies import add_bodies
from trailbench.indexes.forest.catalogue import Forest, add_links, add_nodes, remove_passport
from trailbench.indexes.forest.nodes import Draft
from trailbench.records.documents import Passage
from trailbench.records.forests import Link, Passport
from trailbench.records.writes import Address, Write
from trailbench.storage import append_line, locked, read_journal, write_lines

LONGEST_NOTE = 20_000
LONGEST_LINE = 300
# The ids of agents' notes begin with this. No file's id does, since hidden folders are not read.
NOTES = ".notes"
_FORGOTTEN = "(deleted)"


class WritableForest(Forest):
    """A forest with agents' writes. A write that is made returns its number. A refused one raises `TrailbenchError`."""

    def __init__(self, built: Forest, journal: Path, only: frozenset[str] | None = None) -> None:
        """`only` names the documents, if `built` is part of a forest. Writes about any other are then not seen."""
        self._journal = journal
        self._built = built.database
        self._only = only
        super().__init__(self._built, built.language)
        self.numbers_in_whole = built.numbers_in_whole
        self._summaries = cache(_summary_of_note)
        self.turn = threading.RLock()
        """The lock to hold while reading the forest, if another thread may write."""
        self._writes: list[Write] = []
        self._orphaned: set[int] = set()
        """The numbers of the writes whose nodes are gone."""
        self._undone: set[int] = set()
        self._journal_size = 0
        self.refresh()

    def add_note(self, title: str, text: str, document: str | None = None) -> int:
        """Add a note as a new document below the root. Only those who may see all that its writer could will see it."""
        seen = [document] if document else self._only
        drawn_from = None if seen is None else sorted(seen)
        title = _line(title)
        text = text.strip()
        if not title or not text or len(text) > LONGEST_NOTE:
            raise TrailbenchError(f"a note needs a title, and a text of up to {LONGEST_NOTE:,} characters.")
        _check_contract(self._note(title, text, 0).summary)
        return self._record(Write("note", _now(), title=title, text=text, drawn_from=drawn_from))

    def link(self, source: int, target: int, reason: str = "") -> int:
        """Link one node to another that it does not link to yet."""
        ends = [self._address(source), self._address(target)]
        linked = {link.target for link in self.links(self.node(source), self.node(0))}
        if source == target or target in linked:
            raise TrailbenchError("those nodes are linked already, or are the same.")
        return self._record(Write("link", _now(), ends, text=_line(reason)))

    def correct(self, node: int, text: str, field: Literal["summary", "aliases", "tags"] = "summary") -> int:
        """Replace one field of a node's passport."""
        if field == "summary":
            summary = " ".join(text.split())
            _check_contract(summary)
            return self._record(Write(field, _now(), [self._address(node)], text=summary))
        return self._record(Write(field, _now(), [self._address(node)], text=_line(text)))

    def undo(self, number: int, document: str | None = None) -> int:
        """Take back the write of this number, unless it is an undo or was taken back already."""
        self.refresh()
        exists = 0 < number <= len(self._writes) and self._is_seen(self._writes[number - 1], document)
        if not exists or number in self._undone or self._writes[number - 1].undoes:
            raise TrailbenchError(f"there is no write {number} to take back.")
        return self._record(Write("undo", _now(), undoes=number))

    def history(self, document: str | None = None) -> list[str]:
        """Return a line for each write other than an undo, which says if the write no longer applies."""
        self.refresh()
        undone = self._undone
        lines = []
        for number, write in enumerate(self._writes, 1):
            if write.undoes or not self._is_seen(write, document):
                continue
            subject = write.title or " → ".join(_named(address) for address in write.nodes)
            line = f"{number}. {write.action}: {subject}"
            if number in undone:
                line += " (undone)"
            elif number in self._orphaned:
                line += " (its node is gone)"
            lines.append(line)
        return lines

    def refresh(self) -> None:
        """Apply the journal's new writes, from this process or another. After an undo, apply all of them afresh."""
        with self.turn:
            size = self._journal.stat().st_size if self._journal.exists() else 0
            if size == self._journal_size:
                return
            applied = self._writes
            self._writes = read_journal(self._journal, Write)
            self._journal_size = size

            pending = self._writes[len(applied) :]
            was_rewritten = self._writes[: len(applied)] != applied
            if not applied or was_rewritten or any(write.undoes for write in pending):
                self._orphaned = set()
                self.remarks = {}
                self.reopen(self._built.copy())
                applied = []
                pending = self._writes

            self._undone = {write.undoes for write in self._writes}
            with self.database.turn() as database, database:
                for number, write in enumerate(pending, len(applied) + 1):
                    if self._is_seen(write):
                        self._apply(database, number, write)
                        self.node.cache_clear()
            self.frequency.cache_clear()

    def _is_seen(self, write: Write, document: str | None = None) -> bool:
        """Say whether all that a write is about lies within this forest, or within one document of it."""
        allowed = {document} if document else self._only
        if allowed is None:
            return True
        if write.action == "note":
            return write.drawn_from is not None and allowed.issuperset(write.drawn_from)
        for address in write.nodes:
            note_number = address.document.removeprefix(f"{NOTES}/")
            is_note = note_number != address.document
            if not (
                self._is_seen(self._writes[int(note_number) - 1], document) if is_note else address.document in allowed
            ):
                return False
        return True

    def _record(self, write: Write) -> int:
        """Append a write to the journal, apply it, and return its number."""
        with self.turn, locked(self._journal) as file:
            append_line(file, write)
            self.refresh()
            return len(self._writes)

    def _apply(self, database: sqlite3.Connection, number: int, write: Write) -> None:
        """Make one write's change to the database, unless it is undone or a node that it names is gone."""
        if write.action == "note":
            self._apply_note(database, number, write)
            return
        if write.action == "undo" or number in self._undone:
            return
        nodes = [node for node in map(self._find, write.nodes) if node is not None]
        if len(nodes) < len(write.nodes):
            self._orphaned.add(number)
        elif write.action == "link":
            source = nodes[0]
            target = nodes[1]
            add_links(database, [Link(source, target, "model", write.text)])
            if write.text:
                self._remark(source, f"Why it links to {self.node(target).title}", write.text)
        else:
            old = self.node(nodes[0])
            remove_passport(database, old, self.language)
            add_nodes(database, [replace(old, **{write.action: write.text})], self.language)
            if write.action == "summary":
                self._remark(old.id, "Corrected", write.text)

    def _remark(self, node: int, label: str, text: str) -> None:
        self.remarks.setdefault(node, {})[label] = text

    def _apply_note(self, database: sqlite3.Connection, number: int, write: Write) -> None:
        """Add a note's node and text. An undone note leaves an empty node, so that later notes keep their ids."""
        node = self._note(write.title, write.text, number)
        database.execute("UPDATE nodes SET last = ? WHERE id = 0", (node.id,))
        if number in self._undone:
            add_nodes(database, [Passport(node.id, node.id, None, "folder", "", 0, 0, "")], self.language)
            return
        add_nodes(database, [node], self.language)
        self.require_bodies()
        row = database.execute("INSERT INTO texts VALUES (NULL, ?, 1, 0, ?)", (node.id, write.text)).lastrowid
        add_bodies(database, [(row or 0, write.text)])

    def _note(self, title: str, text: str, number: int) -> Passport:
        """Return the passport of the note that write `number` adds, with the next free id."""
        node_id = self.node(0).last + 1
        name = f"{NOTES}/{number}"
        node = Passport(node_id, node_id, 0, "document", name, 1, 1, title, tags="written by an agent")
        node.summary = self._summaries(title, text)
        return node

    def _address(self, number: int) -> Address:
        """Return the address by which the journal names a node, or refuse a node that has no address of its own."""
        self.refresh()
        exists = 0 <= number <= self.node(0).last
        if not exists or not self.node(number).document:
            raise TrailbenchError(f"#{number} is no document or section.")
        node = self.node(number)
        address = Address(node.document, self._headings(node), node.start)
        if self._find(address) != number:
            raise TrailbenchError(f"#{number} has the title and page of another node. Write to their parent.")
        return address

    def _headings(self, node: Passport) -> list[str]:
        """Return the titles of the sections from the document down to this node."""
        if node.kind != "section":
            return []
        parent = self.node(node.parent or 0)
        return [*self._headings(parent), node.title]

    def _find(self, address: Address) -> int | None:
        """Return the node at an address, if there is exactly one."""
        try:
            nodes = [self.scope(address.document)]
        except Failure:
            return None
        for heading in address.headings:
            children = [child for node in nodes for child in self.children(node)]
            nodes = [child for child in children if child.title == heading]
        if len(nodes) > 1:
            nodes = [node for node in nodes if node.start == address.page]
        return nodes[0].id if len(nodes) == 1 else None


def _summary_of_note(title: str, text: str) -> str:
    passport = Passport(0, 0, 0, "document", NOTES, 1, 1, title, tags="written by an agent")
    summary, _ = passports.extract(Draft(passport, [Passage(NOTES, 1, text)], material=" ".join(text.split())))
    return summary


def forget_documents(journal: Path, documents: Set[str]) -> None:
    """Blank the headings and words in the journal that are about these documents. Each write keeps its number."""
    if not journal.exists():
        return
    with locked(journal):
        writes = read_journal(journal, Write)
        concerned = [write for write in writes if any(address.document in documents for address in write.nodes)]
        for write in concerned:
            write.nodes = [Address(address.document, [_FORGOTTEN], 0) for address in write.nodes]
            write.text = ""
        if concerned:
            write_lines(journal, writes)


def _named(address: Address) -> str:
    return " > ".join([address.document, *address.headings])


def _check_contract(summary: str) -> None:
    """Refuse a summary that breaks the passport's contract."""
    reason = passports.breach(summary)
    if reason:
        raise TrailbenchError(f"the summary breaks the passport's contract: {reason}")


def _line(text: str) -> str:
    """Return the text on one line, or refuse it if it is too long."""
    line = " ".join(text.split())
    if len(line) > LONGEST_LINE:
        raise TrailbenchError(f"a title, a reason or a list of names has at most {LONGEST_LINE} characters.")
    return line


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")
