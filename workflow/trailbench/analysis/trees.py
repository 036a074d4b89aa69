"""How much of each document its tree leaves blind, and what a router made of its choices."""

from collections import Counter
from collections.abc import Iterator

from msgspec import Struct

from trailbench.analysis.rows import FailureRow, Hashed, Name, SystemRow, table
from trailbench.analysis.study import CorpusRun
from trailbench.indexes.tree.optimiser import LARGEST_LEAF
from trailbench.indexes.tree.quality import blind_pages, pages_over
from trailbench.indexes.tree.store import Trees
from trailbench.layout import CorpusFiles
from trailbench.records.trees import walk
from trailbench.systems.base.system import Router


@table("trees")
class TreeRow(Struct):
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
    split: Name
    correct: int
    best_possible: int | None


def tree_quality(run: CorpusRun) -> Iterator[TreeRow | FailureRow]:
    if "trees" not in run.indexes:
        return
    trees = Trees(CorpusFiles(run.name))
    blind = {}
    for name in (listed.id for listed in run.manifest.documents if not listed.error):
        tree = trees.of(name)
        nodes, blind[name] = list(walk(tree.nodes)), blind_pages(tree)
        generated, share = sum(node.generated for node in nodes), len(blind[name]) / (tree.pages or 1)
        coarse = len(pages_over(tree, LARGEST_LEAF))
        yield TreeRow(run.name, name, tree.pages, len(nodes), generated, coarse, len(blind[name]), share)
        if tree.error:
            yield FailureRow(run.name, "no tree", "", name, tree.error)
        for lapse in tree.lapses:
            subject = f"{name}, page {lapse.page}: {lapse.title}"
            yield FailureRow(run.name, f"failed {lapse.task}: {lapse.kind}", "", subject, lapse.cause)
    for question in run.questions.values():
        for gold in question.evidence or []:
            if gold.page in blind.get(gold.document, ()):
                detail = f"{gold.document}, page {gold.page}"
                yield FailureRow(run.name, "gold page in a blind region", "", question.id, detail)


def routing(run: CorpusRun) -> Iterator[RoutingRow]:
    """The best that any router could do is to be right wherever one of its routes, run by itself, is."""
    for name in run.outcomes:
        if isinstance(system := run.needs[name].system, Router):
            graded = run.graded(name)
            sent = Counter(step.argument for each in graded for step in each.answer.trace if step.tool == "route")
            split = ", ".join(f"{route}: {sent[route]}" for route in system.routes)
            best = None
            if system.routes.keys() <= run.outcomes.keys() and name not in run.settings.variants:
                won = {each.question.id for route in system.routes for each in run.graded(route) if each.correct}
                best = sum(each.question.id in won for each in graded)
            yield RoutingRow(run.name, name, len(graded), split, sum(each.correct for each in graded), best)
