"""Asking a chat model, and scripts for its replies."""

from support.scripted import is_probe
from trailbench.models.billing.meter import Meter
from trailbench.models.schemas import TEXT, record

SCHEMA = record(working=TEXT, answer=TEXT)
GOOD = {"working": "looked", "answer": "7"}
KEY = "sk-0123456789abcdef"


def ask(chat, text="x is 7. Question: x?", meter=None):
    return chat.ask([{"role": "user", "content": text}], SCHEMA, meter or Meter())


def failing(reply, times=1000):
    replies = iter([reply] * times)
    return lambda request: None if is_probe(request) else next(replies, GOOD)


def acts(*actions, thought="because"):
    remaining = iter(actions)

    def script(request):
        if not is_probe(request):
            tool, argument = next(remaining)
            return {"thought": thought, "tool": tool, "argument": argument}
        return None

    return script
