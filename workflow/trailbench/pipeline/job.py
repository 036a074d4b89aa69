"""How a rule hands its arguments to a script: as one JSON string, which Snakemake also tracks for changes."""

import errno
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, get_type_hints

import msgspec

from trailbench.errors import TrailbenchError


def arguments(**values: object) -> str:
    return msgspec.json.encode(values, enc_hook=_encode).decode()


def run(main: Callable[..., None]) -> None:
    """Calls `main` with the command line's arguments, each converted to its annotated type."""
    kinds = get_type_hints(main, include_extras=True)
    values = msgspec.json.decode(sys.argv[1], type=dict[str, Any])
    try:
        main(**{name: _decode(kinds[name], value) for name, value in values.items()})
    except (TrailbenchError, OSError) as error:
        if isinstance(error, OSError) and error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise
        sys.exit(f"\ntrailbench: {error}\n")
    except KeyboardInterrupt:
        os._exit(130)  # Python would wait for the threads of any requests that the user has dropped


def _encode(value: Any) -> Any:
    return str(value) if isinstance(value, Path) else value.model_dump(mode="json")


def _decode(kind: Any, value: Any) -> Any:
    try:
        return msgspec.convert(value, kind)
    except (TypeError, msgspec.ValidationError):
        # Settings are pydantic's. Extraction takes none, and is spared the import once for every document.
        from pydantic import TypeAdapter

        return TypeAdapter(kind).validate_python(value)
