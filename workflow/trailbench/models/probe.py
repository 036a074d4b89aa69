"""One short call a run, which proves that an endpoint is up, takes the key and honours schemas.

On a cluster it is one a job, since each has its own owner, and its node may have no way to the endpoint.
"""

from collections.abc import Callable

from trailbench.config.roles import ChatModel, Model
from trailbench.errors import Failure, TrailbenchError
from trailbench.models.backends.interface import Completion, Image, Message, user_message
from trailbench.models.owner import run_folder
from trailbench.models.retrying import EndpointDown, is_worth_waiting_for
from trailbench.models.schemas import Schema, choice, parse_reply, record
from trailbench.resources import prompt
from trailbench.storage import digest, locked, write_bytes

# The prompt names neither the field nor its value, so only a model that was given the schema can pass.
SCHEMA = record(probe=choice(["pebble"]))
ATTEMPTS = 3


def probe_once_a_run(model: ChatModel, send: Callable[[list[Message], Schema, int], Completion]) -> str:
    """Probe the model's server unless this run already has, and return the server's fingerprint.

    An outage raises a `Failure`, and a wrong setting stops the run.
    """
    key = digest([model.name, model.base_url, model.api_key_env, model.schemas, model.vision])
    fingerprint_file = run_folder() / "probes" / key
    with locked(fingerprint_file.with_suffix(".lock")):
        if not fingerprint_file.exists():
            fingerprint = _probe(model, send).fingerprint
            if model.vision:
                _probe_vision(model, send)
            write_bytes(fingerprint_file, fingerprint.encode())
        return fingerprint_file.read_text()


def _probe(model: ChatModel, send: Callable[[list[Message], Schema, int], Completion]) -> Completion:
    """Return the first reply that fits the probe's schema, or raise an error that says what to change."""
    problem = ""
    for attempt in range(ATTEMPTS):
        try:
            completion = send([{"role": "user", "content": prompt("probe")}], SCHEMA, attempt)
            parse_reply(completion.text, SCHEMA)
        except Failure as failure:
            if failure.kind == "budget_exhausted" or isinstance(failure, EndpointDown):
                raise
            message = explain(model, failure)
            if is_worth_waiting_for(failure):
                raise Failure(failure.kind, message) from None
            raise TrailbenchError(message) from None
        except ValueError:
            advice = "If it cannot enforce schemas, set `schemas: prompted` for it."
            if completion.cut_off:
                advice += " If it reasons before it replies, raise its `max_tokens`."
            problem = f"It replied {completion.text[:100]!r}. {advice}"
        else:
            return completion
    raise TrailbenchError(f"{_name_and_address(model)} does not honour a JSON schema. {problem}")


def _probe_vision(model: ChatModel, send: Callable[[list[Message], Schema, int], Completion]) -> None:
    """Stop the run if a model that has just taken text refuses a small image."""
    import io

    import PIL.Image

    jpeg = io.BytesIO()
    PIL.Image.new("RGB", (64, 64), "white").save(jpeg, "JPEG")
    try:
        send([user_message(prompt("probe"), [Image("", jpeg.getvalue(), model.image_tokens)])], SCHEMA, 0)
    except Failure as failure:
        if failure.kind == "rejected":
            raise TrailbenchError(
                f"{_name_and_address(model)} refuses images ({failure}). Name a model that sees them, or remove "
                "`vision: true` and `figures: model`."
            ) from None
        raise


def explain(model: Model, failure: Failure) -> str:
    """Return a message that says how a model failed its probe, and what to check."""
    advice = "Check that it is up, and check `base_url`."
    if failure.kind == "cut_off":
        advice = "It reasons before it replies, so raise its `max_tokens`."
    elif failure.kind == "rejected" and not str(failure).startswith("HTTP"):
        advice = ""  # the failure opens with its own
    elif failure.kind == "rejected":
        advice = "Check `name`, `base_url` and the API key."
        for setting in ("temperature", "seed"):
            if setting in str(failure):
                advice = f"Set this model's `{setting}` to null."
                break
    return f"{_name_and_address(model)} failed its probe ({failure.kind}: {failure}). {advice}".rstrip()


def _name_and_address(model: Model) -> str:
    return f"{model.name} at {model.base_url}" if model.base_url else model.name
