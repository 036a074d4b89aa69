"""A forest's nodes, from the corpus's folders and trees."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from trailbench.documents.library import Library
from trailbench.documents.markdown import FrontMatter, plain, read_front_matter
from trailbench.indexes.search.chunks import readable_name
from trailbench.indexes.tree.sections import partition
from trailbench.indexes.tree.store import Trees
from trailbench.records.documents import Document, Passage
from trailbench.records.forests import NodeKind, Passport, Problem
from trailbench.records.trees import Node, walk

# A note this short is read in one go, and its headings are not worth nodes.
SHORT_NOTE = 2000
MOST_EXTRACTED_TAGS = 8
MOST_TAGS = 24
TAG_CHARACTERS = 80
OPENING_CHARACTERS = 4000
# A folder's summary is drawn from this many of its children's titles.
MOST_LISTED = 40
# Capitalised words in mid-sentence. It starts at the capital, which is far quicker to scan for than a space.
_NAME = re.compile(r"[A-Z](?<=[a-z,] .)[\w&'’-]+(?: [A-Z][\w&'’-]+)*")
# The end of "Mercury (planet)".
_QUALIFIER = re.compile(r"\s*\([^()]*\)$")


@dataclass
class Draft:
    """A node in the making."""

    passport: Passport
    texts: list[Passage] = field(default_factory=list)
    """The node's own text, without its children's."""
    material: str = ""
    """The text that the node's summary is to be drawn from."""
    front_matter: FrontMatter = field(default_factory=FrontMatter)
    markdown: bool = False
    key_items: list[str] = field(default_factory=list)
    navigation: list[str] | None = None
    named: bool = True
    """Whether other texts may mention the node by its title."""

    @property
    def body(self) -> str:
        """Return the node's own text, without front matter."""
        return "\n".join(passage.text for passage in self.texts)[self.front_matter.length :]


class Drafts:
    """The drafts of all of a corpus's nodes in reading order, and the problems met in making them."""

    def __init__(self, library: Library, trees: Trees) -> None:
        self.nodes: list[Draft] = []
        self.problems: list[Problem] = []
        folders = {"": self._add("corpus", None, library.files.corpus)}
        for name in sorted(library.in_scope(None), key=lambda name: (name.split("/")[:-1], name)):
            parent = folders[""]
            for slash in re.finditer("/", name):
                folder = name[: slash.start()]
                if folder not in folders:
                    folders[folder] = self._add("folder", parent, folder)
                parent = folders[folder]
            document = library.document(name)
            # A passage of a JSONL file has a tree of one node, which is not worth a file's reading.
            sections = [] if document.title else trees.of(name).nodes
            self._add_document(document, sections, parent)
        close_branches(self.nodes)

    def _add(
        self, kind: NodeKind, parent: Draft | None, title: str, document: str = "", pages: tuple[int, int] = (0, 0)
    ) -> Draft:
        """Append a node with the next number, and return it."""
        number = len(self.nodes)
        parent_id = parent.passport.id if parent else None
        passport = Passport(number, number, parent_id, kind, document, *pages, title)
        self.nodes.append(Draft(passport, named=bool(document)))
        return self.nodes[-1]

    def _add_document(self, document: Document, sections: list[Node], parent: Draft) -> None:
        """Append a document's node, and the nodes of those of its sections that are worth one."""
        pages = document.pages
        matter = read_front_matter(pages[0]) if document.markdown else FrontMatter()
        if matter.problem:
            self.problems.append(Problem("front matter not read", document.id, matter.problem))
        heading = _sole_heading(document, sections)
        title = matter.title or document.title or heading or readable_name(_last_part(document.id))
        node = self._add("table" if document.sheets else "document", parent, title, document.id, (1, len(pages)))
        node.front_matter = matter
        node.markdown = document.markdown
        node.navigation = document.navigation
        aliases = [*matter.aliases, heading, _QUALIFIER.sub("", title)]
        node.passport.aliases = "; ".join(dict.fromkeys(alias for alias in aliases if alias and alias != title))

        children = sections[0].children if heading else sections
        if _is_one_node(document, children):
            node.key_items = [section.title for section in walk(children) if not section.generated]
            children = []
        elif _opens_with_untitled_text(document, children):
            children = children[1:]
        # The document's own text comes first, and then each section's in reading order.
        shares = (_passages(document, share) for share in partition(list(walk(children)), pages))
        node.texts = next(shares)
        node.material = _material(document)
        _tag(node, matter.tags or _columns(document))
        self._add_sections(children, shares, document, node)

    def _add_sections(
        self, sections: list[Node], shares: Iterator[list[Passage]], document: Document, parent: Draft
    ) -> None:
        """Append these sections and all below them. Each takes the next of `shares` as its text."""
        for section in sections:
            node = self._add("section", parent, section.title, document.id, (section.start, section.end))
            node.markdown = document.markdown
            node.named = not section.generated
            node.key_items = section.key_items
            node.texts = next(shares)
            node.material = plain(section.summary) if document.markdown else section.summary
            _tag(node, section.key_items)
            self._add_sections(section.children, shares, document, node)


