"""The store of answers. Each is kept as it comes, under a hash of all that it depends on."""

import shutil

from trailbench.errors import is_retryable
from trailbench.layout import ANSWER_STORE, FAILED_ANSWERS
from trailbench.records.answers import Answer, Query
from trailbench.records.stored import Stored
from trailbench.storage import append_line, digest, locked, read_journal


class StoredAnswer(Stored):
    """One line of the store."""

    key: str
    answer: Answer


class AnswerStore:
    """The stored answers of one system on one corpus.

    A finished answer is kept until its question, or the system's code, settings or inputs, change. An answer that met
    a passing fault is kept until the next run starts, so that no run tries it twice and the next run tries it again.
    """

    def __init__(self, corpus: str, system: str, system_key: str) -> None:
        """Open the store. `system_key` is a hash of the system's code, settings and inputs."""
        name = f"{system_key[:32]}.jsonl"
        self._finished = ANSWER_STORE / corpus / system / name
        self._failed = FAILED_ANSWERS / corpus / system / name
        self._answers: dict[str, Answer] = {}
        for path in (self._finished, self._failed):
            for line in read_journal(path, StoredAnswer):
                self._answers[line.key] = line.answer

    def get(self, query: Query, repeat: int) -> Answer | None:
        """Return the stored answer, or None if the question is yet to be asked."""
        return self._answers.get(digest([query, repeat]))

    def put(self, query: Query, answer: Answer) -> None:
        """Keep an answer, unless the store has that very answer already."""
        key = digest([query, answer.repeat])
        if self._answers.get(key) == answer:
            return
        path = self._failed if is_retryable(answer.status) else self._finished
        with locked(path) as file:
            append_line(file, StoredAnswer(key, answer))
        self._answers[key] = answer

    def remove_outdated(self) -> None:
        """Delete the answers that this system gave with other code, settings or inputs."""
        for path in self._finished.parent.glob("*.jsonl"):
            if path != self._finished:
                path.unlink()


def forget_answers(corpus: str, system: str) -> None:
    """Delete a system's stored answers, so that it is asked every question again."""
    shutil.rmtree(ANSWER_STORE / corpus / system, ignore_errors=True)
