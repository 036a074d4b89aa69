"""`combined_scout` beside `bm25` and `hybrid` on every set and its harder forms, and what `combined` starts from.

usage: python benchmarks/scouts.py DATA_FOLDER WORK_FOLDER [CORPUS ...]

WORK_FOLDER keeps the indexes and the encoders' results, so that a second run is quick. The corpus `filings`, which is
`opaque` under the files' own names, runs only if it is named.
"""

import statistics
import sys
from dataclasses import fields, replace
from pathlib import Path

from harness import verdict
from search_sets import FITTED_ON, HELD_OUT, Task, opened
from shortest_walk import walk_tokens
from trailbench.config.systems import SearchSettings, SystemSettings
from trailbench.indexes.combined.scout import CombinedScout
from trailbench.indexes.search.searcher import Searcher
from trailbench.models.billing.meter import Meter
from trailbench.records.answers import Query
from trailbench.records.documents import Page, pages_of
from trailbench.systems import bm25, combined, combined_scout, hybrid
from trailbench.systems.base.system import Components

# Enough chunks to fill eight pages.
PASSAGES = 40
# What `reading.tokens` leaves of the first prompt, beside the instructions, the tools and the question.
FIRST_PROMPT_TOKENS = 3200
TARGETS = {"opaque": 61, "2wiki": 50}


def rankings(searcher: Searcher, task: Task) -> list[list[Page]]:
    return [pages_of(searcher.search(each.question, task.scope(each), PASSAGES, Meter())) for each in task.questions]


def total(task: Task, found: list[list[Page]]) -> float:
    return sum(map(task.score, task.questions, found))


def compare(components: Components, scout: CombinedScout, task: Task) -> tuple[float, float]:
    """Print each system's total. Return the scout's and the better baseline's, in points."""
    searchers = {"bm25": bm25.searcher(components), "hybrid": hybrid.searcher(components), "combined_scout": scout}
    with_tables = components.settings.model_copy(update={"search": SearchSettings(prefer_tables=True)})
    searchers["hybrid with prefer_tables"] = hybrid.searcher(replace(components, settings=with_tables))
    found = {name: rankings(searcher, task) for name, searcher in searchers.items()}
    totals = {name: total(task, each) for name, each in found.items()}
    print(f"{task.name}, {task.measure.__name__}, of {len(task.questions)}:", _listed(totals), flush=True)

    first = replace(task, measure=lambda gold, pages: not gold.isdisjoint(pages[:1]))
    print("  a gold page first:", _listed({name: total(first, each) for name, each in found.items()}))
    if task.name in TARGETS:
        ours, target = totals["combined_scout"], TARGETS[task.name]
        verdict("  combined_scout", f"{ours:.0f}", str(target), ours >= target)
    if task.name == "musique":
        recall = replace(task, measure=lambda gold, pages: len(gold & set(pages[:5])) / len(gold))
        recalls = {name: total(recall, each) / len(task.questions) for name, each in found.items()}
        verdict("  recall@5", _listed(recalls), "0.78", recalls["combined_scout"] >= 0.78)
    points = 100 / len(task.questions)
    return points * totals["combined_scout"], points * max(totals["bm25"], totals["hybrid"])


def take_out_signals(scout: CombinedScout, task: Task) -> None:
    """Print the total with no reranker, and then with each other signal taken out as well."""
    weights, hop_weights = scout.weights, scout.hop_weights
    totals = {}
    for signal in fields(weights):
        scout.weights = replace(weights, **{"reranker": 0.0, signal.name: 0.0})
        totals[signal.name] = total(task, rankings(scout, task))
    scout.weights, scout.hop_weights = replace(weights, reranker=0.0), None
    totals["hops"] = total(task, rankings(scout, task))
    scout.weights, scout.hop_weights = weights, hop_weights
    print("  without the reranker and:", _listed(totals), flush=True)


def first_prompts(components: Components, task: Task) -> None:
    """Print how often the agent's first prompt has a passage of every gold page. That bounds its one-call answers."""
    (first_passages,) = [tool.first_passages for tool in combined.tools(components) if tool.first_passages]
    held = 0
    for each in task.questions:
        given = first_passages(Query(each.id, each.question, task.scope(each)), FIRST_PROMPT_TOKENS, Meter())
        held += set(each.evidence or []) <= set(each.as_gold(pages_of(given.passages)))
    share = held / len(task.questions)
    verdict("  every gold page in the first prompt", f"{held}, {share:.0%}", "70%", share >= 0.7)


def _listed(figures: dict[str, float]) -> str:
    return "; ".join(f"{name} {figure:.3g}" for name, figure in figures.items())


def main(data: Path, work: Path, names: list[str]) -> None:
    results = {}
    for corpus, components, tasks in opened(data, work, names or [*FITTED_ON, "pooled", *HELD_OUT]):
        scout = combined_scout.searcher(components)
        for task in tasks:
            results[task.name] = compare(components, scout, task)
            if task.name in ("opaque", "mixed-pdfs", "musique"):
                take_out_signals(scout, task)
            if task.name.removesuffix(", within the document") in ("filings", "opaque", "mixed-pdfs"):
                first_prompts(components, task)
        if corpus in ("opaque", "musique"):
            plain = replace(components, settings=SystemSettings())
            walks = [walk_tokens(plain, each) for each in tasks[0].questions]
            print(f"  shortest walk, a lower bound: median {statistics.median(walks):,.0f} prompt tokens")
    name, (ours, theirs) = min(results.items(), key=lambda result: result[1][0] - result[1][1])
    verdict("The least lead over the better baseline", f"{ours - theirs:+.1f} on {name}", "-2", ours - theirs >= -2)
    lead = statistics.mean(ours - theirs for ours, theirs in results.values())
    verdict("The mean lead", f"{lead:+.1f} points", "+10", lead >= 10)


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve(), Path(sys.argv[2]).resolve(), sys.argv[3:])
