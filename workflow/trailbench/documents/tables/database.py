"""A corpus's tables in SQLite, and queries on them that can only read."""

import re
import sqlite3
import time
from collections.abc import Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from msgspec import json

from trailbench.documents.tables.rows import distinct, typed_column, unit_of
from trailbench.records.documents import Document, Page, PageTable
from trailbench.storage import new_database, open_database
from trailbench.text.languages import Language

MOST_ROWS = 200
SECONDS = 2.0
LONGEST_VALUE = 100_000
MOST_CELLS_KEPT = 5000
_CATALOGUE = "_documents"
_RESERVED = ("sqlite_", "pragma_")
_SOURCE = re.compile(r"\b(?:from|join)\b\W*(\w+)", re.IGNORECASE)
_READING = (sqlite3.SQLITE_SELECT, sqlite3.SQLITE_FUNCTION, sqlite3.SQLITE_RECURSIVE)


class QueryError(Exception):
    """The message says what is wrong with the query."""


def quoted(name: str) -> str:
    return name if re.fullmatch(r"[a-z_]\w*", name, re.I | re.A) and not _is_keyword(name) else _identifier(name)


def _identifier(name: str) -> str:
    return '"' + name.replace('"', '""').replace("\0", "") + '"'


@cache
def _is_keyword(name: str) -> bool:
    with closing(sqlite3.connect(":memory:")) as database:
        try:
            database.execute(f"SELECT {name} FROM (SELECT 1 AS {name})")
        except sqlite3.Error:
            return True
    return False


def load_tables(documents: Iterable[Document], path: Path, language: Language = "english") -> None:
    """Tables are kept as rows of the catalogue, since SQLite takes longer over each table than over the one before.

    A query makes those that it names. Only a long one is worth making in advance.
    """
    with new_database(path) as database:
        database.execute(
            f"CREATE TABLE {_CATALOGUE} "
            "(name TEXT PRIMARY KEY, document TEXT, signature TEXT, page INTEGER, columns TEXT, content BLOB)"
        )
        taken = {_CATALOGUE: 1}
        for document in documents:
            # A workbook's figures are given a point.
            comma = False if document.markdown and document.sheets else document.decimal_comma
            for table in _tables_of(document):
                name = _table_name(document, table, taken)
                names = distinct(table.columns)
                cells = [[row[index] if index < len(row) else "" for row in table.rows] for index in range(len(names))]
                kinds, values = zip(*(typed_column(column, language, comma) for column in cells), strict=True)
                columns = ", ".join(map(_column, names, kinds, cells))
                rows = list(zip(*values, strict=True))
                if made := len(rows) * len(names) > MOST_CELLS_KEPT:
                    _make(database, name, columns, rows)
                about = [f"page {table.page}"] * (len(document.pages) > 1) + [table.title] * bool(table.title)
                signature = ", ".join([f"{quoted(name)}({columns})", f"{len(rows)} rows", *about])
                entry = (name, document.id, signature, table.page, columns, None if made else json.encode(rows))
                database.execute(f"INSERT INTO {_CATALOGUE} VALUES (?, ?, ?, ?, ?, ?)", entry)


def _tables_of(document: Document) -> list[PageTable]:
    whole = [PageTable(document.table.columns, document.table.rows, 1)] if document.table else []
    return [table for table in (*whole, *document.tables) if table.columns]


def _column(name: str, kind: str, cells: list[str]) -> str:
    percent = kind != "TEXT" and all("%" in cell for cell in cells if any(map(str.isdigit, cell)))
    unit = "%" if percent else kind != "TEXT" and unit_of(cells)
    return f"{quoted(name)} {kind}" + f" /* {unit} */" * bool(unit)


def _make(
    database: sqlite3.Connection, name: str, columns: str, rows: Sequence[Sequence[str | None]], kind: str = ""
) -> None:
    database.execute(f"CREATE {kind} TABLE {_identifier(name)} ({columns})")
    if rows:
        database.executemany(f"INSERT INTO {_identifier(name)} VALUES ({', '.join('?' * len(rows[0]))})", rows)


