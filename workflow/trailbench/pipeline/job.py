"""How a rule hands its arguments to a script, as one JSON string that Snakemake tracks, and how the job ends."""

import errno
import os
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any, TypeVar, get_type_hints

import msgspec

from trailbench.errors import TrailbenchError, is_outage, is_retryable
from trailbench.layout import RUNTIME
from trailbench.pipeline.rerun_tokens import output_key, renew_token
from trailbench.storage import read_json, write_json

T = TypeVar("T")

OUTAGES = RUNTIME / "outages"
_DISK_IS_FULL = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def arguments(**values: object) -> str:
    """Return the keyword arguments of a script's `main` as JSON."""
    return msgspec.json.encode(values, enc_hook=_encode).decode()


def run(main: Callable[..., Iterable[str] | None], reports_outages: bool = True) -> None:
    """Call a script's `main` with the command line's arguments. It may return how each piece of its work ended.

    If any piece met a passing fault or a spent budget, the next run does the job again.
    """
    values = msgspec.json.decode(sys.argv[1], type=dict[str, Any])
    output = Path(sys.argv[2])
    try:
        returned: Iterable[str] | None = call(main, values)
        statuses = list(returned or ())
        if any(map(is_retryable, statuses)):
            renew_token(output)
        if reports_outages:
            _note_outages(output, statuses)
    except (TrailbenchError, OSError) as error:
        if isinstance(error, OSError) and error.errno not in _DISK_IS_FULL:
            raise
        sys.exit(f"\ntrailbench: {error}\n")
    except KeyboardInterrupt:
        os._exit(130)  # Python would wait for the threads of any requests that the user has dropped


def outages() -> dict[str, dict[str, int]]:
    """Return each output of this run that an outage left unfinished, with a count of each kind of fault."""
    notes = [read_json(path, tuple[str, dict[str, int]]) for path in OUTAGES.glob("[!.]*")]
    return dict(sorted(notes))


def call(function: Callable[..., T], values: Mapping[str, Any]) -> T:
    """Call a function with keyword arguments that were read from JSON."""
    return function(**converted(function, values))


def converted(function: Callable[..., object], values: Mapping[str, Any]) -> dict[str, Any]:
    """Convert each value to the type of the function's parameter of that name."""
    types = get_type_hints(function, include_extras=True)
    return {name: _decode(types[name], value) for name, value in values.items()}


def _note_outages(output: Path, statuses: list[str]) -> None:
    counts = Counter(filter(is_outage, statuses))
    if counts:
        write_json(OUTAGES / output_key(output), (output.as_posix(), counts))


def _encode(value: Any) -> Any:
    return str(value) if isinstance(value, Path) else value.model_dump(mode="json")


def _decode(kind: Any, value: Any) -> Any:
    try:
        return msgspec.convert(value, kind)
    except (TypeError, msgspec.ValidationError):
        # Settings are pydantic's. Extraction takes none, and is spared the import once for every document.
        from pydantic import TypeAdapter

        return TypeAdapter(kind).validate_python(value)
