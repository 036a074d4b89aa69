"""Documents, their pages, and pieces of pages."""

from collections.abc import Iterable
from typing import Literal

from msgspec import Struct
from msgspec.structs import astuple

from trailbench.errors import FailureKind
from trailbench.records.indexes import IndexBuild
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


Metadata = dict[str, str | list[str]]
"""What a team says of a document, such as who may see it. Keys are in lower case."""


class ScoredPassage(Passage, frozen=True, eq=False):
    """A passage that a search found. It equals the plain passage, so that rankings can be compared and fused."""

    score: float = 0.0
    """The higher the better, on the scale of the search that gave it."""
    metadata: Metadata = {}

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Passage) and astuple(self)[:4] == astuple(other)[:4]

    def __hash__(self) -> int:
        return hash(unscored(self))


def scored(passage: Passage, score: float) -> ScoredPassage:
    """Return the passage with this score."""
    return ScoredPassage(passage.document, passage.page, passage.text, passage.start, float(score))


def unscored(passage: Passage) -> Passage:
    """Return the passage without any score, as a study stores it."""
    return Passage(passage.document, passage.page, passage.text, passage.start)


def pages_of(passages: Iterable[Passage]) -> list[Page]:
    """Return the distinct pages of these passages, in order of first appearance."""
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
    described: bool = False
    """Whether a model will describe the figures, so that charts drawn with lines are looked for too."""


USUAL_READING = Reading()


class Table(Struct):
    """A table's column names and its rows of cells."""

    columns: list[str]
    rows: list[list[str]]


class PageTable(Table):
    """A table together with the page that it is on."""

    page: int
    title: str = ""
    embedded: bool = False
    """Whether the table sits within running text, and so is not a sheet."""


class Document(Stored):
    """What was read from one document: the text of each page and its tables, or the error that prevented it."""

    id: str
    sha256: str
    pages: list[str]
    error: str | None = None
    seconds: float = 0.0
    title: str = ""
    markdown: bool = False
    table: Table | None = None
    tables: list[PageTable] = []
    """Every table but a CSV file's first, which is `table`. A PDF has tables only with `text: structured`."""
    ocr_pages: list[int] = []
    """The pages that were given to OCR, whether or not it found text."""
    caveats: dict[str, str] = {}
    """What weakens a document that was read: each kind, and its detail."""
    fault: FailureKind | None = None
    """The kind of failure, if `error` is not the file's fault. The next run then tries again."""
    parts: bool = False
    """Whether the document has no pages of its own, so that `pages` holds the parts that it was cut into."""
    decimal_comma: bool | None = None
    """Whether a CSV file's figures have a decimal comma, if the file shows it."""
    navigation: list[str] | None = None
    """The targets of the links in a web page's menus."""
    metadata: Metadata = {}
    """From the file itself: its front matter, or the `metadata` of its line in a collection."""
    figure_pages: list[int] = []
    """The pages that have a picture or a chart."""

    @property
    def sheets(self) -> list[Table]:
        """Return the tables that a CSV file or a workbook consists of. A PDF has tables, but no sheets."""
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
    """Whether the document has at least one table."""
    ocr_pages: list[int] = []
    caveats: dict[str, str] = {}
    fault: FailureKind | None = None
    parts: bool = False
    content: str = ""
    """A hash of all that was read of it."""
    metadata: Metadata = {}
    """From the file itself."""
    figure_pages: list[int] = []


class Manifest(Stored):
    """The list of a corpus's documents, and what reading them found."""

    documents: list[Listed]
    ignored: list[str]
    """Files among the documents that were not read."""
    language: Language = "english"
    sources: list[Source] = []
    content: str = ""
    """A hash of all that was read. Release 0.1 left it empty."""
    metadata: dict[str, Metadata] = {}
    """The rows of the corpus's table of metadata, by document."""
    metadata_keys: list[str] = []
    """That table's columns, even those that are empty."""
    unmatched: list[str] = []
    """The names in that table that are no document's."""
    descriptions: dict[str, dict[int, str]] = {}
    """What a model said of the figures, by document and page."""
    describing: IndexBuild | None = None
    """What that took."""
    password_env: tuple[str, ...] = ()
    """The variables that hold the files' passwords, which showing a page as an image needs again."""

    @property
    def has_text(self) -> bool:
        """Say whether any document has a page that is not empty."""
        return any(len(document.empty_pages) < document.pages for document in self.documents)
