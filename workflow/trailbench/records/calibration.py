"""A verdict of ours beside a person's."""

from trailbench.records.answers import Status
from trailbench.records.gold import Verdict
from trailbench.records.stored import Stored


class Compared(Stored):
    id: str
    label: Verdict
    verdict: Verdict
    reason: str = ""
    status: Status = "ok"
