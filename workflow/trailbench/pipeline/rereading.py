"""Making the next run read again the files, and only those, for which a new password or OCR would make a difference."""

from functools import cache
from pathlib import Path

from trailbench.corpus.means import Means, relied_on, state_of
from trailbench.layout import STAGES
from trailbench.pipeline.staleness import renew_token, retry_token
from trailbench.records.documents import Reading
from trailbench.storage import digest, read_json, write_json


def record_means(output: Path, reading: Reading) -> None:
    if relied_on:
        write_json(_record(output), {means: state_of(means, reading) for means in sorted(relied_on)})
    else:
        _record(output).unlink(missing_ok=True)


@cache
def reading_token(output: Path, reading: Reading) -> str:
    """The output's retry token, renewed first if what its job relied on has changed."""
    if (record := _record(output)).exists():
        then = read_json(record, dict[Means, str])
        if any(state != state_of(means, reading) for means, state in then.items()):
            renew_token(output)
    return retry_token(output)


def _record(output: Path) -> Path:
    return STAGES / "means" / digest(output.as_posix())[:32]
