"""Takes a corpus's outlines, as they are, for its trees."""

from pathlib import Path

from trailbench.config.corpora import Corpus
from trailbench.corpus.contents import list_contents
from trailbench.layout import CorpusFiles
from trailbench.pipeline.job import run
from trailbench.records.usage import Usage
from trailbench.storage import write_json
from trailbench.tree.store import read_outlines, save_trees


def main(corpus: str, settings: Corpus, cache: Path) -> None:
    files, sources = CorpusFiles(corpus), list_contents(corpus, settings, cache).sources
    trees = ((tree, Usage()) for tree in read_outlines(files, (source.id for source in sources)))
    write_json(files.index("trees"), save_trees(files, trees))


if __name__ == "__main__":
    run(main)
