"""How much of each document its tree leaves blind, and what a router made of its choices."""

from collections import Counter
from collections.abc import Iterator

from msgspec import Struct

from trailbench.analysis.rows import Count, FailureRow, Hashed, Name, SystemRow, table
from trailbench.analysis.study import CorpusRun
from trailbench.indexes.tree.optimiser import LARGEST_LEAF
from trailbench.indexes.tree.quality import blind_pages, pages_over
from trailbench.indexes.tree.store import Trees
from trailbench.layout import CorpusFiles
from trailbench.records.trees import walk
from trailbench.systems.base.system import Router


@table("trees")
class TreeRow(Struct):
    """The shape of one document's tree."""

    corpus: Name
    document: Hashed
    pages: int
    nodes: int
    generated_titles: int
    pages_in_nodes_over_5: int
    blind_pages: int
    blind_share: float


@table("routing")
class RoutingRow(SystemRow):
    """A router's choices and results."""

    split: Name
    correct: Count
    best_possible: Count | None


def tree_quality(run: CorpusRun) -> Iterator[TreeRow | FailureRow]:
    """Yield the shape of each document's tree, what failed in making it, and the gold pages that it leaves blind."""
    if "trees" not in run.indexes:
        return
    trees = Trees(CorpusFiles(run.name))
    blind = {}
    for document in (listed.id for listed in run.manifest.documents if not listed.error):
        tree = trees.of(document)
        nodes = list(walk(tree.nodes))
        blind[document] = blind_pages(tree)
        yield TreeRow(
            run.name,
            document,
            tree.pages,
            len(nodes),
            generated_titles=sum(node.generated for node in nodes),
            pages_in_nodes_over_5=len(pages_over(tree, LARGEST_LEAF)),
            blind_pages=len(blind[document]),
            blind_share=len(blind[document]) / (tree.pages or 1),
        )
        if tree.error:
            yield FailureRow(run.name, "no tree", "", document, tree.error)
        for lapse in tree.lapses:
            subject = f"{document}, page {lapse.page}: {lapse.title}"
            yield FailureRow(run.name, f"failed {lapse.task}: {lapse.kind}", "", subject, lapse.cause)

    for question in run.questions.values():
        for gold in question.evidence or []:
            if gold.page in blind.get(gold.document, ()):
                detail = f"{gold.document}, page {gold.page}"
                yield FailureRow(run.name, "gold page in a blind region", "", question.id, detail)


def routing(run: CorpusRun) -> Iterator[RoutingRow]:
    """Yield how each router split its questions, and the best that any could do: to be right wherever a route is."""
    for name, needs in run.needs.items():
        router = needs.system
        if not isinstance(router, Router):
            continue
        steps = [step for outcome in run.graded(name) for step in outcome.answer.trace]
        sent = Counter(step.argument for step in steps if step.tool == "route")
        split = ", ".join(f"{route}: {run.count(sent[route])}" for route in router.routes)

        rows = run.graded_rows(name)
        best_possible = None
        if router.routes.keys() <= run.outcomes.keys() and name not in run.settings.variants:
            of_routes = run.frame[run.frame.system.isin(list(router.routes))]
            best_possible = run.count(of_routes.groupby(["id", "repeat"]).correctness.max())
        yield RoutingRow(run.name, name, rows.id.nunique(), split, run.count(rows.correctness), best_possible)
