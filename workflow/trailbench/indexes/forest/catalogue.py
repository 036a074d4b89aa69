"""A built forest, in SQLite. Text from users and models is only ever a bound value, or a quoted search term."""

import sqlite3
import threading
from collections.abc import Iterable, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any, Literal

from msgspec.structs import astuple

from trailbench.documents.markdown import is_index
from trailbench.errors import Failure
from trailbench.indexes.forest.bodies import Phrase, index_bodies
from trailbench.indexes.forest.mentions import name_key, phrases
from trailbench.records.documents import Page, Passage
from trailbench.records.forests import Link, Passport
from trailbench.storage import open_database
from trailbench.text.languages import Language
from trailbench.text.terms import stemmed, stopwords, words

Weighting = Literal["flat", "weighted"]

_WEIGHTS: dict[Weighting, str] = {"flat": "1, 1, 1, 1", "weighted": "4, 3, 2, 1"}
MOST_TERMS = 32
# Scoring takes time for every passport that matches. Terms join a search, rarest first, until this many would.
MOST_MATCHES = 2000
_SCHEMA = """
CREATE TABLE nodes (id INTEGER PRIMARY KEY, last, parent, kind, document, start, end, title, aliases, tags, summary);
CREATE TABLE texts (id INTEGER PRIMARY KEY, node, page, start, text);
CREATE TABLE names (name, node, PRIMARY KEY (name, node)) WITHOUT ROWID;
CREATE TABLE links (source, target, kind, context, PRIMARY KEY (source, target)) WITHOUT ROWID;
CREATE VIRTUAL TABLE passports USING fts5(
    title, aliases, tags, summary, content='', tokenize='{porter} unicode61 remove_diacritics 2'
);
"""
_INDEXES = """
INSERT INTO passports (passports) VALUES ('optimize');
CREATE INDEX children ON nodes (parent);
CREATE INDEX documents ON nodes (document) WHERE kind IN ('document', 'table');
CREATE INDEX texts_of ON texts (node);
CREATE INDEX inbound ON links (target);
"""


def store(
    database: sqlite3.Connection,
    nodes: Sequence[tuple[Passport, list[Passage]]],
    links: Iterable[Link],
    language: Language = "english",
) -> None:
    database.executescript(_SCHEMA.format(porter="porter" if language == "english" else ""))
    add_nodes(database, [node for node, _ in nodes], language)
    texts = list(enumerate((node.id, passage) for node, passages in nodes for passage in passages))
    database.executemany(
        "INSERT INTO texts VALUES (?,?,?,?,?)", ((row, node, p.page, p.start, p.text) for row, (node, p) in texts)
    )
    index_bodies(database, ((row, passage.text) for row, (_, passage) in texts))
    add_links(database, links)
    database.executescript(_INDEXES)


def add_nodes(database: sqlite3.Connection, nodes: Sequence[Passport], language: Language) -> None:
    database.executemany("INSERT INTO nodes VALUES (?,?,?,?,?,?,?,?,?,?,?)", map(astuple, nodes))
    sql = "INSERT INTO passports (rowid, title, aliases, tags, summary) VALUES (?,?,?,?,?)"
    database.executemany(sql, (_fields(node, language) for node in nodes))
    roots = (node for node in nodes if node.kind in ("document", "table"))
    names = {(name_key(name), node.id) for node in roots for name in (node.title, *node.aliases.split("; ")) if name}
    database.executemany("INSERT INTO names VALUES (?,?)", sorted(names))


def remove_passport(database: sqlite3.Connection, node: Passport, language: Language) -> None:
    """Its text and links stay."""
    sql = "INSERT INTO passports (passports, rowid, title, aliases, tags, summary) VALUES ('delete',?,?,?,?,?)"
    database.execute(sql, _fields(node, language))
    database.execute("DELETE FROM nodes WHERE id = ?", (node.id,))
    database.execute("DELETE FROM names WHERE node = ?", (node.id,))


def _fields(node: Passport, language: Language) -> tuple[int | str, ...]:
    return node.id, *(_searchable(text, language) for text in (node.title, node.aliases, node.tags, node.summary))