def close_branches(nodes: list[Draft]) -> None:
    """Set each node's last descendant, and give each folder the list of its children as material."""
    children: dict[int, list[str]] = {}
    for node in reversed(nodes):
        passport = node.passport
        if not passport.document:
            titles = children.get(passport.id, [])[::-1]
            node.material = f"Holds {len(titles)}: {'; '.join(titles[:MOST_LISTED])}"
        if passport.parent is not None:
            parent = nodes[passport.parent].passport
            parent.last = max(parent.last, passport.last)
            children.setdefault(parent.id, []).append(_last_part(passport.title))


def _last_part(path: str) -> str:
    return path.rsplit("/", 1)[-1]


def _sole_heading(document: Document, sections: list[Node]) -> str:
    """Return the heading of a Markdown document that lies wholly under one, and otherwise an empty string."""
    if document.markdown and len(sections) == 1 and not sections[0].generated:
        return sections[0].title
    return ""


def _is_one_node(document: Document, sections: list[Node]) -> bool:
    """Say whether the document is one page that is short, or that has no headings by its author."""
    if len(document.pages) != 1:
        return False
    return len(document.pages[0]) < SHORT_NOTE or all(section.generated for section in sections)


def _opens_with_untitled_text(document: Document, sections: list[Node]) -> bool:
    """Say whether an unpaged document's first section is only the text above its first heading."""
    is_unpaged = len(document.pages) == 1 or document.parts
    if not is_unpaged or not sections:
        return False
    return sections[0].generated and not sections[0].children


def _columns(document: Document) -> list[str]:
    """Return the distinct column names of a document's tables."""
    return list(dict.fromkeys(column for table in document.sheets for column in table.columns))


def _material(document: Document) -> str:
    """Return the text that a document's summary is drawn from: its opening, after its tables' size and columns."""
    opening = document.pages[0][len(document.title) :]
    material = plain(opening) if document.markdown else " ".join(opening[:OPENING_CHARACTERS].split())
    if not document.sheets:
        return material
    rows = sum(len(table.rows) for table in document.sheets)
    return f"Table of {rows} rows: {', '.join(_columns(document))}. {material}"


def _tag(node: Draft, given: list[str]) -> None:
    """Set a node's tags to the given ones, or else to the names that its text uses most."""
    tags = given
    if not tags:
        names = Counter(_NAME.findall(node.body))
        tags = [name for name, _ in names.most_common(MOST_EXTRACTED_TAGS)]
    node.passport.tags = "; ".join(tag[:TAG_CHARACTERS] for tag in tags[:MOST_TAGS])


def _passages(document: Document, share: list[tuple[int, int, int]]) -> list[Passage]:
    """Cut each span of page, start and end from the document, and leave out those that are blank."""
    cut = (Passage(document.id, page, document.pages[page - 1][start:end], start) for page, start, end in share)
    return [passage for passage in cut if passage.text.strip()]
