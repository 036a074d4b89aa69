"""Answering from an index that cannot be written to, as in a container's image."""

import os
from functools import cache
from pathlib import Path

from trailbench.models.cache import VERSION
from trailbench.models.owner import run_folder
from trailbench.storage import digest


def can_write(folder: Path) -> bool:
    """Say whether files can be written in a folder, or it can be made."""
    nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    return os.access(nearest, os.W_OK)


def writable_cache(folder: Path) -> Path:
    """Return the cache itself, or if that is read-only one that lasts as long as this process."""
    return folder if can_write(folder) else _temporary_cache(folder)


@cache
def _temporary_cache(read_only: Path) -> Path:
    """Make an empty cache that has links to the read-only one's converted weights and environments."""
    temporary = run_folder() / "caches" / digest(str(read_only))[:16]
    run_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
    for entry in read_only.glob("*/*"):
        link = temporary / entry.relative_to(read_only)
        if entry.parent.name != VERSION and entry.suffix != ".lock":
            link.parent.mkdir(parents=True, exist_ok=True)
            link.symlink_to(entry.absolute())
    return temporary
