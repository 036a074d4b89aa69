"""Documents, their pages, and pieces of pages."""

from collections.abc import Iterable

from msgspec import Struct

from trailbench.records.stored import Stored


class Page(Struct, frozen=True, order=True):
    """A page, counted from 1 by its position in the file."""

    document: str
    page: int


class Passage(Struct, frozen=True):
    """Text from one page, beginning at its character `start`."""

    document: str
    page: int
    text: str
    start: int = 0


def pages_of(passages: Iterable[Passage]) -> list[Page]:
    """The distinct pages, in order of first appearance."""
    return list(dict.fromkeys(Page(passage.document, passage.page) for passage in passages))


class Source(Struct, frozen=True):
    """A file of one document, or of many. With a `url`, `path` is where its download is kept."""

    id: str
    path: str
    url: str | None = None


class Table(Struct):
    columns: list[str]
    rows: list[list[str]]


class PageTable(Table):
    page: int
    title: str = ""


class Document(Stored):
    id: str
    sha256: str
    pages: list[str]
    error: str | None = None
    seconds: float = 0.0
    title: str = ""
    markdown: bool = False
    table: Table | None = None
    tables: list[PageTable] = []
    """Those found on its pages, with `text: structured`."""


class Listed(Struct):
    """What the manifest knows of a document."""

    id: str
    sha256: str
    pages: int
    empty_pages: list[int]
    error: str | None
    seconds: float
    source: str = ""
    """The id of the file that it came from, which may hold other documents."""
    table: bool = False


class Manifest(Stored):
    documents: list[Listed]
    ignored: list[str]
    """Files among the documents that are of no format we read."""
