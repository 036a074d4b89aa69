"""The rules and the judge, against people's labels."""

from collections.abc import Callable
from pathlib import Path

from trailbench.config.corpora import FinanceBenchCorpus
from trailbench.config.settings import Settings
from trailbench.engine.needs import runtime_for
from trailbench.experiments.calibration.grading import calibrate_judge, calibrate_rules
from trailbench.experiments.calibration.tables import calibration_tables
from trailbench.experiments.experiment import Context, Experiment, Job, Step
from trailbench.layout import CorpusFiles
from trailbench.storage import digest, file_digest


def graded_corpus(settings: Settings) -> tuple[str, FinanceBenchCorpus]:
    """Where graded answers come from: an evaluated FinanceBench, or else the last one defined."""
    for name in [*settings.evaluate, *reversed(settings.corpora)]:
        if isinstance(corpus := settings.corpora[name], FinanceBenchCorpus):
            return name, FinanceBenchCorpus(source=corpus.source)
    return "financebench", FinanceBenchCorpus()


def verdicts(*graders: str) -> Callable[[Settings], list[Path]]:
    return lambda settings: list(map(CorpusFiles(graded_corpus(settings)[0]).calibration, graders))


def by_rules(context: Context) -> Job:
    settings, (name, corpus) = context.settings, graded_corpus(context.settings)
    paths = [] if corpus.url else sorted(corpus.folder(settings.cache).glob("results/*.jsonl"))
    arguments = {"corpus": name, "settings": corpus, "cache": settings.cache, "tolerance": settings.tolerance}
    return Job(arguments, content=digest([(path.name, file_digest(path)) for path in paths]))


def by_judge(context: Context) -> Job:
    settings, judge, rules = context.settings, context.settings.models.judge, by_rules(context)
    arguments = {key: value for key, value in rules.arguments.items() if key != "cache"}
    arguments |= {"model": judge, "sample": settings.calibration.sample, "seed": settings.seed}
    arguments["runtime"] = runtime_for(settings, [judge])
    return Job(arguments, verdicts("rules")(settings), [judge], content=rules.content)


EXPERIMENT = Experiment(
    "calibration",
    "calibration",
    [
        Step("calibrate_rules", verdicts("rules"), by_rules, calibrate_rules, "PREPARING"),
        Step("calibrate_judge", verdicts("judge"), by_judge, calibrate_judge, "CALIBRATING"),
    ],
    verdicts("rules", "judge"),
    lambda settings: calibration_tables(graded_corpus(settings)[0], settings.models.judge.name),
)