def add_links(database: sqlite3.Connection, links: Iterable[Link]) -> None:
    database.executemany("INSERT OR IGNORE INTO links VALUES (?,?,?,?)", map(astuple, links))


def _searchable(text: str, language: Language) -> str:
    """SQLite stems English by itself."""
    if language == "english" and text.isascii():
        return text
    return " ".join(words(text)) if language == "english" else stemmed(text, language)


class Forest:
    """Read-only, and safe between threads. A `scope` is the node below which to look."""

    def __init__(self, path: Path, language: Language = "english") -> None:
        self.language = language
        self.remarks: dict[int, dict[str, str]] = {}
        """What agents have written about each node, which its text does not say. A built forest has none."""
        self.reopen(path)

    def reopen(self, path: Path) -> None:
        """Forgets all that it has read."""
        self._path = path
        self._local = threading.local()
        self.node = lru_cache(4096)(self._node)
        self.frequency = lru_cache(4096)(self._frequency)

    def search_words(self, text: str) -> list[str]:
        every = list(dict.fromkeys(words(text)))
        return ([word for word in every if word not in stopwords(self.language, many=True)] or every)[:MOST_TERMS]

    def scope(self, document: str | None) -> Passport:
        sql = "SELECT id FROM nodes WHERE document = ? AND kind IN ('document', 'table')"
        if not (rows := self._rows(sql, document) if document else [(0,)]):
            raise Failure("unreadable_document", f"{document} is not in the forest")
        return self.node(rows[0][0])

    def at(self, document: str, page: int, title: str) -> int | None:
        """The node that a trail names, if the forest still has it. Before documents had parts, all was on page 1."""
        sql = """SELECT node.id FROM nodes AS root JOIN nodes AS node ON node.id BETWEEN root.id AND root.last
                 WHERE root.document = ?1 AND root.kind IN ('document', 'table') AND ?2 IN (1, node.start)
                 AND node.title = ?3 ORDER BY node.start = ?2 DESC, node.id DESC LIMIT 1"""
        return next((number for (number,) in self._rows(sql, document, page, title)), None)

    def called(self, name: str, scope: Passport) -> Passport | None:
        """The one document with this id, title or alias."""
        sql = """SELECT id FROM nodes WHERE document = ? AND kind IN ('document', 'table')
                 UNION SELECT node FROM names WHERE name = ?"""
        found = [
            row[0]
            for row in self._rows(sql, name.removesuffix(".md"), name_key(name))
            if scope.id <= row[0] <= scope.last
        ]
        return self.node(found[0]) if len(found) == 1 else None

    def nodes(self) -> list[Passport]:
        return [Passport(*row) for row in self._rows("SELECT * FROM nodes")]

    def children(self, node: Passport) -> list[Passport]:
        return [Passport(*row) for row in self._rows("SELECT * FROM nodes WHERE parent = ? ORDER BY id", node.id)]

    def links(self, node: Passport, scope: Passport, *, inbound: bool = False) -> list[Link]:
        near, far = ("target", "source") if inbound else ("source", "target")
        sql = f"SELECT * FROM links WHERE {near} = ? AND {far} BETWEEN ? AND ?"
        return [Link(*row) for row in self._rows(sql, node.id, scope.id, scope.last)]

    def count_links(self, node: int) -> int:
        """How many lead to it."""
        return int(self._rows("SELECT count(*) FROM links WHERE target = ?", node)[0][0])

    def count_broken_links(self) -> int:
        sql = """SELECT count(*) FROM links
                 WHERE source NOT IN (SELECT id FROM nodes) OR target NOT IN (SELECT id FROM nodes)"""
        return int(self._rows(sql)[0][0])

    def texts(self, node: Passport, *, below: bool = True) -> list[Passage]:
        """Its text in order, with that of its descendants unless `below` is off."""
        sql = "SELECT page, text, start FROM texts WHERE node BETWEEN ? AND ? ORDER BY id"
        return [Passage(node.document, *row) for row in self._rows(sql, node.id, node.last if below else node.id)]

    def holding(self, page: Page) -> list[int]:
        """The nodes with text of their own on a page, the one with most first."""
        root = self.scope(page.document)
        sql = "SELECT node FROM texts WHERE node BETWEEN ? AND ? AND page = ? ORDER BY length(text) DESC, node"
        return [number for (number,) in self._rows(sql, root.id, root.last, page.page)]

    def named(self, text: str, scope: Passport) -> list[tuple[str, int]]:
        """The documents whose title or alias stands in the text, each with that name."""
        keys = list(dict.fromkeys(phrases(text[:1000])))
        sql = f"SELECT name, node FROM names WHERE name IN ({','.join('?' * len(keys))}) AND node BETWEEN ? AND ?"
        return self._rows(sql, *keys, scope.id, scope.last)

    def match(self, text: str, scope: Passport, count: int, weighting: Weighting) -> list[tuple[int, float]]:
        """Nodes by BM25 over their passports, best first, with their scores."""
        terms: list[str] = []
        matches = 0.0
        share = (scope.last - scope.id + 1) / (self.node(0).last + 1)
        for word in sorted(self.search_words(text), key=self.frequency):
            matches += self.frequency(word) * share
            if terms and matches > MOST_MATCHES:
                break
            terms += [self._quoted(word)] if self.frequency(word) else []
        sql = f"""SELECT rowid, -bm25(passports, {_WEIGHTS[weighting]}) AS score FROM passports
                  WHERE passports MATCH ? AND rowid BETWEEN ? AND ? ORDER BY score DESC, rowid LIMIT ?"""
        return self._rows(sql, " OR ".join(terms), scope.id, scope.last, count) if terms else []

    def containing(self, text: str, scope: Passport, count: int, skip: int = 0) -> list[tuple[Passport, Passage, int]]:
        """Where bodies have the phrase: the node, its text on that page, and the place."""
        phrase, found = Phrase(text), []
        for row in self._matching(phrase, scope, skip + count)[skip:]:
            ((number, page, body, start),) = self._rows("SELECT node, page, text, start FROM texts WHERE id = ?", row)
            found.append((node := self.node(number), Passage(node.document, page, body, start), phrase.place(body)))
        return found

    def count_containing(self, text: str, scope: Passport, most: int) -> int:
        return len(self._matching(Phrase(text), scope, most))

    def _matching(self, phrase: Phrase, scope: Passport, most: int) -> list[int]:
        if not self._rows("SELECT 1 FROM pragma_table_info('bodies')"):  # as release 0.1 built it
            with self._local.database as database:
                index_bodies(database, self._rows("SELECT id, text FROM texts"), "temp")
        sql = """SELECT rowid FROM bodies WHERE bodies MATCH ?
                 AND rowid >= (SELECT id FROM texts WHERE node >= ? ORDER BY node, id LIMIT 1)
                 AND rowid <= (SELECT id FROM texts WHERE node <= ? ORDER BY node DESC, id DESC LIMIT 1) LIMIT ?"""
        return [row for (row,) in self._rows(sql, phrase.query, scope.id, scope.last, most)] if phrase.query else []

    def is_signpost(self, number: int) -> bool:
        """Whether it is a folder, or a note that only lists links."""
        node = self.node(number)
        if node.kind != "document":
            return not node.document
        lists = self._rows("SELECT text FROM texts WHERE node = ? AND instr(text, ' [') LIMIT 1", number)
        return any(is_index(text) for (text,) in lists)

    def _node(self, number: int) -> Passport:
        return Passport(*self._rows("SELECT * FROM nodes WHERE id = ?", number)[0])

    def _frequency(self, word: str) -> int:
        """How many passports have a word of `search_words`, in any form."""
        return int(self._rows("SELECT count(*) FROM passports WHERE passports MATCH ?", self._quoted(word))[0][0])

    def _quoted(self, word: str) -> str:
        return f'"{_searchable(word, self.language)}"'

    def _rows(self, sql: str, *values: object) -> list[Any]:
        if not hasattr(self._local, "database"):
            self._local.database = open_database(self._path)
        rows: list[Any] = self._local.database.execute(sql, values).fetchall()
        return rows
