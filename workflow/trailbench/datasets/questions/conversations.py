"""The turns before a question: from the earlier rows of a log of conversations."""

from collections import defaultdict
from collections.abc import Iterable

from trailbench.documents.jsonl import Row
from trailbench.errors import TrailbenchError
from trailbench.records.answers import Turn
from trailbench.records.turns import turns_of


def with_histories(rows: Iterable[Row]) -> list[Row]:
    """Give each row of a conversation the earlier ones as its history. Rows that are replies are no questions."""
    listed = list(rows)
    conversations: dict[str, list[Row]] = defaultdict(list)
    for location, row in listed:
        if row.get("conversation") not in (None, ""):
            conversations[str(row["conversation"]).strip()].append((location, row))

    replies = set()
    for turns in conversations.values():
        history: list[Turn] = []
        for location, row in _in_order(turns):
            try:
                said = turns_of(row.get("role", "user"), row.get("question"))
            except ValueError as error:
                raise TrailbenchError(f"{location}: {error}") from None
            if "role" in row and not (said and said[0].role == "user"):
                replies.add(location)
            elif not row.get("history"):
                row["history"] = list(history)
            # What was really replied comes before what should have been.
            history += said + turns_of("assistant", row.get("response") or row.get("answer"))
    return [(location, row) for location, row in listed if location not in replies]


def _in_order(rows: list[Row]) -> list[Row]:
    """Sort a conversation's rows by their `turn`, if each has a whole number there. Else keep the file's order."""
    numbers = [str(row.get("turn", "")).strip().removesuffix(".0") for _, row in rows]
    if not all(number.isdecimal() for number in numbers):
        return rows
    return [rows[index] for index in sorted(range(len(rows)), key=lambda index: int(numbers[index]))]
