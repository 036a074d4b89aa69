"""How much of a run the cache can answer, found by making the run's calls against the cache alone."""

from collections import Counter

from trailbench.datasets.question_sets import as_query
from trailbench.datasets.sampling import sampled
from trailbench.engine.answering import answerer
from trailbench.engine.indexes import INDEX_MODULES, with_sources
from trailbench.errors import is_retryable
from trailbench.judging.judge import judge
from trailbench.layout import CorpusFiles
from trailbench.models.pool import Models
from trailbench.pipeline.plan import Plan
from trailbench.records.gold import Question
from trailbench.storage import read_lines
from trailbench.systems.base.system import Components


def cached_work(plan: Plan) -> Counter[tuple[str, str]]:
    """Questions by (`answers` or `judgments`, system), and corpora by (`index`, name).

    A prompt follows from the indexes, so nothing counts where those are yet to be built.
    """
    done: Counter[tuple[str, str]] = Counter()
    built: set[tuple[str, str]] = set()
    settings, models = plan.settings, Models(plan.runtime.model_copy(update={"cache_only": True}))
    judging = models.chat("judge", settings.judge) if settings.judge else None
    for corpus, files in ((name, CorpusFiles(name)) for name in plan.corpora):
        if not (files.questions.exists() and files.manifest.exists()) or (store := plan.store(corpus)).changes():
            continue
        library, missing = store.library, store.missing(with_sources(INDEX_MODULES))
        done.update(("index", name) for name in INDEX_MODULES.keys() - {index.name for index in missing})
        for needs in plan.needs.values():
            unbuilt = {index.name for index in store.of(needs).missing(needs.indexes())}
            built |= {(corpus, f"{name} {key}") for name, key in needs.variant_folders.items() if name not in unbuilt}
        asked = None if corpus in settings.synthesized else plan.questions.get(corpus)
        questions = {each.id: each for each in asked or read_lines(files.questions, Question)}
        queries = [as_query(each, store.corpus.scope) for each in questions.values()]
        for system, needs in plan.needs.items():
            if needs.is_own or store.of(needs).missing(needs.indexes(plan.has_tables(corpus))):
                continue
            answering = models.chat("answer", needs.config.models.answer)
            ask = answerer(system, Components(library, needs.settings, models), answering, replay=False)
            for answer in map(ask, sampled(queries, settings.sample, settings.seed)):
                # A new question's gold pages are not yet where the oracle looks.
                if not is_retryable(answer.status) and (
                    answer.status != "no_gold_pages"
                    or not (questions[answer.id].evidence or questions[answer.id].quotations)
                ):
                    judgment = judge(questions[answer.id], answer, judging, settings.tolerance, library.language)
                    done.update([("answers", system), *[("judgments", system)] * (not is_retryable(judgment.status))])
    return done + Counter(("index", name) for _, name in built)
