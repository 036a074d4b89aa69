"""Keeps a corpus's tables in SQLite, and runs queries on them that can only read."""

import re
import sqlite3
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from msgspec import json

from trailbench.documents.tables.rows import distinct, typed_column, unit_of
from trailbench.records.documents import Document, Page, PageTable
from trailbench.storage import SharedDatabase, new_database, open_database
from trailbench.text.languages import Language

MOST_ROWS = 200
SECONDS = 2.0
LONGEST_VALUE = 100_000
# A table with more cells is made in advance, and not kept as a row of the catalogue.
MOST_CELLS_KEPT = 5000
STEPS_BETWEEN_TIME_CHECKS = 1000
_CATALOGUE = "_documents"
_RESERVED = ("sqlite_", "pragma_")
_SOURCE = re.compile(r"\b(?:from|join)\b\W*(\w+)", re.IGNORECASE)
_READING = (sqlite3.SQLITE_SELECT, sqlite3.SQLITE_FUNCTION, sqlite3.SQLITE_RECURSIVE)


class QueryError(Exception):
    """A query failed or was refused. The message says what is wrong with it."""


def quoted(name: str) -> str:
    """Write a name for SQL, in quotation marks only if it needs them."""
    is_plain = re.fullmatch(r"[a-z_]\w*", name, re.IGNORECASE | re.ASCII) and not _is_keyword(name)
    return name if is_plain else _identifier(name)


def _identifier(name: str) -> str:
    """Write a name for SQL, in quotation marks."""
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
    """Write a database of the documents' tables.

    Tables are kept as rows of the catalogue, since SQLite takes longer over each table than over the one before.
    A query makes those that it names. Only a long one is worth making in advance.
    """
    with new_database(path) as database:
        _fill(database, documents, language)


def database_of(documents: Iterable[Document], language: Language) -> SharedDatabase:
    """Return a private database of the documents' tables."""
    private = SharedDatabase()
    with private.turn() as database, database:
        _fill(database, documents, language)
    return private


def _fill(database: sqlite3.Connection, documents: Iterable[Document], language: Language) -> None:
    database.execute(
        f"CREATE TABLE {_CATALOGUE} "
        "(name TEXT PRIMARY KEY, document TEXT, signature TEXT, page INTEGER, columns TEXT, content BLOB)"
    )
    taken = {_CATALOGUE: 1}
    for document in documents:
        # A workbook's figures are always written with a decimal point.
        comma = False if document.markdown and document.sheets else document.decimal_comma
        for table in _tables_of(document):
            name = _table_name(document, table, taken)
            columns, rows = _typed_table(table, language, comma)
            if len(rows) * len(table.columns) > MOST_CELLS_KEPT:
                _create_table(database, name, columns, rows)
                content = None
            else:
                content = json.encode(rows)
            signature = f"{quoted(name)}({columns}), {len(rows)} rows"
            if len(document.pages) > 1:
                signature += f", page {table.page}"
            if table.title:
                signature += f", {table.title}"
            entry = (name, document.id, signature, table.page, columns, content)
            database.execute(f"INSERT INTO {_CATALOGUE} VALUES (?, ?, ?, ?, ?, ?)", entry)


def _typed_table(table: PageTable, language: Language, comma: bool | None) -> tuple[str, list[tuple[str | None, ...]]]:
    """Return the SQL that defines a table's columns, and its rows with their figures as SQLite reads them."""
    definitions = []
    columns = []
    for index, name in enumerate(distinct(table.columns)):
        cells = [row[index] if index < len(row) else "" for row in table.rows]
        kind, values = typed_column(cells, language, comma)
        definitions.append(_column(name, kind, cells))
        columns.append(values)
    return ", ".join(definitions), list(zip(*columns, strict=True))


def _tables_of(document: Document) -> list[PageTable]:
    whole = [PageTable(document.table.columns, document.table.rows, 1)] if document.table else []
    return [table for table in (*whole, *document.tables) if table.columns]


def _column(name: str, kind: str, cells: list[str]) -> str:
    """Return a column's SQL definition, with the unit of its figures as a comment."""
    definition = f"{quoted(name)} {kind}"
    if kind == "TEXT":
        return definition
    figures = (cell for cell in cells if any(map(str.isdigit, cell)))
    unit = "%" if all("%" in figure for figure in figures) else unit_of(cells)
    return f"{definition} /* {unit} */" if unit else definition


def _create_table(
    database: sqlite3.Connection, name: str, columns: str, rows: Sequence[Sequence[str | None]], kind: str = ""
) -> None:
    database.execute(f"CREATE {kind} TABLE {_identifier(name)} ({columns})")
    if rows:
        database.executemany(f"INSERT INTO {_identifier(name)} VALUES ({', '.join('?' * len(rows[0]))})", rows)


