"""What a scorer made of an answer."""

from trailbench.records.answers import Status
from trailbench.records.gold import Judgment, Verdict
from trailbench.records.stored import Stored
from trailbench.records.usage import Usage


class AnswerScore(Stored):
    """One scorer's score of one answer: a line of `scores/SYSTEM.jsonl`."""

    id: str
    scorer: str
    value: float | None
    """From 0 to 1, or None where it is not known."""
    by: str
    reason: str
    status: Status = "ok"
    """How the scorer's own work ended."""
    usage: Usage = Usage()
    """What the scorer used of the model in `role`."""
    repeat: int = 1
    verdict: Verdict | None = None
    """Only correctness gives one."""
    role: str = "judge"
    unsupported: list[tuple[int, int]] = []
    """The start and end of each part of the answer that the scorer found at fault."""

    def as_judgment(self) -> Judgment:
        """Return a score of correctness as a line of `judgments/SYSTEM.jsonl`."""
        verdict = self.verdict or "unjudged"
        return Judgment(self.id, verdict, self.by, self.reason, self.status, self.usage, self.repeat)
