"""How a rule hands its arguments to a script: as one JSON string, which Snakemake also tracks for changes."""

import errno
import os
import sys
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any, TypeVar, get_type_hints

import msgspec

from trailbench.errors import TrailbenchError
from trailbench.pipeline.staleness import rerun_if_unfinished

T = TypeVar("T")


def arguments(**values: object) -> str:
    return msgspec.json.encode(values, enc_hook=_encode).decode()


def run(main: Callable[..., Iterable[str] | None]) -> None:
    """Calls `main` with the command line's arguments. It may return how each piece of its work ended."""
    try:
        statuses = call(main, msgspec.json.decode(sys.argv[1], type=dict[str, Any]))
        rerun_if_unfinished(Path(sys.argv[2]), statuses or ())
    except (TrailbenchError, OSError) as error:
        if isinstance(error, OSError) and error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise
        sys.exit(f"\ntrailbench: {error}\n")
    except KeyboardInterrupt:
        os._exit(130)  # Python would wait for the threads of any requests that the user has dropped


def call(function: Callable[..., T], values: Mapping[str, Any]) -> T:
    return function(**converted(function, values))


def converted(function: Callable[..., object], values: Mapping[str, Any]) -> dict[str, Any]:
    """Each value as the type of the function's parameter of that name."""
    kinds = get_type_hints(function, include_extras=True)
    return {name: _decode(kinds[name], value) for name, value in values.items()}


def _encode(value: Any) -> Any:
    return str(value) if isinstance(value, Path) else value.model_dump(mode="json")


def _decode(kind: Any, value: Any) -> Any:
    try:
        return msgspec.convert(value, kind)
    except (TypeError, msgspec.ValidationError):
        # Settings are pydantic's. Extraction takes none, and is spared the import once for every document.
        from pydantic import TypeAdapter

        return TypeAdapter(kind).validate_python(value)
