"""Making the next run redo an output that records a passing fault or a budget stop.

Such an output looks finished to Snakemake. So its job leaves a new token, and its rule has the token as a parameter.
A job that succeeds leaves the token alone, since removing it would be one more change.
"""

import threading
import uuid
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path

from trailbench.errors import is_outage, is_passing
from trailbench.layout import RESULTS, RUNTIME, STAGES
from trailbench.storage import digest, read_json, write_bytes, write_json

OUTAGES = RUNTIME / "outages"

_held = threading.Event()
_renewed: set[Path] = set()


def hold_tokens() -> None:
    """For the Snakemake inside a cluster's job. The run has its tokens already, and a new one would mean a rerun."""
    _held.set()


def retry_if_passing(output: Path, statuses: Iterable[str]) -> None:
    if passing := list(filter(is_passing, statuses)):
        renew_token(output)
    if counts := Counter(filter(is_outage, passing)):
        write_json(OUTAGES / digest(output.as_posix())[:32], (output.as_posix(), counts))


def outages() -> dict[str, dict[str, int]]:
    """For each output of this run that an outage left unfinished, a count of each kind."""
    return dict(sorted(read_json(note, tuple[str, dict[str, int]]) for note in OUTAGES.glob("[!.]*")))


def retry_if_missing(output: Path, companions: Iterable[Path]) -> None:
    """For files that a job writes beside its declared output."""
    if output.exists() and not all(map(Path.exists, companions)):
        renew_token(output)


def missing_input_token(outputs: Sequence[str], inputs: Sequence[str]) -> str:
    """Changes when a job's input has gone and its output has not.

    Snakemake deletes the output of a job that fails, and never makes it again while all that follows is up to date.
    """
    ours = (path for path in map(Path, inputs) if path.parts[:1] == RESULTS.parts)
    key = Path(outputs[0], "inputs")
    if Path(outputs[0]).exists() and not all(map(Path.exists, ours)) and key not in _renewed:
        _renewed.add(key)
        renew_token(key)
    return retry_token(key)


def renew_token(output: Path) -> None:
    if not _held.is_set():
        write_bytes(_token_file(output), uuid.uuid4().hex.encode())


@cache
def retry_token(output: Path) -> str:
    """The token as it was when this run began."""
    file = _token_file(output)
    return file.read_text() if file.exists() else ""


def _token_file(output: Path) -> Path:
    return STAGES / "retry" / digest(output.as_posix())[:32]
