"""Making the next run redo an output that Snakemake takes for finished. `staleness` says when that is needed.

Every rule has a token as a parameter, kept under the name of its first output. A new token makes the job rerun. A job
that succeeds leaves its token alone, since removing it would be one more change.
"""

import threading
import uuid
from pathlib import Path

from trailbench.layout import STAGES
from trailbench.storage import digest, write_bytes

_frozen = threading.Event()
_tokens_in_use: dict[Path, str] = {}


def freeze_tokens() -> None:
    """Renew no token in this process. A cluster's job has the tokens of its run, and a new one would mean a rerun."""
    _frozen.set()


def current_token(output: Path) -> str:
    """Return an output's token. It stays the same for the rest of this run."""
    if output not in _tokens_in_use:
        file = _token_file(output)
        _tokens_in_use[output] = file.read_text() if file.exists() else ""
    return _tokens_in_use[output]


def renew_token(output: Path) -> None:
    """Make the job of this output run again, unless this run has already read its token."""
    if not _frozen.is_set() and output not in _tokens_in_use:
        write_bytes(_token_file(output), uuid.uuid4().hex.encode())


def output_key(output: Path) -> str:
    """Return a file name that stands for an output."""
    return digest(output.as_posix())[:32]


def _token_file(output: Path) -> Path:
    return STAGES / "retry" / output_key(output)
