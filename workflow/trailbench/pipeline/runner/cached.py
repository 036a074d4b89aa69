"""How much of a run is paid for already. The runner finds that out, with models that stop at the first cache miss."""

from collections import Counter
from dataclasses import replace

from trailbench.datasets.question_sets import as_query
from trailbench.engine.indexes import INDEX_MODULES, with_sources
from trailbench.errors import is_retryable
from trailbench.judging.scorer_registry import CORRECTNESS
from trailbench.layout import CorpusFiles
from trailbench.models.pool import Models
from trailbench.pipeline.plan import Plan
from trailbench.pipeline.runner.jobs import system_to_ask
from trailbench.pipeline.runner.model_slots import ChatSlots
from trailbench.pipeline.runner.queue import Runner
from trailbench.pipeline.runner.recorded import recorded_system
from trailbench.pipeline.runner.scoring import Scoring
from trailbench.pipeline.runner.stopping import UntilDone
from trailbench.records.gold import Question

CachedWork = Counter[tuple[str, str]]
"""Counts answers by (`answers`, system), scores by (scorer, system), and corpora by (`index`, the index's name)."""


def cached_work(plan: Plan) -> CachedWork:
    """Count the work that would cost nothing. A prompt follows from the indexes, so nothing counts without those."""
    cached: CachedWork = Counter()
    for corpus in plan.corpora:
        files = CorpusFiles(corpus)
        was_read = files.questions.exists() and files.manifest.exists()
        if was_read and not plan.store(corpus).changes():
            cached.update(("index", name) for name in _built_indexes(plan, corpus))
            cached.update(_cached_tasks(plan, corpus))
    return cached


def _built_indexes(plan: Plan, corpus: str) -> set[str]:
    """Return the names of a corpus's current indexes. A variant's own has its folder after its name."""
    store = plan.store(corpus)
    missing = {index.name for index in store.missing(with_sources(INDEX_MODULES))}
    built = set(INDEX_MODULES) - missing
    for needs in plan.needs.values():
        missing = {index.name for index in store.of(needs).missing(needs.indexes())}
        built |= {f"{name} {folder}" for name, folder in needs.variant_folders.items() if name not in missing}
    return built


def _cached_tasks(plan: Plan, corpus: str) -> CachedWork:
    """Ask and score the corpus's questions as they now are, and count what the cache could answer."""
    chats = ChatSlots(Models(plan.runtime.model_copy(update={"cache_only": True})))
    scoring = Scoring([plan.scoring_job(corpus, plan.scorers)], chats)
    if plan.questions.get(corpus) and corpus not in plan.settings.synthesized:
        scoring.questions = {(corpus, question.id): question for question in plan.questions[corpus]}
    queries = [as_query(question, plan.corpora[corpus].scope) for question in scoring.questions.values()]

    store = plan.store(corpus)
    systems = []
    for name in plan.asked:
        needs = plan.needs[name]
        if not store.of(needs).missing(needs.indexes(plan.has_tables(corpus))):
            job = plan.answer_job(name).model_copy(update={"settings": needs.settings, "timed_alone": 0})
            systems.append(system_to_ask(corpus, job, chats, queries, store=None))

    for name in plan.settings.own_systems:
        if CorpusFiles(corpus).answers(name).exists():
            recorded = recorded_system(corpus, name)
            systems.append(replace(recorded, queries=[query for query in queries if query in recorded.queries]))

    cached: CachedWork = Counter()
    for task in Runner(systems, scoring).run(UntilDone()):
        if task.answer and _is_final(task.answer.status, scoring.questions[task.question_key]):
            cached["answers", task.system.name] += 1
            has_gold = scoring.questions[task.question_key].answer is not None
            scores = [score for score in task.scores or [] if has_gold or score.scorer != CORRECTNESS]
            finished = (score for score in scores if not is_retryable(score.status))
            cached.update((score.scorer, task.system.name) for score in finished)
    return cached


def _is_final(status: str, question: Question) -> bool:
    """Say whether a run would end a question as the cache did."""
    if status == "no_gold_pages":
        # A new question's gold pages are not yet where the oracle looks.
        return not (question.evidence or question.quotations)
    return not is_retryable(status)
