"""Small corpora, built as the workflow builds them."""

from pathlib import Path

import openpyxl

from trailbench.config.roles import Runtime
from trailbench.config.systems import SystemSettings
from trailbench.documents.extraction import extract
from trailbench.documents.folder import find_documents
from trailbench.documents.library import Library, build_manifest
from trailbench.documents.tables.database import load_tables
from trailbench.indexes.forest.building import build_forest
from trailbench.indexes.tree.building import build_trees
from trailbench.indexes.tree.store import save_trees
from trailbench.layout import CorpusFiles, document_key
from trailbench.models.billing.meter import Meter
from trailbench.models.pool import Models
from trailbench.records.answers import Query
from trailbench.records.usage import Usage
from trailbench.storage import write_json, write_lines
from trailbench.systems import forest
from trailbench.systems.base.showing import show
from trailbench.systems.base.system import Components


def grow(documents, chat=None, corpus="mine", folder="docs", language="english"):
    """The stages from files to a forest, as the workflow runs them."""
    for name, text in documents.items():
        Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
        Path(folder, name).write_text(text)
    files, (sources, ignored) = CorpusFiles(corpus), find_documents(Path(folder))
    for source in sources:
        write_lines(files.pages(document_key(source.id)), extract(source))
    write_json(files.manifest, build_manifest(files, sources, ignored, language))
    trees = ((tree, Usage()) for source in sources for tree in build_trees(source))
    write_json(files.index("trees"), save_trees(files, trees))
    library = Library(files)
    load_tables(map(library.document, library.listed), files.database)
    _, forest_stats = build_forest(files, chat)
    return Components(library, SystemSettings(), Models(Runtime(cache="cache"))), forest_stats


def links_of(components):
    nodes = components.forest.nodes()
    every = [link for node in nodes for link in components.forest.links(node, nodes[0])]
    return {(nodes[link.source].title, link.kind, nodes[link.target].title) for link in every}


def use(components, name, argument, document=None):
    tool = next(tool for tool in forest.tools(components) if tool.name == name)
    return show(tool.run(argument, Query("q", "", document), Meter()), tool.budget(4000))


def write_workbook(path, sheets, formats=None, merged=()):
    """`formats` and `merged` are of the first sheet."""
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    for cell, code in (formats or {}).items():
        book.worksheets[0][cell].number_format = code
    for cells in merged:
        book.worksheets[0].merge_cells(cells)
    Path(path).parent.mkdir(exist_ok=True)
    book.save(path)
    return Path(path)
