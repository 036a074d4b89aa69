"""One system's outcome on one question: the answer, with its judgment and scores, read back from a run's files."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from trailbench.errors import TrailbenchError
from trailbench.layout import CorpusFiles
from trailbench.records.answers import Answer
from trailbench.records.documents import Page
from trailbench.records.gold import Judgment, Question
from trailbench.records.scores import AnswerScore
from trailbench.records.usage import Usage
from trailbench.storage import read_lines

# Steps of a trace that look nothing up.
_NOT_HOPS = ("answer", "route", "split", "report")


@dataclass(frozen=True)
class Outcome:
    """One system on one question, asked once."""

    question: Question
    answer: Answer
    judgment: Judgment
    system: str
    is_control: bool = False
    scores: Mapping[str, AnswerScore] = field(default_factory=dict)
    """By scorer, other than correctness."""

    @property
    def key(self) -> tuple[str, str, int]:
        """The system, the question's id and the repeat, which tell it from a corpus's other outcomes."""
        return self.system, self.question.id, self.answer.repeat

    @property
    def left_out(self) -> bool:
        """Whether a control had no gold pages to be given. All else that a system cannot answer counts against it."""
        return self.is_control and self.answer.status == "no_gold_pages"

    @property
    def correct(self) -> bool:
        return self.judgment.verdict == "correct"

    @property
    def statuses(self) -> list[str]:
        """How the answer, its judgment and each of its scores ended."""
        return [self.answer.status, self.judgment.status, *(score.status for score in self.scores.values())]

    @property
    def usage(self) -> dict[str, Usage]:
        """What the system's models used, by role. The judge is the benchmark's cost, not the system's."""
        return {"answer": self.answer.usage, **self.answer.search_usage}

    @property
    def scoring_usage(self) -> dict[str, Usage]:
        """What judging and scoring the answer used, by role."""
        by_role = {"judge": self.judgment.usage}
        for score in self.scores.values():
            by_role[score.role] = by_role.get(score.role, Usage()) + score.usage
        return by_role

    @property
    def tokens(self) -> int | None:
        """The tokens of the answer model. They are not known of a team's own system."""
        if self.answer.reported:
            return None
        return self.answer.usage.prompt_tokens + self.answer.usage.completion_tokens

    @property
    def search_seconds(self) -> float:
        """The time spent in indexes, tools, the embedder and the reranker."""
        return self.answer.search_seconds + sum(used.seconds for used in self.answer.search_usage.values())

    @property
    def seconds(self) -> float | None:
        """The time that the answer took, if that is known."""
        if self.answer.reported:
            return self.answer.reported.seconds
        return self.search_seconds + self.answer.usage.seconds

    @property
    def hops_taken(self) -> int:
        """The number of tool calls. A retriever's passages are one search, and a control's were handed to it."""
        tools = [step.tool for step in self.answer.trace if step.tool not in _NOT_HOPS]
        return len(tools) - tools.count("passages") if self.is_control else len(tools)

    @property
    def has_pages(self) -> bool:
        """Whether it is known which pages the system read."""
        return not self.answer.reported or self.answer.reported.has_pages

    @property
    def gold_read(self) -> tuple[bool | None, bool | None]:
        """Whether any gold page was read, and whether all were."""
        return gold_read(self.question, self.answer.read) if self.has_pages else (None, None)


def gold_read(question: Question, read: Sequence[Page]) -> tuple[bool | None, bool | None]:
    """Say whether any gold page was read, and whether all were. Neither is defined without gold pages."""
    if not question.evidence:
        return None, None
    pages = question.as_gold(read)
    was_read = [page in pages for page in question.evidence]
    return any(was_read), all(was_read)


def hops_of(question: Question) -> int | None:
    """Return the hops that a question needs: as the question file gives them, or else its number of gold pages."""
    if question.hops:
        return question.hops
    return None if question.evidence is None else len(question.evidence)


def read_outcomes(
    files: CorpusFiles, system: str, is_control: bool = False, scorers: Sequence[str] = ()
) -> list[Outcome]:
    """Read a system's answers, with their questions, their judgments and their scores by these scorers."""
    questions = {question.id: question for question in read_lines(files.questions, Question)}
    judgments = {(line.id, line.repeat): line for line in read_lines(files.judgments(system), Judgment)}
    scores: dict[tuple[str, int], dict[str, AnswerScore]] = defaultdict(dict)
    if scorers and files.scores(system).exists():
        for score in read_lines(files.scores(system), AnswerScore):
            if score.scorer in scorers:
                scores[score.id, score.repeat][score.scorer] = score

    outcomes = []
    for answer in read_lines(files.answers(system), Answer):
        key = (answer.id, answer.repeat)
        if answer.id not in questions or key not in judgments:
            raise TrailbenchError(
                f"The results in {files.root} are from a run that has not finished. Run the workflow."
            )
        outcomes.append(Outcome(questions[answer.id], answer, judgments[key], system, is_control, scores[key]))
    return outcomes


def unaffordable(by_system: Mapping[str, list[Outcome]]) -> set[str]:
    """Return the ids of the questions on which the budget ran out for any system."""
    ids = set()
    for outcomes in by_system.values():
        ids |= {outcome.question.id for outcome in outcomes if "budget_exhausted" in outcome.statuses}
    return ids


def compared(by_system: Mapping[str, list[Outcome]]) -> dict[str, list[Outcome]]:
    """Return each system's outcomes on the questions that all were asked, in one order."""
    left_out = unaffordable(by_system)
    return {
        system: [outcome for outcome in outcomes if outcome.question.id not in left_out]
        for system, outcomes in by_system.items()
    }