def _table_name(document: Document, table: PageTable, taken: dict[str, int]) -> str:
    """Name a table after its file, or the file's whole path where that is taken, and then its page or its sheet.

    The name is added to `taken`, which holds the last number that was put after each name to make it distinct.
    """
    paged = len(document.pages) > 1 and not document.sheets
    if paged:
        ending = f" p{table.page}"
    elif len(document.tables) > 1:
        ending = f" {table.title}".rstrip()
    else:
        ending = ""
    _, _, file_name = document.id.rpartition("/")
    short_name = _sql_name(file_name + ending)
    name = _sql_name(document.id + ending) if short_name in taken and not paged else short_name
    while name in taken:
        taken[short_name] += 1
        name = f"{short_name}_{taken[short_name]}"
    taken[name] = 1
    return name


def _sql_name(text: str) -> str:
    """Turn text into a name in lower case that SQLite does not reserve."""
    name = re.sub(r"\W+", "_", text).lower()
    return f"t_{name}" if name.startswith(_RESERVED) else name


@dataclass(frozen=True)
class SqlResult:
    """The rows that a query gave. `cut` says that there were more than `MOST_ROWS`."""

    columns: list[str]
    rows: list[tuple[object, ...]]
    cut: bool
    pages: list[Page]
    """The pages whose tables were read."""

    @property
    def documents(self) -> list[str]:
        return list(dict.fromkeys(page.document for page in self.pages))


class Database:
    """Runs queries on the file that `load_tables` wrote."""

    def __init__(self, stored: Path | SharedDatabase) -> None:
        self._database = SharedDatabase(open_database(stored)) if isinstance(stored, Path) else stored
        self._pages: dict[str, Page] = {}
        self._unmade: set[str] = set()
        self._signatures: dict[str | None, list[str]] = {}
        with self._database.turn() as database:
            # A file from before tables had pages has three columns, and every table made.
            columns = {name for _, name, *_ in database.execute(f"PRAGMA table_info({_CATALOGUE})")}
            rest = "page, content IS NOT NULL" if "page" in columns else "1, 0"
            catalogue = database.execute(f"SELECT name, document, signature, {rest} FROM {_CATALOGUE}")
            for name, owner, signature, page, unmade in catalogue:
                if unmade:
                    self._unmade.add(name)
                self._pages[name] = Page(owner, page)
                for scope in (None, owner):
                    self._signatures.setdefault(scope, []).append(signature)

    def signatures(self, document: str | None) -> list[str]:
        """Describe each table of a document, or of the whole corpus if the document is None."""
        return self._signatures.get(document, [])

    @contextmanager
    def _open_for(self, sql: str, document: str | None) -> Iterator[sqlite3.Connection]:
        """Take the connection, with the tables in scope that a query names made in memory for as long as it runs."""
        named = self._unmade.intersection(re.findall(r"\w+", sql.lower()))
        with self._database.turn() as database:
            database.execute("PRAGMA temp_store=MEMORY")
            longest = database.getlimit(sqlite3.SQLITE_LIMIT_LENGTH)
            database.execute("BEGIN")
            try:
                for name in named:
                    if document in (None, self._pages[name].document):
                        sought = f"SELECT columns, content FROM {_CATALOGUE} WHERE name = ?"
                        columns, content = database.execute(sought, (name,)).fetchone()
                        _create_table(database, name, columns, json.decode(content), "TEMP")
                database.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, LONGEST_VALUE)
                yield database
            finally:
                database.set_authorizer(None)
                database.set_progress_handler(None, 0)
                database.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, longest)
                database.rollback()

    def query(self, sql: str, document: str | None) -> SqlResult:
        """Run a query on the tables of a document, or of the whole corpus if the document is None.

        The file is opened read-only, and SQLite's authorizer allows nothing but reading the tables in scope.
        """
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
                raise QueryError(f"no such table: {name}")
        with self._open_for(sql, document) as database:
            deadline = time.thread_time() + SECONDS
            database.set_authorizer(authorise)
            database.set_progress_handler(lambda: time.thread_time() > deadline, STEPS_BETWEEN_TIME_CHECKS)
            try:
                cursor = database.execute(sql)
                rows = cursor.fetchmany(MOST_ROWS + 1)
            except (sqlite3.Error, ValueError, MemoryError) as error:
                if time.thread_time() > deadline:
                    raise QueryError(f"it ran for over {SECONDS:g} s") from error
                # SQLite's own message would name the table and the column that are out of scope.
                raise QueryError("no such table" if "prohibited" in str(error) else str(error)) from None
            columns = [name for name, *_ in cursor.description or []]
            cursor.close()
        return SqlResult(columns, rows[:MOST_ROWS], len(rows) > MOST_ROWS, list(read))
