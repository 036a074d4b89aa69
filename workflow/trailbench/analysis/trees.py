"""How much of each document its tree leaves blind, and what a router made of its choices."""

from collections import Counter
from collections.abc import Iterator

from trailbench.analysis.study import CorpusRun
from trailbench.layout import CorpusFiles
from trailbench.records.tables import FailureRow, RoutingRow, TreeRow
from trailbench.records.trees import walk
from trailbench.systems.kit.registry import load_system
from trailbench.systems.kit.system import Router
from trailbench.tree.optimiser import LARGEST_LEAF
from trailbench.tree.quality import blind_pages, pages_over
from trailbench.tree.store import Trees


def tree_quality(run: CorpusRun) -> tuple[list[TreeRow], list[FailureRow]]:
    rows: list[TreeRow] = []
    failures: list[FailureRow] = []
    if "trees" not in run.indexes:
        return rows, failures
    trees = Trees(CorpusFiles(run.name))
    blind = {}
    for name in (listed.id for listed in run.manifest.documents if not listed.error):
        tree = trees.of(name)
        nodes, blind[name] = list(walk(tree.nodes)), blind_pages(tree)
        generated, share = sum(node.generated for node in nodes), len(blind[name]) / (tree.pages or 1)
        coarse = len(pages_over(tree, LARGEST_LEAF))
        rows.append(TreeRow(run.name, name, tree.pages, len(nodes), generated, coarse, len(blind[name]), share))
        if tree.error:
            failures.append(FailureRow(run.name, "no tree", "", name, tree.error))
        for lapse in tree.lapses:
            subject = f"{name}, page {lapse.page}: {lapse.title}"
            failures.append(FailureRow(run.name, f"failed {lapse.task}: {lapse.kind}", "", subject, lapse.cause))
    for question in run.questions.values():
        for gold in question.evidence or []:
            if gold.page in blind.get(gold.document, ()):
                detail = f"{gold.document}, page {gold.page}"
                failures.append(FailureRow(run.name, "gold page in a blind region", "", question.id, detail))
    return rows, failures


def routing(run: CorpusRun) -> Iterator[RoutingRow]:
    """The best that any router could do is to be right wherever one of its routes, run by itself, is."""
    for name in run.outcomes:
        if isinstance(system := load_system(name), Router):
            graded = run.graded(name)
            sent = Counter(step.argument for each in graded for step in each.answer.trace if step.tool == "route")
            split = ", ".join(f"{route}: {sent[route]}" for route in system.routes)
            best = None
            if system.routes.keys() <= run.outcomes.keys():
                won = {each.question.id for route in system.routes for each in run.graded(route) if each.correct}
                best = sum(each.question.id in won for each in graded)
            yield RoutingRow(run.name, name, len(graded), split, sum(each.correct for each in graded), best)
