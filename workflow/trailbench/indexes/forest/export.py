"""A forest as a folder of Markdown notes, one a node, joined by `[[links]]`."""

import re
from pathlib import Path

import yaml

from trailbench.documents.markdown import FRONT_MATTER
from trailbench.errors import TrailbenchError
from trailbench.indexes.forest.catalogue import Forest
from trailbench.records.forests import CONFIDENCE, Link, Passport

SLUG_CHARACTERS = 60


def export_forest(forest: Forest, folder: Path) -> int:
    """Write a note for each node, and return how many there are.

    A document keeps its path, so the links that its author wrote still lead to it.
    """
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise TrailbenchError(f"{folder} is not an empty folder. Name a new one, so that nothing is overwritten.")
    nodes = forest.nodes()
    documents = {node.document for node in nodes}
    paths = {node.id: _path(node, documents) for node in nodes}
    for node in nodes:
        file = folder / f"{paths[node.id]}.md"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(_note(node, forest, paths), encoding="utf-8")
    return len(nodes)


def _path(node: Passport, documents: set[str]) -> str:
    """Return the path of a node's note, without its suffix."""
    if node.kind == "section":
        slug = "-".join(re.findall(r"[^\W_]+", node.title.lower()))
        return f"{node.document}.sections/{node.id}-{slug[:SLUG_CHARACTERS]}"
    if node.document:
        return node.document
    path = "_corpus" if node.parent is None else f"{node.title}/_folder"
    if path in documents:
        return f"{path}-{node.id}"
    return path


def _note(node: Passport, forest: Forest, paths: dict[int, str]) -> str:
    """Return a node's note: front matter, the node's own text, and a list of its children and links."""
    links = forest.links(node, forest.node(0))
    texts = [FRONT_MATTER.sub("", passage.text).strip() for passage in forest.texts(node, below=False)]
    neighbours = [child.id for child in forest.children(node)] + [link.target for link in links]
    parts = [
        _front_matter(node, links, paths),
        "\n\n".join(texts),
        "\n".join(f"- [[{paths[number]}]]" for number in neighbours),
    ]
    return "\n\n".join(part for part in parts if part) + "\n"


def _front_matter(node: Passport, links: list[Link], paths: dict[int, str]) -> str:
    """Return a node's passport and links as YAML, without the fields that are empty."""
    fields = {
        "title": node.title,
        "kind": node.kind,
        "summary": node.summary,
        "aliases": node.aliases.split("; ") if node.aliases else None,
        "tags": node.tags.split("; ") if node.tags else None,
        "document": node.document,
        "pages": [node.start, node.end] if node.document else None,
        "links": [
            {"target": paths[link.target], "kind": link.kind, "confidence": CONFIDENCE[link.kind]} for link in links
        ],
    }
    filled = {key: value for key, value in fields.items() if value}
    return f"---\n{yaml.safe_dump(filled, sort_keys=False, allow_unicode=True)}---"
