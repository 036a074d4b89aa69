"""Building a corpus's forest from its trees."""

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
from trailbench.indexes.forest.links import are_nested, find_all_links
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

# More nodes are matched than a model is offered as candidates, since kin and linked nodes are then dropped.
MATCHED = 4 * CANDIDATES


def build_forest(files: CorpusFiles, chat: Chat | None) -> tuple[IndexBuild, ForestStats]:
    """Build and store the forest. A model writes the passports that the author has not, and chooses further links."""
    start = time.process_time()
    library = Library(files)
    drafts = Drafts(library, Trees(files))
    nodes = drafts.nodes
    problems = drafts.problems
    model = _ModelPasses(chat, problems) if chat else None

    origins = _write_summaries(nodes, model)
    links = find_all_links(nodes, problems)
    with new_database(files.forest) as database:
        store(database, [(node.passport, node.texts) for node in nodes], links, library.language)
    if model:
        proposed = model.propose(nodes, Forest(files.forest, library.language))
        links += proposed
        with closing(sqlite3.connect(files.forest)) as database, database:
            add_links(database, proposed)
    breaches = _breaches(nodes)
    problems += breaches

    build = IndexBuild(file_digest(files.forest), len(nodes), time.process_time() - start)
    build.usage = {"index": model.used} if model else {}
    build.lapses = [problem.failure for problem in problems if problem.failure]
    return build, ForestStats(
        nodes=dict(Counter(node.passport.kind for node in nodes)),
        links={"child": len(nodes) - 1, **Counter(link.kind for link in links)},
        broken_links=Forest(files.forest).count_broken_links(),
        passports=dict(Counter(origins.values())),
        within_contract=len(nodes) - len(breaches),
        problems=problems,
        seconds=_ingest_times(library, nodes, build),
    )


def _write_summaries(nodes: list[Draft], model: "_ModelPasses | None") -> dict[int, str]:
    """Give every node a summary, and return where each came from."""
    origins = {}
    for node in nodes:
        summary, origin = passports.extract(node)
        node.passport.summary = summary
        origins[node.passport.id] = origin
    if model:
        origins |= model.write_passports([node for node in nodes if origins[node.passport.id] != "author"])
    return origins


def _breaches(nodes: list[Draft]) -> list[Problem]:
    """Return a problem for each node whose summary breaks the passport's contract."""
    problems = []
    for node in nodes:
        reason = passports.breach(node.passport.summary)
        if reason:
            problems.append(Problem("passport breaks its contract", _subject(node), reason))
    return problems


def _subject(node: Draft) -> str:
    """Name a node for a problem's report."""
    return f"{node.passport.document}, page {node.passport.start}: {node.passport.title}"


def _ingest_times(library: Library, nodes: list[Draft], build: IndexBuild) -> dict[str, float]:
    """Return the seconds that each document took. Work on the whole corpus is shared out by the number of nodes."""
    trees_build = read_json(library.files.index("trees"), IndexBuild)
    shared = _total_seconds(build) + _total_seconds(trees_build)
    sizes = Counter(node.passport.document for node in nodes if node.passport.document)
    total = sizes.total()
    return {name: library.listed[name].seconds + shared * size / total for name, size in sizes.items()}


def _total_seconds(build: IndexBuild) -> float:
    return build.seconds + sum(usage.busy_seconds for usage in build.usage.values())


class _ModelPasses:
    """The passes that take a model. A call that fails affects only its own node."""

    def __init__(self, chat: Chat, problems: list[Problem]) -> None:
        self._chat = chat
        self._problems = problems
        self.used = Usage()

    def write_passports(self, nodes: list[Draft]) -> dict[int, str]:
        """Replace the summaries of documents and sections with the model's, and return where each came from."""
        nodes = [node for node in nodes if node.passport.document]
        summaries = self._run("passport", nodes, lambda node, meter: passports.write(node, self._chat, meter))
        origins = {}
        for node, summary in zip(nodes, summaries, strict=True):
            if summary:
                node.passport.summary = summary
            origins[node.passport.id] = "model" if summary else "fallback"
        return origins

    def propose(self, nodes: list[Draft], forest: Forest) -> list[Link]:
        """Return the links that the model chooses from each node that has text."""

        def propose_for(node: Draft, meter: Meter) -> list[Link]:
            candidates = _candidates(node.passport, forest)
            return propose_links(node.passport, candidates, self._chat, meter) if candidates else []

        with_text = [node for node in nodes if node.texts]
        links = []
        for proposed in self._run("link proposal", with_text, propose_for):
            if proposed:
                links += proposed
        return links

    def _run(self, task: str, nodes: list[Draft], work: Callable[[Draft, Meter], T]) -> list[T | None]:
        """Do the work for all nodes concurrently. Where it fails, record a problem and give None."""

        def attempt(node: Draft) -> tuple[T | None, Meter, Failure | None]:
            meter = Meter()
            try:
                return work(node, meter), meter, None
            except Failure as failure:
                return None, meter, failure

        attempts = in_flight(nodes, attempt, self._chat.slots, f"{task}s")
        results = []
        for node, (result, meter, failure) in zip(nodes, attempts, strict=True):
            results.append(result)
            self.used += meter.usage.get(self._chat.role, Usage())
            if failure:
                self._problems.append(Problem(f"failed {task}", _subject(node), str(failure), failure.kind))
        return results


def _candidates(node: Passport, forest: Forest) -> list[Passport]:
    """Return the nodes most like this one, other than its ancestors, its descendants and those that it links to."""
    root = forest.node(0)
    linked = {link.target for link in forest.links(node, root)}
    candidates = []
    for number, _ in forest.match(f"{node.title} {node.summary}", root, MATCHED, "weighted"):
        similar = forest.node(number)
        if similar.document and number not in linked and not are_nested(node, similar):
            candidates.append(similar)
    return candidates[:CANDIDATES]