def _table_name(document: Document, table: PageTable, taken: dict[str, int]) -> str:
    """After its file, or the file's whole path where that is taken; then its page, or else its sheet."""
    paged = len(document.pages) > 1 and not document.sheets
    part = f" p{table.page}" if paged else f" {table.title}".rstrip() if len(document.tables) > 1 else ""
    stem, whole = (re.sub(r"\W+", "_", text + part).lower() for text in (document.id.rsplit("/", 1)[-1], document.id))
    stem, whole = (f"t_{name}" if name.startswith(_RESERVED) else name for name in (stem, whole))
    name = whole if stem in taken and not paged else stem
    while name in taken:
        taken[stem] += 1
        name = f"{stem}_{taken[stem]}"
    taken[name] = 1
    return name


@dataclass(frozen=True)
class Result:
    columns: list[str]
    rows: list[tuple[object, ...]]
    cut: bool
    pages: list[Page]
    """Those whose tables were read."""

    @property
    def documents(self) -> list[str]:
        return list(dict.fromkeys(page.document for page in self.pages))


class Database:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._pages: dict[str, Page] = {}
        self._unmade: set[str] = set()
        self._signatures: dict[str | None, list[str]] = {}
        with closing(open_database(path)) as database:
            # A file from before tables had pages has three columns, and every table made.
            found = {column[1] for column in database.execute(f"PRAGMA table_info({_CATALOGUE})")}
            rest = "page, content IS NOT NULL" if "page" in found else "1, 0"
            catalogue = database.execute(f"SELECT name, document, signature, {rest} FROM {_CATALOGUE}")
            for name, owner, signature, page, unmade in catalogue:
                if unmade:
                    self._unmade.add(name)
                self._pages[name] = Page(owner, page)
                for scope in (None, owner):
                    self._signatures.setdefault(scope, []).append(signature)

    def signatures(self, document: str | None) -> list[str]:
        return self._signatures.get(document, [])

    def _open_for(self, sql: str) -> sqlite3.Connection:
        """The tables that the query names are made in memory, where they stand before those of the file."""
        database = open_database(self._path)
        database.execute("PRAGMA temp_store=MEMORY")
        for name in self._unmade.intersection(re.findall(r"\w+", sql.lower())):
            entry = database.execute(f"SELECT columns, content FROM {_CATALOGUE} WHERE name = ?", (name,)).fetchone()
            _make(database, name, entry[0], json.decode(entry[1]), "TEMP")
        database.commit()
        return database

    def query(self, sql: str, document: str | None) -> Result:
        """The file is opened read-only, and SQLite's authorizer allows nothing but reading the tables in scope."""
        read: dict[Page, None] = {}

        def authorise(action: int, table: str | None, *_: str | None) -> int:
            if action != sqlite3.SQLITE_READ:
                return sqlite3.SQLITE_OK if action in _READING else sqlite3.SQLITE_DENY
            name = (table or "").lower()
            page = self._pages.get(name)
            if page and document in (None, page.document):
                read[page] = None
            elif page or name == _CATALOGUE or name.startswith(_RESERVED):
                return sqlite3.SQLITE_DENY
            return sqlite3.SQLITE_OK

        # SQLite asks nothing about a table that is only joined with USING.
        for name in _SOURCE.findall(sql):
            if authorise(sqlite3.SQLITE_READ, name) == sqlite3.SQLITE_DENY:
                raise QueryError(f"access to {name} is prohibited")
        deadline = time.thread_time() + SECONDS
        with closing(self._open_for(sql)) as database:
            database.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, LONGEST_VALUE)
            database.set_authorizer(authorise)
            database.set_progress_handler(lambda: time.thread_time() > deadline, 1000)
            try:
                cursor = database.execute(sql)
                rows = cursor.fetchmany(MOST_ROWS + 1)
            except (sqlite3.Error, ValueError, MemoryError) as error:
                raise QueryError(
                    f"it ran for over {SECONDS:g} s" if time.thread_time() > deadline else str(error)
                ) from error
            columns = [column[0] for column in cursor.description or []]
        return Result(columns, rows[:MOST_ROWS], len(rows) > MOST_ROWS, list(read))
