"""The forest of only some documents. It is a copy, so nothing in it can lead to the others, or count them."""

from collections import defaultdict
from collections.abc import Iterable

from msgspec.structs import replace

from trailbench.indexes.forest.catalogue import Forest, store
from trailbench.indexes.forest.nodes import Draft, close_branches
from trailbench.indexes.forest.passports import extract
from trailbench.records.documents import Passage
from trailbench.records.forests import Link, Passport
from trailbench.storage import SharedDatabase


def forest_of(whole: Forest, documents: Iterable[str]) -> Forest:
    """Copy these documents' nodes with their folders, and the links between them. Nodes are numbered anew."""
    kept = {0: whole.node(0)}
    texts: dict[int, list[Passage]] = defaultdict(list)
    links: list[Link] = []
    for document in documents:
        root = whole.scope(document)
        span = (root.id, root.last)
        kept |= {
            row[0]: Passport(*row) for row in whole.database.rows("SELECT * FROM nodes WHERE id BETWEEN ? AND ?", *span)
        }
        sql = "SELECT node, page, text, start FROM texts WHERE node BETWEEN ? AND ? ORDER BY id"
        for node, *passage in whole.database.rows(sql, *span):
            texts[node].append(Passage(document, *passage))
        links += [Link(*row) for row in whole.database.rows("SELECT * FROM links WHERE source BETWEEN ? AND ?", *span)]
        folder = root.parent
        while folder is not None and folder not in kept:
            kept[folder] = whole.node(folder)
            folder = kept[folder].parent

    numbers = {old: new for new, old in enumerate(sorted(kept))}
    nodes = []
    for old, new in numbers.items():
        parent = kept[old].parent
        passport = replace(kept[old], id=new, last=new, parent=None if parent is None else numbers[parent])
        nodes.append(Draft(passport, texts[old]))
    close_branches(nodes)
    for node in nodes:
        if not node.passport.document:  # a folder's summary names what it holds
            node.passport.summary, _ = extract(node)

    inside = [link for link in links if link.target in numbers]
    renumbered = [replace(link, source=numbers[link.source], target=numbers[link.target]) for link in inside]
    private = SharedDatabase()
    with private.turn() as database, database:
        store(database, [(node.passport, node.texts) for node in nodes], renumbered, whole.language, with_bodies=False)
    part = Forest(private, whole.language)
    part.numbers_in_whole = list(numbers)
    return part
