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
from trailbench.tree.store import read_outline, save_trees


def main(corpus: str, model: ChatModel, runtime: Runtime) -> None:
    files, chat = CorpusFiles(corpus), Models(runtime).chat("index", model)
    library = Library(files)
    trees = {name: read_outline(files, name) for name in library.listed}
    refined = ((name, trees[name], refine(trees[name], library.pages(name), chat)) for name in tqdm(trees, "summaries"))
    write_json(files.index("trees"), save_trees(files, refined))
    retry_if_passing(files.index("trees"), (lapse.kind for tree in trees.values() for lapse in tree.lapses))


if __name__ == "__main__":
    run(main)
