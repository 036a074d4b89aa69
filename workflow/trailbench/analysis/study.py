"""A finished run, read back for analysis."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from trailbench.analysis.aggregates import Share, by_question, mean_by_question, share
from trailbench.analysis.costs import Costs
from trailbench.analysis.diagnosis import Diagnosis, diagnose
from trailbench.analysis.frame import outcomes_frame
from trailbench.analysis.outcome import Outcome, compared, read_outcomes, unaffordable
from trailbench.analysis.rows import Count
from trailbench.analysis.success import Success
from trailbench.config.roles import Model
from trailbench.config.settings import Settings
from trailbench.datasets.clusters import cluster_questions
from trailbench.documents.library import Library
from trailbench.engine.needs import Needs, role_name
from trailbench.judging.reviews import read_reviews, subject_of, subject_of_scores
from trailbench.judging.scorer_registry import other_scorers
from trailbench.layout import CorpusFiles
from trailbench.records.answers import Retrieval
from trailbench.records.documents import Manifest
from trailbench.records.gold import Question
from trailbench.records.indexes import IndexBuild
from trailbench.records.reviews import Review
from trailbench.records.usage import Usage
from trailbench.stats.ranking import SystemScores
from trailbench.storage import read_json, read_lines

if TYPE_CHECKING:
    from pandas import DataFrame, Series

USUAL_BASELINE = "hybrid"
# A question that does not fit, or that a file lacks, must not lower the cost of an answer.
NOT_COSTED = ("does_not_fit", "no_answer")


class CorpusRun:
    """All that a run made of one corpus. Tables are computed from `frame`, or from `outcomes` if they need traces."""

    def __init__(self, name: str, settings: Settings) -> None:
        files = CorpusFiles(name)
        self.name = name
        self.settings = settings
        self.corpus = settings.corpora[name]
        self.manifest = read_json(files.manifest, Manifest)
        self.questions = {question.id: question for question in read_lines(files.questions, Question)}
        self.claim, self.clusters = cluster_questions(list(self.questions.values()), settings.claim)
        self.reviews = read_reviews(settings.reviews)
        self.costs = Costs(settings)
        self.scorer_entries = {str(entry): entry for entry in other_scorers(settings, self.questions.values())}
        self.scorers = list(self.scorer_entries)

        self.needs = {system: Needs(system, settings) for system in settings.systems}
        self.controls = {system for system, needs in self.needs.items() if needs.is_control}
        self.candidates = [system for system in self.needs if system not in self.controls]
        """The systems that a team could choose: all but the controls."""
        self.baseline = baseline_of(settings, self.candidates)

        self.indexes_of: dict[str, list[str]] = {system: [] for system in self.needs}
        self.built_for: dict[str, str] = {}
        """For each index, the first system that uses it. A variant's own has that system's name after its own."""
        self.indexes = self._read_indexes(files)

        retrievers = [system for system, needs in self.needs.items() if needs.retrieves]
        self.retrievals = {system: read_lines(files.retrieval(system), Retrieval) for system in retrievers}
        asked = {system: read_outcomes(files, system, system in self.controls, self.scorers) for system in self.needs}
        self.unaffordable = sorted(unaffordable(asked))
        self.outcomes = compared(asked)
        self.repeats = max((outcome.answer.repeat for outcome in self.every_outcome()), default=1)
        self.success = Success.among(self.every_outcome())
        self._diagnoses: dict[tuple[str, str, int], Diagnosis] = {}

    @cached_property
    def frame(self) -> "DataFrame":
        """The outcomes that are compared, with a row for each system, question and repeat."""
        frame = outcomes_frame(self.name, self.outcomes, self.clusters, self.costs, self.scorers)
        return frame[frame.compared]

    @cached_property
    def library(self) -> Library:
        """The corpus's pages."""
        return Library(CorpusFiles(self.name), manifest=self.manifest)

    def diagnosis(self, outcome: Outcome) -> Diagnosis | None:
        """Say why an answer was not right. There is nothing to say of one that was, or that counts in no ranking."""
        if outcome.left_out or self.success.of(outcome) is not False:
            return None
        if outcome.key not in self._diagnoses:
            self._diagnoses[outcome.key] = diagnose(outcome, self.library)
        return self._diagnoses[outcome.key]

    def rows(self, system: str) -> "DataFrame":
        """Return a system's rows of the frame."""
        return self.frame[self.frame.system == system]

    def graded_rows(self, system: str) -> "DataFrame":
        """Return the rows that count towards a system's accuracy: those of questions with a gold answer."""
        rows = self.rows(system)
        return rows[rows.correctness.notna()]

    def costed_rows(self, system: str) -> "DataFrame":
        """Return the rows that count towards a system's cost."""
        rows = self.rows(system)
        return rows[~rows.status.isin(NOT_COSTED)]

    def every_outcome(self) -> Iterator[Outcome]:
        """Yield the outcomes of all systems."""
        for outcomes in self.outcomes.values():
            yield from outcomes

    def attempted(self, system: str) -> list[Outcome]:
        """Return a system's outcomes, without those for which a control had no gold pages."""
        return [outcome for outcome in self.outcomes[system] if not outcome.left_out]

    def graded(self, system: str) -> list[Outcome]:
        """Return the outcomes that count towards a system's accuracy."""
        return [outcome for outcome in self.attempted(system) if outcome.question.answer is not None]

    def review_of(self, outcome: Outcome) -> Review | None:
        """Return a person's review of this very answer, if there is one."""
        if outcome.answer.status != "ok":
            return None
        return self.reviews.get(subject_of(outcome.question, outcome.answer))

    def review_of_scores(self, outcome: Outcome) -> Review | None:
        """Return a person's own scores of this very answer, if there are any."""
        return self.reviews.get(subject_of_scores(outcome.question, outcome.answer))

    def count(self, answers: "float | Series[Any]") -> Count:
        """Turn a number of answers, or a column to add up, into a number of questions: the mean over the repeats."""
        number = answers if isinstance(answers, int | float) else answers.sum()
        questions = float(number) / self.repeats
        return int(questions) if questions.is_integer() else round(questions, 2)

    def scores(self, column: str = "success", rows: "DataFrame | None" = None) -> SystemScores:
        """Return each system's value in a column, for each question where that is known."""
        rows = self.frame if rows is None else rows
        by_system = {}
        for system in self.outcomes:
            of_system = rows[rows.system == system]
            by_system[system] = by_question(of_system, of_system[column])
        return SystemScores(by_system, self.clusters)

    def share(self, rows: "DataFrame", values: "Series[Any]") -> Share:
        """Return the mean of these rows' values from 0 to 1, with an interval that allows for clusters."""
        return share(by_question(rows, values), self.clusters)

    def share_of(self, values: Iterable[tuple[Question, float]]) -> Share:
        """Return the same for values that are not in the frame, each after its question."""
        return share(mean_by_question((question.id, value) for question, value in values), self.clusters)

    def index_usd(self, label: str) -> float | None:
        """Return what building an index cost."""
        return self.costs.of_usage(self.indexes[label].usage, self.built_for[label])

    def _read_indexes(self, files: CorpusFiles) -> dict[str, IndexBuild]:
        """Read the record of each index that a system uses, and fill in `indexes_of` and `built_for`."""
        labels: dict[Path, str] = {}
        for system, needs in self.needs.items():
            for index in sorted(index.name for index in needs.indexes() if index.reported):
                new_label = f"{index} of {system}" if index in needs.variant_folders else index
                label = labels.setdefault(needs.files(files).index(index), new_label)
                self.indexes_of[system].append(label)
                self.built_for.setdefault(label, system)
        paths = {label: path for path, label in labels.items()}
        builds = {label: read_json(paths[label], IndexBuild) for label in sorted(paths)}
        readers = [system for system in self.candidates if not self.needs[system].is_own]
        if self.manifest.describing:
            builds["figures"] = self.manifest.describing
            self.built_for["figures"] = next(iter(self.needs))
            for system in readers:
                self.indexes_of[system].append("figures")
        return builds


