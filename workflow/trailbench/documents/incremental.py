"""Runs a stage on each file, and runs it again only when the file, the settings or the code have changed."""

import os
import time
import uuid
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial
from multiprocessing import get_context
from pathlib import Path
from typing import Any, Literal

from trailbench.documents.digests import SETTLED_SECONDS
from trailbench.documents.isolation import end_with_parent
from trailbench.documents.prerequisites import Prerequisite, relied_on, state_of
from trailbench.layout import CorpusFiles, document_key
from trailbench.ownership import is_record, refuse_to_overwrite
from trailbench.records.documents import Document, Reading, Source
from trailbench.records.stored import Stored
from trailbench.records.trees import Tree
from trailbench.storage import digest, file_digest, read_json, write_bytes, write_json, write_lines

Stage = Literal["pages", "outline"]
_RECORDS: dict[Stage, type[Stored]] = {"pages": Document, "outline": Tree}


@dataclass(frozen=True)
class PerFile:
    """Keeps one stage's outputs up to date: a file for each source."""

    files: CorpusFiles
    stage: Stage
    reading: Reading

    def output(self, source: Source) -> Path:
        """Return the path of this stage's output for a source."""
        path: Path = getattr(self.files, self.stage)(document_key(source.id))
        return path

    def update(self, work: Callable[[Source, Reading], Sequence[Any]], code: str, source: Source) -> list[str]:
        """Write what `work` makes of a source, unless the output is up to date.

        Return the faults, such as a failed download, for which the next call will try again.
        """
        output = self.output(source)
        stamp_file = self._stamp_file(source)
        stamp_matches = stamp_file.exists() and stamp_file.read_text() == self._stamp(source, code)
        if stamp_matches and not self.prerequisites_changed(source):
            return []
        if not (stamp_file.exists() or is_record(output, _RECORDS[self.stage])):
            refuse_to_overwrite([output], "Move it, and run again.")

        relied_on.clear()
        records = work(source, self.reading)
        write_lines(output, records)
        needs_file = stamp_file.with_suffix(".needs")
        if relied_on:
            write_json(needs_file, {needed: state_of(needed, self.reading) for needed in sorted(relied_on)})
        else:
            needs_file.unlink(missing_ok=True)
        write_bytes(stamp_file, self._stamp(source, code).encode())
        return [record.fault for record in records if getattr(record, "fault", None)]

    def maybe_stale(self, code: str, sources: Sequence[Source]) -> list[Source]:
        """Return the sources that `update` must look at: all but those whose files are as it last left them."""
        checked = read_json(self._checked_file, dict[str, str]) if self._checked_file.exists() else {}
        settings = digest([code, self.reading])[:16]
        return [source for source in sources if checked.get(source.id) != self._status(source, settings)]

    def update_all(
        self, work: Callable[[Source, Reading], Sequence[Any]], code: str, sources: Sequence[Source]
    ) -> None:
        """Update the sources on all cores, for the engine. In the workflow, Snakemake shares out the files."""
        if not sources:
            return
        settled_before = time.time() - SETTLED_SECONDS
        faults = _on_all_cores(partial(self.update, work, code), sources)
        checked = read_json(self._checked_file, dict[str, str]) if self._checked_file.exists() else {}
        settings = digest([code, self.reading])[:16]
        for source, fault in zip(sources, faults, strict=True):
            checked.pop(source.id, None)
            with suppress(OSError):
                is_settled = Path(source.path).stat().st_ctime < settled_before
                if is_settled and not fault and not self._stamp_file(source).with_suffix(".needs").exists():
                    checked[source.id] = self._status(source, settings)
        write_json(self._checked_file, checked)

    @property
    def _checked_file(self) -> Path:
        return self.files.batch(self.stage, "").parent / ".made" / "checked"

    def _status(self, source: Source, settings: str) -> str:
        """Return a text that changes with the settings, and whenever a source or its output is written."""
        try:
            file = os.stat(source.path)  # noqa: PTH116  (pathlib would take longer than the call)
            output = os.stat(f"{self._folder}/{document_key(source.id)}.json")  # noqa: PTH116
        except OSError:
            return ""
        return f"{settings}:{file.st_ino}:{file.st_size}:{file.st_ctime_ns}:{output.st_size}:{output.st_mtime_ns}"

    @cached_property
    def _folder(self) -> Path:
        folder: Path = getattr(self.files, self.stage)("any").parent
        return folder

    def remove_all_but(self, sources: Sequence[Source]) -> None:
        """Delete the outputs of all other sources, so that a shipped index holds nothing of a deleted document."""
        if self._checked_file.exists():
            checked = read_json(self._checked_file, dict[str, str])
            write_json(
                self._checked_file, {source.id: checked[source.id] for source in sources if source.id in checked}
            )
        for path in set(self._folder.rglob("*.json")) - set(map(self.output, sources)):
            if is_record(path, _RECORDS[self.stage]):
                path.unlink()

    def prerequisites_changed(self, source: Source) -> bool:
        """Say whether a new password, or OCR, would make a difference to this file."""
        needs_file = self._stamp_file(source).with_suffix(".needs")
        recorded = read_json(needs_file, dict[Prerequisite, str]) if needs_file.exists() else {}
        return any(state != state_of(needed, self.reading) for needed, state in recorded.items())

    def _stamp_file(self, source: Source) -> Path:
        return self.files.batch(self.stage, "").parent / ".made" / digest(source.id)[:32]

    def _stamp(self, source: Source, code: str) -> str:
        """Return a hash of the output and of all that it was made from."""
        try:
            path = Path(source.path)
            size = path.stat().st_size
            content = file_digest(path) if size <= self.reading.max_file_mb * 1e6 else size
            return digest([code, self.reading, source, file_digest(self.output(source)), content])
        except OSError:
            return uuid.uuid4().hex  # a file that is missing or closed matches no earlier state


def _on_all_cores(update: Callable[[Source], list[str]], sources: Sequence[Source]) -> list[list[str]]:
    cores = min(len(os.sched_getaffinity(0)), len(sources))
    if cores < 2:
        return list(map(update, sources))
    with ProcessPoolExecutor(cores, get_context("fork"), end_with_parent, (os.getpid(),)) as pool:
        return list(pool.map(update, sources, chunksize=1 + len(sources) // 200))
