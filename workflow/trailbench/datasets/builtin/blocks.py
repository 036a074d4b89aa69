"""What a document says, before it has pages. `facts` names what a block states, so the layout can say where it fell."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Heading:
    """Level 1 is a part, which starts a page; level 2 a section; level 3 a subheading, left out of the contents."""

    text: str
    level: int


@dataclass(frozen=True)
class Paragraph:
    text: str
    facts: tuple[str, ...] = ()


@dataclass(frozen=True)
class Row:
    cells: tuple[str, ...]
    total: bool = False


@dataclass(frozen=True)
class Table:
    header: tuple[str, ...]
    rows: tuple[Row, ...]
    facts: tuple[str, ...] = ()


Block = Heading | Paragraph | Table


@dataclass(frozen=True)
class Document:
    owner: str
    title: str
    blocks: tuple[Block, ...]
