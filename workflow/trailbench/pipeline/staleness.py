"""Making the next run redo an output that Snakemake takes for finished.

Every rule has a token as a parameter, kept under the name of its first output. A job that records a fault or a budget
stop leaves a new one. A job that succeeds leaves it alone, since removing it would be one more change.
"""

import threading
import uuid
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

from trailbench.errors import is_outage, is_retryable
from trailbench.layout import RESULTS, RUNTIME, STAGES
from trailbench.storage import digest, read_json, write_bytes, write_json

OUTAGES = RUNTIME / "outages"

_held = threading.Event()
_tokens: dict[Path, str] = {}


def hold_tokens() -> None:
    """For the Snakemake inside a cluster's job. The run has its tokens already, and a new one would mean a rerun."""
    _held.set()


def rerun_if_unfinished(output: Path, statuses: Iterable[str]) -> None:
    if unfinished := list(filter(is_retryable, statuses)):
        renew_token(output)
    if counts := Counter(filter(is_outage, unfinished)):
        write_json(OUTAGES / _key(output), (output.as_posix(), counts))


def outages() -> dict[str, dict[str, int]]:
    """For each output of this run that an outage left unfinished, a count of each kind."""
    return dict(sorted(read_json(note, tuple[str, dict[str, int]]) for note in OUTAGES.glob("[!.]*")))


def rerun_if_missing(output: Path, needed: Iterable[Path]) -> None:
    if output.exists() and not all(map(Path.exists, needed)):
        renew_token(output)


def rerun_token(outputs: Sequence[str], inputs: Sequence[str]) -> str:
    """Snakemake deletes the output of a job that fails, and never makes it again while what follows is current."""
    output = Path(outputs[0])
    if output not in _tokens:  # it stays as it was when the run began
        rerun_if_missing(output, (Path(name) for name in inputs if name.startswith(f"{RESULTS}/")))
        file = STAGES / "retry" / _key(output)
        _tokens[output] = file.read_text() if file.exists() else ""
    return _tokens[output]


def renew_token(output: Path) -> None:
    if not _held.is_set() and output not in _tokens:
        write_bytes(STAGES / "retry" / _key(output), uuid.uuid4().hex.encode())


def _key(output: Path) -> str:
    return digest(output.as_posix())[:32]
