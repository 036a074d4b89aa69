"""Builds one document's tree, with no model."""

from trailbench.layout import CorpusFiles, document_key
from trailbench.pipeline.job import run
from trailbench.records.documents import Source
from trailbench.storage import write_json
from trailbench.tree.building import build_tree


def main(corpus: str, source: Source) -> None:
    write_json(CorpusFiles(corpus).outline(document_key(source.id)), build_tree(source))


if __name__ == "__main__":
    run(main)
