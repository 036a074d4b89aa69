"""A built forest, in SQLite. Text from users and models is only ever a bound value, or a quoted search term."""

import sqlite3
from collections.abc import Iterable, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any, Literal

from msgspec.structs import astuple

from trailbench.documents.markdown import is_index
from trailbench.errors import Failure
from trailbench.indexes.forest.bodies import Phrase, index_bodies
from trailbench.indexes.forest.mentions import name_key, name_keys, phrases
from trailbench.records.documents import Page, Passage
from trailbench.records.forests import Link, Passport
from trailbench.storage import SharedDatabase, open_database
from trailbench.text.languages import Language
from trailbench.text.terms import stemmed, stopwords, words

Weighting = Literal["flat", "weighted"]

# BM25's weights for a passport's title, aliases, tags and summary.
_WEIGHTS: dict[Weighting, str] = {"flat": "1, 1, 1, 1", "weighted": "4, 3, 2, 1"}
MOST_TERMS = 32
# Scoring takes time for every passport that matches. Terms join a search, rarest first, until this many would.
MOST_MATCHES = 2000
# Names are looked for in only this many characters of a text.
NAMED_CHARACTERS = 1000
IN_MEMORY = 4096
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
    with_bodies: bool = True,
) -> None:
    """Write a forest into an empty database: each node with its own text, and the links."""
    database.executescript(_SCHEMA.format(porter="porter" if language == "english" else ""))
    add_nodes(database, [node for node, _ in nodes], language)
    texts = [(node.id, passage) for node, passages in nodes for passage in passages]
    rows = ((row, node, passage.page, passage.start, passage.text) for row, (node, passage) in enumerate(texts))
    database.executemany("INSERT INTO texts VALUES (?,?,?,?,?)", rows)
    if with_bodies:
        index_bodies(database, enumerate(passage.text for _, passage in texts))
    add_links(database, links)
    database.executescript(_INDEXES)


def add_nodes(database: sqlite3.Connection, nodes: Sequence[Passport], language: Language) -> None:
    """Add the nodes, and make their passports and the names of documents searchable."""
    database.executemany("INSERT INTO nodes VALUES (?,?,?,?,?,?,?,?,?,?,?)", map(astuple, nodes))
    sql = "INSERT INTO passports (rowid, title, aliases, tags, summary) VALUES (?,?,?,?,?)"
    database.executemany(sql, (_fields(node, language) for node in nodes))
    names: set[tuple[str, int]] = set()
    for node in nodes:
        if node.kind in ("document", "table"):
            names.update((key, node.id) for key in name_keys(node))
    database.executemany("INSERT INTO names VALUES (?,?)", sorted(names))


def remove_passport(database: sqlite3.Connection, node: Passport, language: Language) -> None:
    """Remove a node's passport and names. The node's text and links stay."""
    sql = "INSERT INTO passports (passports, rowid, title, aliases, tags, summary) VALUES ('delete',?,?,?,?,?)"
    database.execute(sql, _fields(node, language))
    database.execute("DELETE FROM nodes WHERE id = ?", (node.id,))
    database.execute("DELETE FROM names WHERE node = ?", (node.id,))


def _fields(node: Passport, language: Language) -> tuple[int | str, ...]:
    """Return a passport's row in the full-text index."""
    texts = [_searchable(text, language) for text in (node.title, node.aliases, node.tags, node.summary)]
    return node.id, *texts


def add_links(database: sqlite3.Connection, links: Iterable[Link]) -> None:
    """Add the links. Where one node already links to another, that link stays."""
    database.executemany("INSERT OR IGNORE INTO links VALUES (?,?,?,?)", map(astuple, links))


def _searchable(text: str, language: Language) -> str:
    """Return the text as the index of passports holds it. SQLite stems English by itself, and no other language."""
    if language != "english":
        return stemmed(text, language)
    if text.isascii():
        return text
    return " ".join(words(text))


