"""One call sends each question to `hybrid` or to `tree`."""

from trailbench.config.systems import SystemSettings
from trailbench.models.chat import Chat
from trailbench.models.schemas import choice, record
from trailbench.resources import prompt
from trailbench.systems import hybrid, tree
from trailbench.systems.base.attempt import Attempt
from trailbench.systems.base.system import Need, Router, System

ROUTES: dict[str, System] = {"hybrid": hybrid.SYSTEM, "tree": tree.SYSTEM}


def choose(attempt: Attempt, chat: Chat) -> str:
    """Ask the model which route suits the question, and return that route's name."""
    reply = chat.ask(
        [{"role": "system", "content": prompt("router")}, {"role": "user", "content": attempt.question()}],
        record(route=choice(ROUTES)),
        attempt.meter,
    )
    return str(reply["route"])


def needs(settings: SystemSettings) -> set[Need]:
    """Return everything that any of the routes needs."""
    return {need for route in ROUTES.values() for need in route.needs(settings)}


SYSTEM = Router(ROUTES, choose, needs=needs)
