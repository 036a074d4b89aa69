"""Hashes users' files, and remembers the hashes so that a run with nothing to do need not read gigabytes."""

import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from trailbench.errors import StorageError, TrailbenchError
from trailbench.storage import file_digest, read_json, write_json

# A file could change again within one tick of a coarse clock.
SETTLED_SECONDS = 3


def file_digests(paths: Iterable[str], most_mb: float, memory: Path) -> dict[str, str]:
    """Return each file's hash by its path: empty if the file is over `most_mb`, or the cause if it cannot be read.

    A hash in the file `memory` is reused until the file's status-change time moves. Unlike the modification time,
    that cannot be set back.
    """
    known: dict[str, tuple[str, str]] = {}
    with suppress(OSError, TrailbenchError):
        known = read_json(memory, dict[str, tuple[str, str]])
    digests = {}
    learned = {}
    for path in paths:
        try:
            status = Path(path).stat()
            stamp = f"{status.st_ino}:{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}"
            known_stamp, known_digest = known.get(path, ("", ""))
            if known_stamp == stamp:
                digests[path] = known_digest
            elif status.st_size <= most_mb * 1e6:
                digests[path] = file_digest(Path(path))
                if time.time() - status.st_ctime > SETTLED_SECONDS:
                    learned[path] = (stamp, digests[path])
            else:
                digests[path] = ""
        except OSError as error:
            digests[path] = str(error.strerror)  # extraction will report it
    if learned:
        with suppress(StorageError):
            write_json(memory, known | learned)
    return digests
