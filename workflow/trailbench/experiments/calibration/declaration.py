"""The steps of the calibration experiment."""

from collections.abc import Iterator
from pathlib import Path

from msgspec import Struct

from trailbench.config.corpora import FinanceBenchCorpus
from trailbench.config.settings import Settings
from trailbench.engine.needs import runtime_for
from trailbench.experiments.calibration.grading import calibrate_judge, calibrate_rules
from trailbench.experiments.calibration.tables import calibration_tables
from trailbench.experiments.experiment import Context, Experiment, ExperimentStep, Job
from trailbench.layout import CorpusFiles
from trailbench.storage import digest, file_digest


def _graded_corpus(settings: Settings) -> tuple[str, FinanceBenchCorpus]:
    """Return the name and source of the graded answers: an evaluated FinanceBench, or else the last one defined."""
    for name in [*settings.evaluate, *reversed(settings.corpora)]:
        corpus = settings.corpora[name]
        if isinstance(corpus, FinanceBenchCorpus):
            return name, FinanceBenchCorpus(source=corpus.source)
    return "financebench", FinanceBenchCorpus()


def _verdicts_file(settings: Settings, grader: str) -> Path:
    name, _ = _graded_corpus(settings)
    return CorpusFiles(name).calibration(grader)


def _graded_answers_digest(corpus: FinanceBenchCorpus, cache: Path) -> str:
    """Hash the user's own copy of the graded answers. Downloaded files are left out."""
    paths = [] if corpus.url else sorted(corpus.folder(cache).glob("results/*.jsonl"))
    return digest([(path.name, file_digest(path)) for path in paths])


def _rules_job(context: Context) -> Job:
    settings = context.settings
    name, corpus = _graded_corpus(settings)
    arguments = {"corpus": name, "settings": corpus, "cache": settings.cache, "tolerance": settings.tolerance}
    return Job(arguments, content=_graded_answers_digest(corpus, settings.cache))


def _judge_job(context: Context) -> Job:
    settings = context.settings
    judge = settings.models.judge
    name, corpus = _graded_corpus(settings)
    content = _graded_answers_digest(corpus, settings.cache)
    arguments = {
        "corpus": name,
        "settings": corpus,
        "tolerance": settings.tolerance,
        "model": judge,
        "sample": settings.calibration.sample,
        "seed": settings.seed,
        "runtime": runtime_for(settings, [judge]),
    }
    return Job(arguments, inputs=[_verdicts_file(settings, "rules")], models=[judge], content=content)


def _tabulate(settings: Settings) -> Iterator[Struct]:
    name, _ = _graded_corpus(settings)
    return calibration_tables(name, settings.models.judge.name)


EXPERIMENT = Experiment(
    name="calibration",
    target="calibration",
    steps=[
        ExperimentStep(
            rule="calibrate_rules",
            outputs=lambda settings: [_verdicts_file(settings, "rules")],
            job=_rules_job,
            run=calibrate_rules,
            priority="PREPARING",
        ),
        ExperimentStep(
            rule="calibrate_judge",
            outputs=lambda settings: [_verdicts_file(settings, "judge")],
            job=_judge_job,
            run=calibrate_judge,
            priority="CALIBRATING",
        ),
    ],
    inputs=lambda settings: [_verdicts_file(settings, "rules"), _verdicts_file(settings, "judge")],
    tabulate=_tabulate,
)
