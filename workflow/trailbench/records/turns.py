"""Reading the turns of a conversation, in the forms that logs and chat programs give them."""

import json
from collections.abc import Mapping
from typing import Any, Literal

from trailbench.records.answers import Turn
from trailbench.text.folding import whole_characters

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
            turns += turns_of(item["role"], item.get("content"))
        else:
            raise ValueError('each turn of the history must be like {"role": "user", "content": "Who signed?"}.')
    return [turn for turn in turns if turn.content]


def turns_of(role: object, content: object) -> list[Turn]:
    """Return a message as a turn, or nothing if it is empty or was not said to the user."""
    name = str(role).strip().lower()
    if name in _UNSPOKEN or content is None or not str(content).strip():
        return []
    if name not in _ROLES:
        raise ValueError(f"the role `{str(role)[:40]}` must be user or assistant.")
    return [Turn(_ROLES[name], whole_characters(str(content)).replace("\xa0", " ").strip())]
