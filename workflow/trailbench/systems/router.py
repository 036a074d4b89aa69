"""One call sends each question to `hybrid` or to `tree`."""

from trailbench.models.chat import Chat
from trailbench.models.schemas import choice, record
from trailbench.resources import prompt
from trailbench.systems import hybrid, tree
from trailbench.systems.base.attempt import Attempt
from trailbench.systems.base.system import Router, System

ROUTES: dict[str, System] = {"hybrid": hybrid.SYSTEM, "tree": tree.SYSTEM}


def choose(attempt: Attempt, chat: Chat) -> str:
    reply = chat.ask(
        [{"role": "system", "content": prompt("router")}, {"role": "user", "content": attempt.question()}],
        record(route=choice(ROUTES)),
        attempt.meter,
    )
    return str(reply["route"])


SYSTEM = Router(
    ROUTES, choose, needs=lambda settings: {need for route in ROUTES.values() for need in route.needs(settings)}
)
