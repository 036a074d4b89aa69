"""A corpus that the workflow has built, opened for use outside the benchmark."""

import shlex

from trailbench.config.strict import suggest
from trailbench.corpus.library import Library
from trailbench.errors import TrailbenchError
from trailbench.layout import CorpusFiles
from trailbench.models.pool import Models
from trailbench.pipeline.plan import Plan
from trailbench.systems.kit.system import Bench


def open_bench(plan: Plan, corpus: str | None, system: str) -> Bench:
    """The bench that the benchmark would give this system."""
    if corpus is None and len(plan.corpora) > 1:
        raise TrailbenchError(f"Name a corpus with --corpus: {', '.join(plan.corpora)}.")
    corpus = corpus or next(iter(plan.corpora))
    if corpus not in plan.corpora:
        raise TrailbenchError(f"The config evaluates no corpus named `{corpus}`. {suggest(corpus, plan.corpora)}")
    files = CorpusFiles(corpus)
    if missing := plan.unbuilt(corpus, system):
        targets = shlex.join(map(str, missing))
        raise TrailbenchError(f"Build it first, in this folder and with the same config: trailbench run {targets}")
    if changes := plan.changed_documents(corpus):
        raise TrailbenchError(f"The index is stale: {'; '.join(changes[:5])}. Build it again: trailbench run")
    return Bench(Library(files), plan.search_settings(system), Models(plan.runtime))


def check_document(bench: Bench, document: str | None) -> None:
    if document is not None and document not in bench.library.listed:
        raise TrailbenchError(
            f"There is no document `{document}`. {suggest(document, list(bench.library.listed))}"[:500]
        )
