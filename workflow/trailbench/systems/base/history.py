"""The turns before a question, as a model is shown them."""

from collections.abc import Sequence

from trailbench.records.answers import Turn
from trailbench.resources import prompt
from trailbench.text.tokens import clip, count_tokens

# A model sees the latest turns that fit in this many tokens, and this much of any one turn.
HISTORY_TOKENS = 800
TURN_TOKENS = 300


def recent_turns(history: Sequence[Turn]) -> list[str]:
    """Return the latest turns that fit, oldest first, each after its speaker."""
    lines: list[str] = []
    room = HISTORY_TOKENS
    for turn in reversed(history):
        text = clip(turn.content, TURN_TOKENS)
        line = f"{turn.role.title()}: {text}" if text == turn.content else f"{turn.role.title()}: {text} …"
        room -= count_tokens(line)
        if room < 0:
            break
        lines.insert(0, line)
    return lines


def after_history(question: str, history: Sequence[Turn]) -> str:
    """Put the conversation so far, if there is one, before the text of a question."""
    if not history:
        return question
    turns = "\n".join(recent_turns(history))
    return f"{prompt('history', turns=turns)}\n\n{question}"
