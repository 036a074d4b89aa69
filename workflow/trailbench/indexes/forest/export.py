"""A forest as a folder of Markdown notes, one a node, joined by `[[links]]`."""

import re
from pathlib import Path

import yaml

from trailbench.documents.markdown import FRONT_MATTER
from trailbench.errors import TrailbenchError
from trailbench.indexes.forest.catalogue import Forest
from trailbench.records.forests import CONFIDENCE, Passport


def export_forest(forest: Forest, folder: Path) -> int:
    """Says how many notes it wrote. A document keeps its path, so the links that its author wrote still lead to it."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise TrailbenchError(f"{folder} is not an empty folder. Name a new one, so that nothing is overwritten.")
    nodes, paths = forest.nodes(), {}
    documents = {node.document for node in nodes}
    for node in nodes:
        paths[node.id] = _path(node, documents)
    for node in nodes:
        file = folder / f"{paths[node.id]}.md"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(_note(node, forest, paths), encoding="utf-8")
    return len(nodes)


def _path(node: Passport, documents: set[str]) -> str:
    if node.kind == "section":
        words = "-".join(re.findall(r"[^\W_]+", node.title.lower()))
        return f"{node.document}.sections/{node.id}-{words[:60]}"
    path = node.document or (f"{node.title}/_folder" if node.parent is not None else "_corpus")
    return f"{path}-{node.id}" if not node.document and path in documents else path


def _note(node: Passport, forest: Forest, paths: dict[int, str]) -> str:
    links = forest.links(node, forest.node(0))
    fields = {
        "title": node.title,
        "kind": node.kind,
        "summary": node.summary,
        "aliases": node.aliases and node.aliases.split("; "),
        "tags": node.tags and node.tags.split("; "),
        "document": node.document,
        "pages": node.document and [node.start, node.end],
        "links": [
            {"target": paths[each.target], "kind": each.kind, "confidence": CONFIDENCE[each.kind]} for each in links
        ],
    }
    matter = yaml.safe_dump({key: value for key, value in fields.items() if value}, sort_keys=False, allow_unicode=True)
    body = "\n\n".join(FRONT_MATTER.sub("", passage.text).strip() for passage in forest.texts(node, below=False))
    neighbours = [*(child.id for child in forest.children(node)), *(link.target for link in links)]
    listing = "\n".join(f"- [[{paths[number]}]]" for number in neighbours)
    return "\n\n".join(filter(None, [f"---\n{matter}---", body, listing])) + "\n"
