"""The two ways in which work goes wrong: the run must stop, or one question fails."""

from typing import Literal

FailureKind = Literal[
    "budget_exhausted",
    "connection_error",
    "context_overflow",
    "crashed",
    "cut_off",
    "does_not_fit",
    "filtered",
    "invalid_reply",
    "no_answer",
    "no_gold_pages",
    "prompt_truncated",
    "rate_limited",
    "rejected",
    "server_error",
    "timeout",
    "unreadable_document",
]

# The same inputs would fail in the same way again. Every other kind is transient.
PERMANENT: frozenset[FailureKind] = frozenset(
    {"context_overflow", "cut_off", "does_not_fit", "filtered", "no_answer", "no_gold_pages", "unreadable_document"}
)
NOTHING_READABLE = "no readable document"
"""The outage that is reported when no document of a corpus could be read."""


def is_retryable(status: str) -> bool:
    """Say whether work that ended in `status` should be tried again by the next run."""
    return status != "ok" and status not in PERMANENT


def is_outage(status: str) -> bool:
    """Say whether `status` tells nothing about a system's quality, so that no ranking may rest on it.

    Two retryable kinds are not outages: a spent budget stops all systems at the same question, and an invalid reply is
    the model's own doing.
    """
    return is_retryable(status) and status not in ("budget_exhausted", "invalid_reply")


class TrailbenchError(Exception):
    """Something that the user must fix. The message says what, and is shown without a traceback."""


class StorageError(TrailbenchError):
    """A file cannot be written, most often because its disk is full."""


class Failure(Exception):
    """One question, or one document, could not be done. The run goes on and reports it."""

    def __init__(
        self, kind: FailureKind, message: str, *, retry_after: float | None = None, may_be_billed: bool = False
    ) -> None:
        super().__init__(message)
        self.kind: FailureKind = kind
        self.retry_after = retry_after
        self.may_be_billed = may_be_billed
