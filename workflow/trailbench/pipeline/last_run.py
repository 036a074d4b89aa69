"""What a working folder records of its last run: its config, and whether it finished."""

from collections.abc import Iterable, Mapping
from contextlib import chdir, suppress
from pathlib import Path
from typing import Any

from trailbench.config.loading import read_config
from trailbench.errors import StorageError
from trailbench.layout import RUNTIME, STAGES, UNFINISHED
from trailbench.records.stored import Stored
from trailbench.storage import digest, write_bytes, write_json

LAST_CONFIG = RUNTIME / "config.json"


class LastConfig(Stored):
    """The user's settings in the last run, and a hash of each file that they came from."""

    config: dict[str, Any]
    files: dict[str, str]


def note_start() -> None:
    """Leave a note that only a finished run removes, so that it also outlives a kill."""
    write_bytes(UNFINISHED, b"The last run did not finish.\n")


def note_failure(folder: Path = Path()) -> None:
    """Note a run that failed, perhaps before it started. A folder with no results needs no note."""
    if (folder / STAGES).is_dir():
        with suppress(StorageError), chdir(folder):
            note_start()


def note_config(config: Mapping[str, Any], files: Iterable[Path]) -> None:
    """Record the settings. A file in the working folder goes by its path there, so that the folder can be moved."""
    hashes = {}
    for file in files:
        name = file.relative_to(Path.cwd()) if file.is_relative_to(Path.cwd()) else file
        hashes[str(name)] = config_digest(file)
    write_json(LAST_CONFIG, LastConfig(dict(config), hashes))


def config_digest(file: Path) -> str:
    """Hash what a config file sets, without its comments and layout."""
    return digest(repr(read_config(file)))
