"""How a table is declared: as a class for its rows, beside the function that yields them. None is an empty cell."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Annotated, Any, TypeVar

import msgspec
from msgspec import Struct

from trailbench.records.stored import Stored
from trailbench.storage import read_json, write_json

Row = TypeVar("Row", bound=Struct)

Count = int | float
"""A number of questions. With repeats it is the mean over them, and so may have a fraction."""

# A bundle publishes every column of numbers, and of text only these. A plain `str` is withheld.
Name = Annotated[str, "name"]
"""Our own words, or the name of a corpus or a system."""
Id = Annotated[str, "id"]
Hashed = Annotated[str, "hashed"]
Kind = Annotated[str, "kind"]
ModelName = Annotated[str, "model"]
ModelNames = Annotated[str, "models"]
Revision = Annotated[str, "revision"]

ROW_TYPES: dict[str, type[Struct]] = {}
"""The class of each table's rows, by the name of its CSV file, for the modules imported so far."""


def table(name: str) -> Callable[[type[Row]], type[Row]]:
    """Declare a class as the rows of the table with this name."""

    def declare(row: type[Row]) -> type[Row]:
        ROW_TYPES[name] = row
        return row

    return declare


def table_names(package: str) -> list[str]:
    """Return the names of the tables that a package declares."""
    return [name for name, row in ROW_TYPES.items() if row.__module__.startswith(f"{package}.")]


class SystemRow(Struct):
    """A row about one system on one corpus."""

    corpus: Name
    system: Name
    questions: int


@table("failures")
class FailureRow(Struct, frozen=True):
    """Something that went wrong, or that weakens a figure."""

    corpus: Name
    kind: Kind
    system: Name
    subject: str
    detail: str


class Tables:
    """The rows of every table, by their class. Templates get a table as the attribute with its name."""

    def __init__(self, rows: Iterable[Struct] = ()) -> None:
        self._rows: defaultdict[type, list[Any]] = defaultdict(list)
        self.extend(rows)

    def extend(self, rows: Iterable[Struct]) -> None:
        """Add each row to its table."""
        for row in list(rows):  # they may be computed from these very tables
            self._rows[type(row)].append(row)

    def __getitem__(self, row: type[Row]) -> list[Row]:
        return self._rows[row]

    def __getattr__(self, name: str) -> list[Any]:
        if name not in ROW_TYPES:
            raise AttributeError(f"there is no table `{name}`")
        return self._rows[ROW_TYPES[name]]

    def rows(self, without: Iterable[str] = ()) -> list[Struct]:
        """Return the rows of all tables but those named."""
        left_out = {ROW_TYPES[name] for name in without}
        return [row for kind, rows in self._rows.items() if kind not in left_out for row in rows]

    def write(self, path: Path) -> None:
        """Store all tables in one JSON file."""
        write_json(path, {"version": Stored().version, **{name: self[row] for name, row in ROW_TYPES.items()}})

    @classmethod
    def read(cls, path: Path) -> "Tables":
        """Read tables that `write` stored."""
        read_json(path, Stored)  # to check its version
        stored = read_json(path, dict[str, Any])
        tables = cls()
        for name, kind in ROW_TYPES.items():
            tables.extend(msgspec.convert(row, kind) for row in stored.get(name, []))
        return tables
