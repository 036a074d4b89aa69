"""Documents, their pages, and pieces of pages."""

from collections.abc import Iterable
from typing import Literal

from msgspec import Struct

from trailbench.errors import FailureKind
from trailbench.records.stored import Stored
from trailbench.text.languages import Language

Extractor = Literal["pypdfium2", "pypdf", "liteparse"]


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


class Reading(Struct, frozen=True):
    """How a corpus's files are read. It names the variables that hold passwords, and never holds one."""

    password_env: tuple[str, ...] = ()
    ocr: bool = True
    max_file_mb: float = 1000
    max_pages: int = 20_000
    max_seconds: float = 60
    max_memory_mb: float = 3000
    cache: str | None = None
    extractor: Extractor = "pypdfium2"
    structured: bool = False


USUAL_READING = Reading()


class Table(Struct):
    columns: list[str]
    rows: list[list[str]]


class PageTable(Table):
    page: int
    title: str = ""
    embedded: bool = False
    """It stands in a text, and is no sheet."""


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
    """All but a CSV file's first. A PDF has them with `text: structured`."""
    ocr_pages: list[int] = []
    """Those that were given to OCR, whether or not it found text."""
    caveats: dict[str, str] = {}
    """What weakens a document that was read: each kind, and its detail."""
    fault: FailureKind | None = None
    """Where `error` is no fault of the file's, and the next run tries again."""
    parts: bool = False
    """It has no pages of its own, and `pages` are its parts."""
    decimal_comma: bool | None = None
    """Whether a CSV file's figures have one, if the file shows it."""
    navigation: list[str] | None = None
    """Of a web page: the targets of the links in its menus."""

    @property
    def sheets(self) -> list[Table]:
        """The tables that a CSV file or a workbook consists of. A PDF has tables, but no sheets."""
        if self.table:
            return [self.table, *self.tables]
        return [table for table in self.tables if self.markdown and not table.embedded]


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
    """It has one table, or several."""
    ocr_pages: list[int] = []
    caveats: dict[str, str] = {}
    fault: FailureKind | None = None
    parts: bool = False


class Manifest(Stored):
    documents: list[Listed]
    ignored: list[str]
    """Files among the documents that were not read."""
    language: Language = "english"
    sources: list[Source] = []
    content: str = ""
    """A hash of all that was read. Release 0.1 left it empty."""

    @property
    def has_text(self) -> bool:
        return any(len(each.empty_pages) < each.pages for each in self.documents)
