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
MOST_TAGS = 8
# Capitalised words in mid-sentence. It starts at the capital, which is far quicker to scan for than a space.
_NAME = re.compile(r"[A-Z](?<=[a-z,] .)[\w&'’-]+(?: [A-Z][\w&'’-]+)*")
_QUALIFIER = re.compile(r"\s*\([^()]*\)$")


@dataclass
class Draft:
    """A node in the making."""

    passport: Passport
    texts: list[Passage] = field(default_factory=list)
    """Its own text, without its children's."""
    material: str = ""
    """What its summary is to be drawn from."""
    front_matter: FrontMatter = field(default_factory=FrontMatter)
    markdown: bool = False
    key_items: list[str] = field(default_factory=list)
    navigation: list[str] | None = None
    named: bool = True
    """Other texts may mention it by its title."""

    @property
    def body(self) -> str:
        """Without front matter."""
        return "\n".join(passage.text for passage in self.texts)[self.front_matter.length :]


class Drafts:
    def __init__(self, library: Library, trees: Trees) -> None:
        self.nodes: list[Draft] = []
        self.problems: list[Problem] = []
        folders = {"": self._add("corpus", None, library.files.corpus)}
        for name in sorted(library.in_scope(None), key=lambda name: (name.split("/")[:-1], name)):
            parent = folders[""]
            for end in (match.start() for match in re.finditer("/", name)):
                if name[:end] not in folders:
                    folders[name[:end]] = self._add("folder", parent, name[:end])
                parent = folders[name[:end]]
            document = library.document(name)
            # A passage of a JSONL file has a tree of one node, which is not worth a file's reading.
            self._add_document(document, [] if document.title else trees.of(name).nodes, parent)
        self._close_branches()

    def _add(
        self, kind: NodeKind, parent: Draft | None, title: str, document: str = "", pages: tuple[int, int] = (0, 0)
    ) -> Draft:
        number = len(self.nodes)
        passport = Passport(number, number, parent.passport.id if parent else None, kind, document, *pages, title)
        self.nodes.append(Draft(passport, named=bool(document)))
        return self.nodes[-1]

    def _add_document(self, document: Document, sections: list[Node], parent: Draft) -> None:
        name, pages = document.id, document.pages
        matter = read_front_matter(pages[0]) if document.markdown else FrontMatter()
        if matter.problem:
            self.problems.append(Problem("front matter not read", name, matter.problem))
        heading = sections[0].title if document.markdown and len(sections) == 1 and not sections[0].generated else ""
        title = matter.title or document.title or heading or readable_name(name.rsplit("/", 1)[-1])
        tables = document.sheets
        columns = list(dict.fromkeys(column for table in tables for column in table.columns))
        node = self._add("table" if tables else "document", parent, title, name, (1, len(pages)))
        node.front_matter, node.markdown, node.navigation = matter, document.markdown, document.navigation
        aliases = [*matter.aliases, heading, _QUALIFIER.sub("", title)]
        node.passport.aliases = "; ".join(dict.fromkeys(alias for alias in aliases if alias and alias != title))
        children = sections[0].children if heading else sections
        if len(pages) == 1 and (len(pages[0]) < SHORT_NOTE or not any(not child.generated for child in children)):
            children, node.key_items = [], [each.title for each in walk(children) if not each.generated]
        if (len(pages) == 1 or document.parts) and children and children[0].generated and not children[0].children:
            children = children[1:]
        shares = (_passages(document, share) for share in partition(list(walk(children)), pages))
        node.texts = next(shares)
        opening = pages[0][len(document.title) :]
        node.material = plain(opening) if document.markdown else " ".join(opening[:4000].split())
        if tables:
            rows = sum(len(table.rows) for table in tables)
            node.material = f"Table of {rows} rows: {', '.join(columns)}. {node.material}"
        self._tag(node, matter.tags or columns)
        self._add_sections(children, shares, document, node)

    def _add_sections(
        self, sections: list[Node], shares: Iterator[list[Passage]], document: Document, parent: Draft
    ) -> None:
        for section in sections:
            node = self._add("section", parent, section.title, document.id, (section.start, section.end))
            node.markdown, node.named, node.key_items = document.markdown, not section.generated, section.key_items
            node.texts = next(shares)
            node.material = plain(section.summary) if document.markdown else section.summary
            self._tag(node, section.key_items)
            self._add_sections(section.children, shares, document, node)

    def _tag(self, node: Draft, given: list[str]) -> None:
        """The author's tags, or else the names that the text uses most."""
        tags = given or [name for name, _ in Counter(_NAME.findall(node.body)).most_common(MOST_TAGS)]
        node.passport.tags = "; ".join(tag[:80] for tag in tags[: 3 * MOST_TAGS])

    def _close_branches(self) -> None:
        children: dict[int, list[str]] = {}
        for node in reversed(self.nodes):
            passport = node.passport
            if not passport.document:
                titles = children.get(passport.id, [])[::-1]
                node.material = f"Holds {len(titles)}: {'; '.join(titles[:40])}"
            if passport.parent is not None:
                parent = self.nodes[passport.parent].passport
                parent.last = max(parent.last, passport.last)
                children.setdefault(parent.id, []).append(passport.title.rsplit("/", 1)[-1])


def _passages(document: Document, share: list[tuple[int, int, int]]) -> list[Passage]:
    cut = (Passage(document.id, page, document.pages[page - 1][start:end], start) for page, start, end in share)
    return [passage for passage in cut if passage.text.strip()]
