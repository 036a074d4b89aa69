"""Has a model expand and summarise a corpus's outlines."""

from tqdm import tqdm

from trailbench.config.roles import ChatModel, Runtime
from trailbench.corpus.library import Library
from trailbench.layout import CorpusFiles
from trailbench.models.pool import Models
from trailbench.pipeline.job import run
from trailbench.pipeline.staleness import retry_if_passing
from trailbench.storage import write_json
from trailbench.tree.refining import refine
from trailbench.tree.store import read_outlines, save_trees


def main(corpus: str, model: ChatModel, runtime: Runtime) -> None:
    files, chat = CorpusFiles(corpus), Models(runtime, indexing=True).chat("index", model)
    library = Library(files)
    trees = list(read_outlines(files, (listed.source for listed in library.listed.values())))
    refined = ((tree, refine(tree, library.pages(tree.document), chat)) for tree in tqdm(trees, "summaries"))
    write_json(files.index("trees"), save_trees(files, refined))
    retry_if_passing(files.index("trees"), (lapse.kind for tree in trees for lapse in tree.lapses))


if __name__ == "__main__":
    run(main)