def baseline_of(settings: Settings, candidates: list[str]) -> str | None:
    """Return the system that the others are tested against."""
    if settings.baseline:
        return settings.baseline
    if settings.own_systems:
        return settings.own_systems[0]
    if USUAL_BASELINE in candidates:
        return USUAL_BASELINE
    return candidates[0] if candidates else None


class Study:
    """A run over all its corpora, with what each model used."""

    def __init__(self, settings: Settings, roles: list[str]) -> None:
        self.settings = settings
        self.runs = [CorpusRun(name, settings) for name in settings.evaluate]
        self.reviews = read_reviews(settings.reviews)

        self.models: dict[str, Model] = {}
        for system in settings.systems:
            for role, model in settings.of(system).models:
                self.models[role_name(settings, role, model)] = model
        self.models |= dict(settings.models)

        self.usage = dict.fromkeys(roles, Usage())
        """What each role used over the whole run."""
        for run in self.runs:
            for label, build in run.indexes.items():
                self._add_usage(run, run.built_for[label], build.usage)
            for outcome in run.every_outcome():
                self._add_usage(run, outcome.system, outcome.usage)
                scoring = {role: used for role, used in outcome.scoring_usage.items() if role in roles}
                self._add_usage(run, outcome.system, scoring)

    def _add_usage(self, run: CorpusRun, system: str, by_role: dict[str, Usage]) -> None:
        for role, used in by_role.items():
            name = role_name(self.settings, role, getattr(run.needs[system].config.models, role))
            self.usage[name] = self.usage.get(name, Usage()) + used