class Forest:
    """A stored forest, which is read-only and safe between threads. A `scope` is the node below which to look."""

    def __init__(self, stored: Path | SharedDatabase, language: Language = "english") -> None:
        self.language = language
        self.remarks: dict[int, dict[str, str]] = {}
        """What agents have written about each node, which its text does not say. A built forest has none."""
        self.numbers_in_whole: list[int] | None = None
        """If this is part of a forest, the number that each node has in the whole."""
        self.reopen(SharedDatabase(open_database(stored)) if isinstance(stored, Path) else stored)

    def reopen(self, database: SharedDatabase) -> None:
        """Read from this database, and forget all that was read before."""
        self.database = database
        self._has_bodies = False
        self.node = lru_cache(IN_MEMORY)(self._node)
        self.frequency = lru_cache(IN_MEMORY)(self._frequency)

    def search_words(self, text: str) -> list[str]:
        """Return the text's distinct words, without stop words unless it has no others."""
        distinct = list(dict.fromkeys(words(text)))
        meaningful = [word for word in distinct if word not in stopwords(self.language, many=True)]
        return (meaningful or distinct)[:MOST_TERMS]

    def scope(self, document: str | None) -> Passport:
        """Return a document's node, or for None the root."""
        if not document:
            return self.node(0)
        numbers = self._column("SELECT id FROM nodes WHERE document = ? AND kind IN ('document', 'table')", document)
        if not numbers:
            raise Failure("unreadable_document", f"{document} is not in the forest")
        return self.node(numbers[0])

    def at(self, document: str, page: int, title: str) -> int | None:
        """Return the node that a trail names, if the forest still has it.

        Page 1 matches any page, since a trail from before documents had parts has every node on page 1.
        """
        sql = """SELECT node.id FROM nodes AS root JOIN nodes AS node ON node.id BETWEEN root.id AND root.last
                 WHERE root.document = ?1 AND root.kind IN ('document', 'table') AND ?2 IN (1, node.start)
                 AND node.title = ?3 ORDER BY node.start = ?2 DESC, node.id DESC LIMIT 1"""
        numbers = self._column(sql, document, page, title)
        return numbers[0] if numbers else None

    def called(self, name: str, scope: Passport) -> Passport | None:
        """Return the document with this id, title or alias, if there is exactly one in scope."""
        sql = """SELECT id FROM nodes WHERE document = ? AND kind IN ('document', 'table')
                 UNION SELECT node FROM names WHERE name = ?"""
        numbers = self._column(sql, name.removesuffix(".md"), name_key(name))
        in_scope = [number for number in numbers if scope.id <= number <= scope.last]
        return self.node(in_scope[0]) if len(in_scope) == 1 else None

    def nodes(self) -> list[Passport]:
        """Return every node, in reading order."""
        return [Passport(*row) for row in self._rows("SELECT * FROM nodes")]

    def children(self, node: Passport) -> list[Passport]:
        """Return the nodes directly below this one, in reading order."""
        return [Passport(*row) for row in self._rows("SELECT * FROM nodes WHERE parent = ? ORDER BY id", node.id)]

    def links(self, node: Passport, scope: Passport, *, inbound: bool = False) -> list[Link]:
        """Return the links from a node, or with `inbound` those to it, whose other end is in scope."""
        near = "target" if inbound else "source"
        far = "source" if inbound else "target"
        sql = f"SELECT * FROM links WHERE {near} = ? AND {far} BETWEEN ? AND ?"
        return [Link(*row) for row in self._rows(sql, node.id, scope.id, scope.last)]

    def count_links(self, node: int) -> int:
        """Count the links that lead to a node."""
        return self._count("SELECT count(*) FROM links WHERE target = ?", node)

    def count_broken_links(self) -> int:
        """Count the links that have an end which is no node."""
        sql = """SELECT count(*) FROM links
                 WHERE source NOT IN (SELECT id FROM nodes) OR target NOT IN (SELECT id FROM nodes)"""
        return self._count(sql)

    def texts(self, node: Passport, *, below: bool = True) -> list[Passage]:
        """Return a node's text in order, with that of its descendants unless `below` is off."""
        sql = "SELECT page, text, start FROM texts WHERE node BETWEEN ? AND ? ORDER BY id"
        last = node.last if below else node.id
        return [Passage(node.document, *row) for row in self._rows(sql, node.id, last)]

    def holding(self, page: Page) -> list[int]:
        """Return the nodes with text of their own on a page, the one with most first."""
        root = self.scope(page.document)
        sql = "SELECT node FROM texts WHERE node BETWEEN ? AND ? AND page = ? ORDER BY length(text) DESC, node"
        return self._column(sql, root.id, root.last, page.page)

    def named(self, text: str, scope: Passport) -> list[tuple[str, int]]:
        """Return a pair of name and node for each document whose title or alias is in the text."""
        keys = list(dict.fromkeys(phrases(text[:NAMED_CHARACTERS])))
        placeholders = ",".join("?" * len(keys))
        sql = f"SELECT name, node FROM names WHERE name IN ({placeholders}) AND node BETWEEN ? AND ?"
        return self._rows(sql, *keys, scope.id, scope.last)

    def match(self, text: str, scope: Passport, count: int, weighting: Weighting) -> list[tuple[int, float]]:
        """Return the best nodes by BM25 over their passports, best first, each with its score."""
        terms = self._affordable_terms(text, scope)
        if not terms:
            return []
        sql = f"""SELECT rowid, -bm25(passports, {_WEIGHTS[weighting]}) AS score FROM passports
                  WHERE passports MATCH ? AND rowid BETWEEN ? AND ? ORDER BY score DESC, rowid LIMIT ?"""
        return self._rows(sql, " OR ".join(terms), scope.id, scope.last, count)

    def _affordable_terms(self, text: str, scope: Passport) -> list[str]:
        """Return the text's rarest words, quoted, as far as they are likely to match few enough passports in scope."""
        terms: list[str] = []
        matches = 0.0
        share_in_scope = (scope.last - scope.id + 1) / (self.node(0).last + 1)
        for word in sorted(self.search_words(text), key=self.frequency):
            matches += self.frequency(word) * share_in_scope
            if terms and matches > MOST_MATCHES:
                break
            if self.frequency(word):
                terms.append(self._quoted(word))
        return terms

    def containing(self, text: str, scope: Passport, count: int, skip: int = 0) -> list[tuple[Passport, Passage, int]]:
        """Find a phrase in the bodies. Return each match's node, its text on that page, and the phrase's offset."""
        phrase = Phrase(text)
        matches = []
        for row in self._matching(phrase, scope, skip + count)[skip:]:
            number, page, body, start = self._rows("SELECT node, page, text, start FROM texts WHERE id = ?", row)[0]
            node = self.node(number)
            matches.append((node, Passage(node.document, page, body, start), phrase.offset_in(body)))
        return matches

    def count_containing(self, text: str, scope: Passport, most: int) -> int:
        """Count the texts that have a phrase, up to `most`."""
        return len(self._matching(Phrase(text), scope, most))

    def _matching(self, phrase: Phrase, scope: Passport, most: int) -> list[int]:
        """Return the ids of the first texts in scope that have the phrase."""
        self.require_bodies()
        if not phrase.query:
            return []
        sql = """SELECT rowid FROM bodies WHERE bodies MATCH ?
                 AND rowid >= (SELECT id FROM texts WHERE node >= ? ORDER BY node, id LIMIT 1)
                 AND rowid <= (SELECT id FROM texts WHERE node <= ? ORDER BY node DESC, id DESC LIMIT 1) LIMIT ?"""
        return self._column(sql, phrase.query, scope.id, scope.last, most)

    def require_bodies(self) -> None:
        """Index the bodies if need be. Release 0.1 built no such index, and part of a forest has none at first."""
        with self.database.turn() as database:
            if not self._has_bodies and not self._rows("SELECT 1 FROM pragma_table_info('bodies')"):
                with database:
                    index_bodies(database, self._rows("SELECT id, text FROM texts"), "temp")
            self._has_bodies = True

    def is_listing(self, number: int) -> bool:
        """Say whether a node is a folder, or a note that only lists links."""
        node = self.node(number)
        if node.kind != "document":
            return not node.document
        texts = self._column("SELECT text FROM texts WHERE node = ? AND instr(text, ' [') LIMIT 1", number)
        return any(is_index(text) for text in texts)

    def _node(self, number: int) -> Passport:
        return Passport(*self._rows("SELECT * FROM nodes WHERE id = ?", number)[0])

    def _frequency(self, word: str) -> int:
        """Count the passports that have a word of `search_words`, in any form."""
        return self._count("SELECT count(*) FROM passports WHERE passports MATCH ?", self._quoted(word))

    def _quoted(self, word: str) -> str:
        return f'"{_searchable(word, self.language)}"'

    def _count(self, sql: str, *values: object) -> int:
        """Run a query that gives one number."""
        (count,) = self._column(sql, *values)
        return int(count)

    def _column(self, sql: str, *values: object) -> list[Any]:
        """Run a query that gives one column."""
        return [value for (value,) in self._rows(sql, *values)]

    def _rows(self, sql: str, *values: object) -> list[Any]:
        return self.database.rows(sql, *values)
