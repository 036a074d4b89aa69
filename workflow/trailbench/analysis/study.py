"""A finished run, read back for analysis."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from trailbench.config.settings import Settings
from trailbench.engine.needs import Needs
from trailbench.errors import TrailbenchError
from trailbench.judging.reviews import read_reviews
from trailbench.layout import CorpusFiles
from trailbench.models.billing.prices import cost
from trailbench.records.answers import Answer, Retrieval
from trailbench.records.documents import Manifest
from trailbench.records.gold import Judgment, Question
from trailbench.records.indexes import IndexBuild
from trailbench.records.usage import Usage
from trailbench.storage import read_json, read_lines

NOT_ATTEMPTED = ("does_not_fit", "no_gold_pages")


@dataclass(frozen=True)
class Outcome:
    """One system on one question."""

    question: Question
    answer: Answer
    judgment: Judgment

    @property
    def correct(self) -> bool:
        return self.judgment.verdict == "correct"

    @property
    def usage(self) -> dict[str, Usage]:
        """By role. The judge is the benchmark's cost, not the system's."""
        return {"answer": self.answer.usage, **self.answer.search_usage}

    @property
    def tokens(self) -> int:
        return self.answer.usage.prompt_tokens + self.answer.usage.completion_tokens


class CorpusRun:
    def __init__(self, name: str, settings: Settings) -> None:
        files = CorpusFiles(name)
        systems = {system: Needs(system, settings) for system in settings.systems}
        self.name = name
        self.settings = settings
        self.corpus = settings.corpora[name]
        self.manifest = read_json(files.manifest, Manifest)
        self.questions = {question.id: question for question in read_lines(files.questions, Question)}
        self.controls = {name for name, needs in systems.items() if needs.is_control}
        self.indexes_of = {
            name: sorted(index.name for index in needs.indexes() if index.reported) for name, needs in systems.items()
        }
        used = sorted({index for indexes in self.indexes_of.values() for index in indexes})
        self.indexes = {index: read_json(files.index(index), IndexBuild) for index in used}
        self.retrievals = {
            name: read_lines(files.retrieval(name), Retrieval) for name, needs in systems.items() if needs.retrieves
        }
        asked = {system: read_outcomes(files, system) for system in systems}
        self.unaffordable = sorted({each.question.id for every in asked.values() for each in every if _unpaid(each)})
        left_out = set(self.unaffordable)
        self.outcomes = {
            system: [each for each in every if each.question.id not in left_out] for system, every in asked.items()
        }
        """Each system's outcomes on the questions that all were asked, in one order."""

    def graded(self, system: str) -> list[Outcome]:
        """The outcomes that count towards accuracy: those of questions with a gold answer."""
        return [outcome for outcome in self.attempted(system) if outcome.question.answer is not None]

    def attempted(self, system: str) -> list[Outcome]:
        """A system that cannot be run on a question has given no wrong answer to it, and no cheap one."""
        return [outcome for outcome in self.outcomes[system] if outcome.answer.status not in NOT_ATTEMPTED]

    def paired(self, first: str, second: str) -> list[tuple[Outcome, Outcome]]:
        """The two systems' outcomes on the questions that both attempted."""
        others = {outcome.question.id: outcome for outcome in self.attempted(second)}
        return [(each, others[each.question.id]) for each in self.attempted(first) if each.question.id in others]

    def usd(self, usage: Mapping[str, Usage], *, discounted: bool = False) -> float | None:
        """None if a model that was used has no price."""
        models, rate = self.settings.models, self.settings.machine_usd_per_hour
        return total(cost(getattr(models, role), used, rate, discounted=discounted) for role, used in usage.items())


def read_outcomes(files: CorpusFiles, system: str) -> list[Outcome]:
    questions = {question.id: question for question in read_lines(files.questions, Question)}
    judgments = {judgment.id: judgment for judgment in read_lines(files.judgments(system), Judgment)}
    answers = read_lines(files.answers(system), Answer)
    if not {answer.id for answer in answers} <= questions.keys() & judgments.keys():
        raise TrailbenchError(f"The results in {files.root} are from a run that has not finished. Run the workflow.")
    return [Outcome(questions[answer.id], answer, judgments[answer.id]) for answer in answers]


def total(amounts: Iterable[float | None]) -> float | None:
    """Unknown if any part is."""
    listed = list(amounts)
    return None if None in listed else sum((amount or 0.0 for amount in listed), 0.0)


def _unpaid(outcome: Outcome) -> bool:
    return "budget_exhausted" in (outcome.answer.status, outcome.judgment.status)


class Study:
    def __init__(self, settings: Settings, roles: list[str]) -> None:
        self.settings = settings
        self.runs = [CorpusRun(name, settings) for name in settings.evaluate]
        self.reviews = read_reviews(settings.reviews)
        self.usage = dict.fromkeys(roles, Usage())
        """What each role used over the whole run."""
        for run in self.runs:
            parts = [build.usage for build in run.indexes.values()]
            parts += [{**each.usage, "judge": each.judgment.usage} for every in run.outcomes.values() for each in every]
            for part in parts:
                for role, used in part.items():
                    self.usage[role] += used
