"""The turns before a question: from its `history`, or from the earlier rows of a log of conversations."""

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any, Literal

from trailbench.documents.jsonl import Row
from trailbench.errors import TrailbenchError
from trailbench.records.answers import Turn

_ROLES: dict[str, Literal["user", "assistant"]] = {
    **dict.fromkeys(["user", "human", "customer"], "user"),
    **dict.fromkeys(["assistant", "ai", "bot", "agent", "model"], "assistant"),
}
# Messages that are no part of what was said.
_UNSPOKEN = ("system", "developer", "tool")


def parse_history(value: Any) -> list[Turn]:
    """Return the turns in a `history` field, or raise `ValueError`. A text that is not JSON is one earlier question."""
    if isinstance(value, str) and value.lstrip().startswith("["):
        try:
            value = json.loads(value)
        except json.JSONDecodeError as error:
            raise ValueError(f"the history `{value[:80]}` is not JSON ({error.msg}).") from None
    if value is None or value == "":
        return []

    turns = []
    for item in value if isinstance(value, list) else [value]:
        if isinstance(item, Turn):
            turns.append(item)
        elif isinstance(item, str):
            turns.append(Turn("user", item.strip()))
        elif isinstance(item, Mapping) and "role" in item and isinstance(item.get("content"), str | int | None):
            turns += _turns(item["role"], item.get("content"))
        else:
            raise ValueError('each turn of the history must be like {"role": "user", "content": "Who signed?"}.')
    return [turn for turn in turns if turn.content]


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
                said = _turns(row.get("role", "user"), row.get("question"))
            except ValueError as error:
                raise TrailbenchError(f"{location}: {error}") from None
            if "role" in row and not (said and said[0].role == "user"):
                replies.add(location)
            elif not row.get("history"):
                row["history"] = list(history)
            # What was really replied comes before what should have been.
            history += said + _turns("assistant", row.get("response") or row.get("answer"))
    return [(location, row) for location, row in listed if location not in replies]


def _in_order(rows: list[Row]) -> list[Row]:
    """Sort a conversation's rows by their `turn`, if each has a whole number there. Else keep the file's order."""
    numbers = [str(row.get("turn", "")).strip().removesuffix(".0") for _, row in rows]
    if not all(number.isdecimal() for number in numbers):
        return rows
    return [rows[index] for index in sorted(range(len(rows)), key=lambda index: int(numbers[index]))]


def _turns(role: object, content: object) -> list[Turn]:
    """Return a message as a turn, or nothing if it is empty or was not said to the user."""
    name = str(role).strip().lower()
    if name in _UNSPOKEN or content is None or not str(content).strip():
        return []
    if name not in _ROLES:
        raise ValueError(f"the role `{str(role)[:40]}` must be user or assistant.")
    return [Turn(_ROLES[name], str(content).replace("\xa0", " ").strip())]
