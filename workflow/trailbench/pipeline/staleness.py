"""Making the next run redo an output that records a passing fault or a budget stop.

Such an output looks finished to Snakemake. So its job leaves a new token, and its rule has the token as a parameter.
A job that succeeds leaves the token alone, since removing it would be one more change.
"""

import threading
import uuid
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from trailbench.errors import is_passing
from trailbench.layout import STAGES
from trailbench.storage import digest, write_bytes

_held = threading.Event()


def hold_tokens() -> None:
    """For the Snakemake inside a cluster's job. The run has its tokens already, and a new one would mean a rerun."""
    _held.set()


def retry_if_passing(output: Path, statuses: Iterable[str]) -> None:
    if any(map(is_passing, statuses)):
        _renew(output)


def retry_if_missing(output: Path, companions: Iterable[Path]) -> None:
    """For files that a job writes beside its declared output."""
    if output.exists() and not all(map(Path.exists, companions)):
        _renew(output)


def _renew(output: Path) -> None:
    if not _held.is_set():
        write_bytes(_token_file(output), uuid.uuid4().hex.encode())


@cache
def retry_token(output: Path) -> str:
    """The token as it was when this run began."""
    file = _token_file(output)
    return file.read_text() if file.exists() else ""


def _token_file(output: Path) -> Path:
    return STAGES / "retry" / digest(output.as_posix())[:32]
