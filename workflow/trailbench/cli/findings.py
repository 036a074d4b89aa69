"""Collect and print what `trailbench doctor` finds."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from trailbench.errors import Failure, TrailbenchError


class Findings:
    """The findings of one examination. Each line is printed at once, since loading a model takes minutes."""

    def __init__(self) -> None:
        self.problems: list[str] = []
        """Advice on each thing that would stop a run."""
        self.warnings: list[str] = []
        """Advice on each thing that would let a run finish, but make its figures mislead."""

    def say(self, subject: str, text: str) -> None:
        """Print one line, with its subject in a column on the left."""
        print(f"{subject:<11} {text}", flush=True)

    def problem(self, advice: str) -> None:
        """Record a problem for the summary, unless it is recorded already."""
        if advice not in self.problems:
            self.problems.append(advice)

    @contextmanager
    def trying(self, subject: str, failed: str) -> Iterator[None]:
        """Catch any error in the block, print `failed` and record a problem, so that one fault hides no other."""
        try:
            yield
        except Exception as error:
            self.say(subject, failed)
            if isinstance(error, TrailbenchError | Failure):
                self.problem(str(error))
            else:
                self.problem(f"{subject}: {error!r}")

    def check_room(self, subject: str, folder: Path, least_gib: float) -> None:
        """Check that a folder can be written and has enough free space. The folder need not exist yet."""
        absolute = folder.absolute()
        nearest = next(path for path in (absolute, *absolute.parents) if os.access(path, os.F_OK))
        free_gib = shutil.disk_usage(nearest).free / 2**30
        self.say(subject, f"{folder}: {free_gib:,.1f} GiB free")
        if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
            self.problem(f"{folder} cannot be written, since {nearest} is not a folder that you may write in.")
        elif free_gib < least_gib:
            self.problem(f"Make room for {folder}: it needs about {least_gib:g} GiB, and has {free_gib:.1f}.")

    def print_summary(self) -> None:
        """Print the warnings and then the problems, or say that there are none."""
        if self.warnings:
            _print_list("Warnings:", self.warnings)
        if self.problems:
            _print_list("To mend:", self.problems)
        if not (self.warnings or self.problems):
            print("\nNothing to mend.")


def _print_list(heading: str, items: list[str]) -> None:
    print(f"\n{heading}")
    for item in items:
        print("- " + item.replace("\n", "\n  "))
