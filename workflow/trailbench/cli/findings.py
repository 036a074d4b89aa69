"""What `trailbench doctor` has found. Each line is printed at once, since loading a model takes minutes."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from trailbench.errors import Failure, TrailbenchError


class Findings:
    def __init__(self) -> None:
        self.problems: list[str] = []
        self.warnings: list[str] = []
        """A run would finish, and its figures would mislead."""

    def say(self, subject: str, text: str) -> None:
        print(f"{subject:<11} {text}", flush=True)

    def problem(self, advice: str) -> None:
        if advice not in self.problems:
            self.problems.append(advice)

    @contextmanager
    def trying(self, subject: str, failed: str) -> Iterator[None]:
        """Notes whatever goes wrong, so that one fault hides no other."""
        try:
            yield
        except Exception as error:
            self.say(subject, failed)
            self.problem(str(error) if isinstance(error, TrailbenchError | Failure) else f"{subject}: {error!r}")

    def check_room(self, subject: str, folder: Path, least_gib: float) -> None:
        """The folder need not exist yet."""
        nearest = next(path for path in (folder.absolute(), *folder.absolute().parents) if os.access(path, os.F_OK))
        free = shutil.disk_usage(nearest).free / 2**30
        self.say(subject, f"{folder}: {free:,.1f} GiB free")
        if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
            self.problem(f"{folder} cannot be written, since {nearest} is not a folder that you may write in.")
        elif free < least_gib:
            self.problem(f"Make room for {folder}: it needs about {least_gib:g} GiB, and has {free:.1f}.")
