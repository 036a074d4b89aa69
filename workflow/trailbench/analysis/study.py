"""A finished run, read back for analysis."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from trailbench.config.roles import Model
from trailbench.config.settings import Settings
from trailbench.datasets.clusters import cluster_questions
from trailbench.engine.needs import Needs, role_name
from trailbench.errors import TrailbenchError
from trailbench.judging.reviews import read_reviews, subject_of
from trailbench.layout import CorpusFiles
from trailbench.models.billing.prices import cost
from trailbench.records.answers import Answer, Retrieval
from trailbench.records.documents import Manifest, Page
from trailbench.records.gold import Judgment, Question
from trailbench.records.indexes import IndexBuild
from trailbench.records.reviews import Review
from trailbench.records.usage import Usage
from trailbench.stats import Sample, share_interval
from trailbench.stats.ranking import Marks
from trailbench.storage import read_json, read_lines

USUAL_BASELINE = "hybrid"


@dataclass(frozen=True)
class Outcome:
    """One system on one question."""

    question: Question
    answer: Answer
    judgment: Judgment
    system: str
    left_out: bool = False
    """A control had no gold pages to be given. All else that a system cannot answer counts against it."""

    @property
    def correct(self) -> bool:
        return self.judgment.verdict == "correct"

    @property
    def usage(self) -> dict[str, Usage]:
        """By role. The judge is the benchmark's cost, not the system's."""
        return {"answer": self.answer.usage, **self.answer.search_usage}

    @property
    def tokens(self) -> int | None:
        """Not known of a team's own system."""
        return None if self.answer.reported else self.answer.usage.prompt_tokens + self.answer.usage.completion_tokens

    @property
    def has_pages(self) -> bool:
        return not self.answer.reported or self.answer.reported.has_pages

    @property
    def gold_read(self) -> tuple[bool | None, bool | None]:
        return gold_read(self.question, self.answer.read) if self.has_pages else (None, None)


def gold_read(question: Question, read: Sequence[Page]) -> tuple[bool | None, bool | None]:
    """Whether any gold page was read, and whether all were. Neither is defined without gold pages."""
    if not question.evidence:
        return None, None
    found = [page in question.as_gold(read) for page in question.evidence]
    return any(found), all(found)


def accuracy_mark(outcome: Outcome) -> bool | None:
    return None if outcome.question.answer is None else outcome.correct


class CorpusRun:
    def __init__(self, name: str, settings: Settings) -> None:
        files = CorpusFiles(name)
        self.needs = systems = {system: Needs(system, settings) for system in settings.systems}
        self.name = name
        self.settings = settings
        self.corpus = settings.corpora[name]
        self.manifest = read_json(files.manifest, Manifest)
        self.questions = {question.id: question for question in read_lines(files.questions, Question)}
        self.controls = {name for name, needs in systems.items() if needs.is_control}
        self.rivals = [name for name in systems if name not in self.controls]
        self.baseline = baseline_of(settings, self.rivals)
        self.claim, self.clusters = cluster_questions(list(self.questions.values()), settings.claim)
        self.indexes_of: dict[str, list[str]] = {name: [] for name in systems}
        self.built_for: dict[str, str] = {}
        """For each index, the first system that uses it. A variant's own has that system's name after its own."""
        labels: dict[Path, str] = {}
        for name, needs in systems.items():
            for index in sorted(index.name for index in needs.indexes() if index.reported):
                own = f"{index} of {name}" if index in needs.variant_folders else index
                self.indexes_of[name].append(label := labels.setdefault(needs.files(files).index(index), own))
                self.built_for.setdefault(label, name)
        self.indexes = {
            label: read_json(path, IndexBuild) for path, label in sorted(labels.items(), key=lambda each: each[1])
        }
        self.retrievals = {
            name: read_lines(files.retrieval(name), Retrieval) for name, needs in systems.items() if needs.retrieves
        }
        asked = {system: read_outcomes(files, system, system in self.controls) for system in systems}
        self.unaffordable = sorted(_unpaid(asked))
        self.outcomes = compared(asked)
        self.reviews = read_reviews(settings.reviews)

    def review_of(self, outcome: Outcome) -> Review | None:
        return self.reviews.get(subject_of(outcome.question, outcome.answer)) if outcome.answer.status == "ok" else None

    def graded(self, system: str) -> list[Outcome]:
        """The outcomes that count towards accuracy: those of questions with a gold answer."""
        return [outcome for outcome in self.attempted(system) if outcome.question.answer is not None]

    def attempted(self, system: str) -> list[Outcome]:
        return [outcome for outcome in self.outcomes[system] if not outcome.left_out]

    def costed(self, system: str) -> list[Outcome]:
        """A question that does not fit, or that a file lacks, must not lower the cost of an answer."""
        return [each for each in self.attempted(system) if each.answer.status not in ("does_not_fit", "no_answer")]

    def marks(self, mark: Callable[[Outcome], float | None] = accuracy_mark) -> Marks:
        """On the questions where the measure is defined."""
        of = {
            system: {each.question.id: value for each in self.attempted(system) if (value := mark(each)) is not None}
            for system in self.outcomes
        }
        return Marks(of, self.clusters)

    def share(self, marks: Iterable[tuple[Question, bool]]) -> tuple[float | None, float | None, float | None]:
        """A proportion, and an interval that allows for clusters."""
        if not (listed := list(marks)):
            return None, None, None
        return share_interval(Sample([mark for _, mark in listed], [self.clusters[each.id] for each, _ in listed]))

    def usd(self, usage: Mapping[str, Usage], system: str, *, discounted: bool = False) -> float | None:
        """At the prices of that system's models. None if one that was used has no price."""
        models, rate = self.needs[system].config.models, self.settings.machine_usd_per_hour
        return total(cost(getattr(models, role), used, rate, discounted=discounted) for role, used in usage.items())

    def spent(self, outcome: Outcome, *, discounted: bool = False) -> float | None:
        reported = outcome.answer.reported
        return reported.usd if reported else self.usd(outcome.usage, outcome.system, discounted=discounted)

    def index_usd(self, label: str) -> float | None:
        return self.usd(self.indexes[label].usage, self.built_for[label])


