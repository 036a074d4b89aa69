"""A corpus's tables in SQLite, and queries on them that can only read."""

import re
import sqlite3
import time
from collections.abc import Iterable
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from trailbench.corpus.tabular import typed_column
from trailbench.records.documents import Document
from trailbench.storage import new_database, open_database

MOST_ROWS = 200
SECONDS = 2.0
LONGEST_VALUE = 100_000
_CATALOGUE = "_documents"
_READING = (sqlite3.SQLITE_SELECT, sqlite3.SQLITE_FUNCTION, sqlite3.SQLITE_RECURSIVE)


class QueryError(Exception):
    """The message says what is wrong with the query."""


def quoted(name: str) -> str:
    return name if re.fullmatch(r"[a-z_]\w*", name, re.I | re.A) and not _is_keyword(name) else _identifier(name)


def _identifier(name: str) -> str:
    return '"' + name.replace('"', '""').replace("\0", "") + '"'


def _is_keyword(name: str) -> bool:
    with closing(sqlite3.connect(":memory:")) as database:
        try:
            database.execute(f"SELECT {name} FROM (SELECT 1 AS {name})")
        except sqlite3.Error:
            return True
    return False


def load_tables(documents: Iterable[Document], path: Path) -> None:
    """A table is named after its file, or after its whole path where that is taken."""
    with new_database(path) as database:
        database.execute(f"CREATE TABLE {_CATALOGUE} (name TEXT PRIMARY KEY, document TEXT, signature TEXT)")
        taken = {_CATALOGUE}
        for document in documents:
            if table := document.table:
                name = _table_name(document.id, taken)
                taken.add(name)
                kinds, values = zip(*(typed_column(table, index) for index in range(len(table.columns))), strict=True)
                columns = ", ".join(
                    f"{quoted(column)} {kind}" for column, kind in zip(table.columns, kinds, strict=True)
                )
                database.execute(f"CREATE TABLE {quoted(name)} ({columns})")
                insert = f"INSERT INTO {quoted(name)} VALUES ({', '.join('?' * len(kinds))})"
                database.executemany(insert, zip(*values, strict=True))
                signature = f"{quoted(name)}({columns}), {len(table.rows)} rows"
                database.execute(f"INSERT INTO {_CATALOGUE} VALUES (?, ?, ?)", (name, document.id, signature))


def _table_name(document: str, taken: set[str]) -> str:
    stem, whole = (re.sub(r"\W+", "_", text).lower() for text in (document.rsplit("/", 1)[-1], document))
    names = (stem, whole, *(f"t{number}_{stem}" for number in range(1, len(taken) + 2)))
    return next(name for name in names if name not in taken and not name.startswith("sqlite_"))


@dataclass(frozen=True)
class Result:
    columns: list[str]
    rows: list[tuple[object, ...]]
    cut: bool
    documents: list[str]
    """Those whose tables were read."""


class Database:
    def __init__(self, path: Path) -> None:
        self._path = path
        with closing(open_database(path)) as database:
            self._tables = database.execute(f"SELECT name, document, signature FROM {_CATALOGUE}").fetchall()

    def signatures(self, document: str | None) -> list[str]:
        return [signature for _, owner, signature in self._tables if document in (None, owner)]

    def query(self, sql: str, document: str | None) -> Result:
        """The file is opened read-only, and SQLite's authorizer allows nothing but reading the tables in scope."""
        owners = {name: owner for name, owner, _ in self._tables}
        read: dict[str, None] = {}

        def authorise(action: int, table: str | None, *_: str | None) -> int:
            if action != sqlite3.SQLITE_READ:
                return sqlite3.SQLITE_OK if action in _READING else sqlite3.SQLITE_DENY
            name = (table or "").lower()
            if name in owners and document in (None, owners[name]):
                read[owners[name]] = None
            elif name in owners or name == _CATALOGUE or name.startswith(("sqlite_", "pragma_")):
                return sqlite3.SQLITE_DENY
            return sqlite3.SQLITE_OK

        deadline = time.thread_time() + SECONDS
        with closing(open_database(self._path)) as database:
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
