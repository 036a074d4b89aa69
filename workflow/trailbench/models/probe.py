"""One short call a run, which proves that an endpoint is up, takes the key and honours schemas.

On a cluster it is one a job, since each has its own owner, and its node may have no way to the endpoint.
"""

from collections.abc import Callable

from trailbench.config.roles import ChatModel, Model
from trailbench.errors import Failure, TrailbenchError
from trailbench.layout import RUNTIME
from trailbench.models.backend import Completion, Message
from trailbench.models.owner import owner
from trailbench.models.schemas import Schema, choice, parse_reply, record
from trailbench.resources import prompt
from trailbench.storage import digest, locked

# The prompt names neither the field nor its value, so only a model that was given the schema can pass.
SCHEMA = record(probe=choice(["pebble"]))
ATTEMPTS = 3


def probe_once_a_run(model: ChatModel, send: Callable[[list[Message], Schema, int], Completion]) -> None:
    note = RUNTIME / "probes" / digest([model.name, model.base_url, model.api_key_env, model.schemas])
    with locked(note.with_suffix(".lock")):
        run = digest(owner())
        if not note.exists() or note.read_text() != run:
            _probe(model, send)
            note.write_text(run)


def _probe(model: ChatModel, send: Callable[[list[Message], Schema, int], Completion]) -> None:
    problem = ""
    for attempt in range(ATTEMPTS):
        try:
            completion = send([{"role": "user", "content": prompt("probe")}], SCHEMA, attempt)
            parse_reply(completion.text, SCHEMA)
        except Failure as failure:
            raise stop_unless_budget(model, failure) from None
        except ValueError:
            advice = "If it cannot enforce schemas, set `schemas: prompted` for it."
            if completion.cut_off:
                advice += " If it reasons before it replies, raise its `max_tokens`."
            problem = f"It replied {completion.text[:100]!r}. {advice}"
        else:
            return
    raise TrailbenchError(f"{_name(model)} does not honour a JSON schema. {problem}")


def stop_unless_budget(model: Model, failure: Failure) -> Exception:
    """What to raise when a probe fails: a spent budget is reported with the results, and all else stops the run."""
    if failure.kind == "budget_exhausted":
        return failure
    advice = "Check that it is up, and check `base_url`."
    if failure.kind == "rejected":
        advice = "Check `name`, `base_url` and the API key. If it refuses `temperature` or `seed`, set that to null."
    return TrailbenchError(f"{_name(model)} failed its probe ({failure.kind}: {failure}). {advice}")


def _name(model: Model) -> str:
    return f"{model.name} at {model.base_url}" if model.base_url else model.name
