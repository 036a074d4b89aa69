"""How much of a run the cache can answer, found by making the run's calls against the cache alone."""

from collections import Counter

from trailbench.corpus.library import Library
from trailbench.corpus.question_sets import as_query
from trailbench.corpus.sampling import sampled
from trailbench.errors import is_passing
from trailbench.judging.judge import judge
from trailbench.layout import CorpusFiles
from trailbench.models.pool import Models
from trailbench.pipeline.plan import Plan
from trailbench.records.gold import Question
from trailbench.records.indexes import IndexBuild
from trailbench.storage import read_json, read_lines
from trailbench.systems.kit.answering import answerer
from trailbench.systems.kit.system import Bench


def cached_work(plan: Plan) -> Counter[tuple[str, str]]:
    """Questions by (`answers` or `judgments`, system), and corpora by (`index`, name).

    A prompt follows from the indexes, so nothing counts where those are yet to be built.
    """
    done: Counter[tuple[str, str]] = Counter()
    settings, models = plan.settings, Models(plan.runtime.model_copy(update={"cache_only": True}))
    answering, judging = models.chat("answer", settings.models.answer), models.chat("judge", settings.models.judge)
    for corpus, files in ((name, CorpusFiles(name)) for name in plan.corpora):
        if not files.questions.exists() or not files.manifest.exists() or plan.changed_documents(corpus):
            continue
        library, scope = Library(files), plan.corpora[corpus].scope
        questions = {each.id: each for each in plan.questions.get(corpus) or read_lines(files.questions, Question)}
        queries = sampled([as_query(each, scope) for each in questions.values()], settings.sample, settings.seed)
        for system in (name for name in plan.systems if not plan.unbuilt(corpus, name)):
            ask = answerer(system, Bench(library, plan.search_settings(system), models), answering, replay=False)
            for answer in map(ask, queries):
                if not is_passing(answer.status) and (answer.usage.calls or not questions[answer.id].evidence):
                    done["answers", system] += 1
                    judgment = judge(questions[answer.id], answer, judging, settings.tolerance, library.language)
                    done["judgments", system] += not is_passing(judgment.status)
        for name in ("vectors", "passports", "trees", "forest", "pageindex"):
            done["index", name] += files.index(name).exists() and not read_json(files.index(name), IndexBuild).failures
    return done
