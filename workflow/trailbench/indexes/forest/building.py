"""From a corpus's trees to its forest."""

import sqlite3
import time
from collections import Counter
from collections.abc import Callable
from contextlib import closing
from typing import TypeVar

from trailbench.documents.library import Library
from trailbench.errors import Failure
from trailbench.indexes.forest import passports
from trailbench.indexes.forest.catalogue import Forest, add_links, store
from trailbench.indexes.forest.links import find_all_links
from trailbench.indexes.forest.nodes import Draft, Drafts
from trailbench.indexes.forest.proposals import CANDIDATES, propose_links
from trailbench.indexes.tree.store import Trees
from trailbench.layout import CorpusFiles
from trailbench.models.billing.meter import Meter
from trailbench.models.chat import Chat
from trailbench.models.concurrency import in_flight
from trailbench.records.forests import ForestStats, Link, Passport, Problem
from trailbench.records.indexes import IndexBuild
from trailbench.records.usage import Usage
from trailbench.storage import file_digest, new_database, read_json

T = TypeVar("T")


def build_forest(files: CorpusFiles, chat: Chat | None) -> tuple[IndexBuild, ForestStats]:
    """With a model, it writes the passports that the author has not, and chooses further links."""
    start, library = time.process_time(), Library(files)
    drafts = Drafts(library, Trees(files))
    nodes, problems = drafts.nodes, drafts.problems
    writers = {}
    for node in nodes:
        node.passport.summary, writers[node.passport.id] = passports.extract(node)
    model = _Modelling(chat, problems) if chat else None
    if model:
        writers |= model.write_passports([node for node in nodes if writers[node.passport.id] != "author"])
    links = find_all_links(nodes, problems)
    with new_database(files.forest) as database:
        store(database, [(node.passport, node.texts) for node in nodes], links, library.language)
    if model:
        links += (proposed := model.propose(nodes, Forest(files.forest, library.language)))
        with closing(sqlite3.connect(files.forest)) as database, database:
            add_links(database, proposed)
    breaches = [(node, reason) for node in nodes if (reason := passports.breach(node.passport.summary))]
    problems += [Problem("passport breaks its contract", _subject(node), reason) for node, reason in breaches]
    build = IndexBuild(file_digest(files.forest), len(nodes), time.process_time() - start)
    build.usage = {"index": model.used} if model else {}
    build.lapses = [problem.failure for problem in problems if problem.failure]
    return build, ForestStats(
        nodes=dict(Counter(node.passport.kind for node in nodes)),
        links={"child": len(nodes) - 1, **Counter(link.kind for link in links)},
        broken_links=Forest(files.forest).count_broken_links(),
        passports=dict(Counter(writers.values())),
        within_contract=len(nodes) - len(breaches),
        problems=problems,
        seconds=_ingest_times(library, nodes, build),
    )


def _subject(node: Draft) -> str:
    return f"{node.passport.document}, page {node.passport.start}: {node.passport.title}"


def _ingest_times(library: Library, nodes: list[Draft], build: IndexBuild) -> dict[str, float]:
    """Work on the whole corpus is shared out by nodes."""
    builds = (build, read_json(library.files.index("trees"), IndexBuild))
    shared = sum(each.seconds + sum(used.busy_seconds for used in each.usage.values()) for each in builds)
    sizes = Counter(node.passport.document for node in nodes if node.passport.document)
    total = sizes.total()
    return {name: library.listed[name].seconds + shared * size / total for name, size in sizes.items()}


class _Modelling:
    """The passes that take a model. A call that fails costs its node alone."""

    def __init__(self, chat: Chat, problems: list[Problem]) -> None:
        self._chat, self._problems = chat, problems
        self.used = Usage()

    def write_passports(self, nodes: list[Draft]) -> dict[int, str]:
        nodes = [node for node in nodes if node.passport.document]
        written = self._each("passport", nodes, lambda node, meter: passports.write(node, self._chat, meter))
        for node, summary in zip(nodes, written, strict=True):
            node.passport.summary = summary or node.passport.summary
        return {
            node.passport.id: "model" if summary else "fallback" for node, summary in zip(nodes, written, strict=True)
        }

    def propose(self, nodes: list[Draft], forest: Forest) -> list[Link]:
        def propose(node: Draft, meter: Meter) -> list[Link]:
            candidates = _candidates(node.passport, forest)
            return propose_links(node.passport, candidates, self._chat, meter) if candidates else []

        return [
            link
            for links in self._each("link proposal", [n for n in nodes if n.texts], propose)
            for link in links or []
        ]

    def _each(self, task: str, nodes: list[Draft], work: Callable[[Draft, Meter], T]) -> list[T | None]:
        def attempt(node: Draft) -> tuple[T | None, Meter, Failure | None]:
            meter = Meter()
            try:
                return work(node, meter), meter, None
            except Failure as failure:
                return None, meter, failure

        results = in_flight(nodes, attempt, self._chat.slots, f"{task}s")
        for node, (_, meter, failure) in zip(nodes, results, strict=True):
            self.used += meter.usage.get(self._chat.role, Usage())
            if failure:
                self._problems.append(Problem(f"failed {task}", _subject(node), str(failure), failure.kind))
        return [result for result, *_ in results]


def _candidates(node: Passport, forest: Forest) -> list[Passport]:
    """The most alike of the nodes that are neither kin nor linked already."""
    root = forest.node(0)
    linked = {link.target for link in forest.links(node, root)}
    alike = (
        forest.node(number)
        for number, _ in forest.match(f"{node.title} {node.summary}", root, 4 * CANDIDATES, "weighted")
    )
    strangers = [each for each in alike if not (each.id <= node.id <= each.last or node.id <= each.id <= node.last)]
    return [each for each in strangers if each.document and each.id not in linked][:CANDIDATES]