def baseline_of(settings: Settings, rivals: list[str]) -> str | None:
    usual = [name for name in rivals if name == USUAL_BASELINE]
    return settings.baseline or next(iter([*settings.own_systems, *usual, *rivals]), None)


def read_outcomes(files: CorpusFiles, system: str, is_control: bool = False) -> list[Outcome]:
    questions = {question.id: question for question in read_lines(files.questions, Question)}
    judgments = {judgment.id: judgment for judgment in read_lines(files.judgments(system), Judgment)}
    answers = read_lines(files.answers(system), Answer)
    if not {answer.id for answer in answers} <= questions.keys() & judgments.keys():
        raise TrailbenchError(f"The results in {files.root} are from a run that has not finished. Run the workflow.")
    return [
        Outcome(questions[each.id], each, judgments[each.id], system, is_control and each.status == "no_gold_pages")
        for each in answers
    ]


def total(amounts: Iterable[float | None]) -> float | None:
    """Unknown if any part is."""
    listed = list(amounts)
    return None if None in listed else sum((amount or 0.0 for amount in listed), 0.0)


def compared(asked: Mapping[str, list[Outcome]]) -> dict[str, list[Outcome]]:
    """Each system's outcomes on the questions that all were asked, in one order."""
    unpaid = _unpaid(asked)
    return {system: [each for each in every if each.question.id not in unpaid] for system, every in asked.items()}


def _unpaid(asked: Mapping[str, list[Outcome]]) -> set[str]:
    outcomes = (each for every in asked.values() for each in every)
    return {each.question.id for each in outcomes if "budget_exhausted" in (each.answer.status, each.judgment.status)}


class Study:
    def __init__(self, settings: Settings, roles: list[str]) -> None:
        self.settings = settings
        self.runs = [CorpusRun(name, settings) for name in settings.evaluate]
        self.reviews = read_reviews(settings.reviews)
        self.models: dict[str, Model] = {
            role_name(settings, role, model): model
            for system in settings.systems
            for role, model in settings.of(system).models
        } | dict(settings.models)
        self.usage = dict.fromkeys(roles, Usage())
        """What each role used over the whole run."""
        for run in self.runs:
            parts = [(run.built_for[label], build.usage) for label, build in run.indexes.items()]
            for each in (each for every in run.outcomes.values() for each in every):
                parts.append((each.system, each.usage))
                if settings.judge:
                    parts.append((each.system, {"judge": each.judgment.usage}))
            for system, part in parts:
                for role, used in part.items():
                    name = role_name(settings, role, getattr(run.needs[system].config.models, role))
                    self.usage[name] = self.usage.get(name, Usage()) + used
