"""The documents in a user's folder."""

import os
import posixpath
import stat
import unicodedata
from collections import Counter, defaultdict
from pathlib import Path

from trailbench.documents.readers.collection import SUFFIX, is_collection
from trailbench.documents.readers.registry import READABLE
from trailbench.errors import TrailbenchError
from trailbench.layout import RESULTS, STAGES
from trailbench.records.documents import Source

_SAVE_AS = {".doc": ".docx", ".odt": ".docx", ".rtf": ".docx", ".xls": ".xlsx", ".ods": ".xlsx", ".pptx": ".pdf"}


def find_documents(
    folder: Path, questions: Path | None = None, results: Path | None = None
) -> tuple[list[Source], list[str]]:
    """The documents below the folder, and the names of the other files there.

    The questions and the run's results are neither, since they hold the gold answers.
    """
    if not folder.is_dir():
        raise TrailbenchError(f"The documents folder {folder} does not exist.")
    gold = questions.stat() if questions and questions.exists() else None
    readable, others = {}, []
    for file, relative in sorted(_walk(folder, results or (RESULTS if STAGES.exists() else None))):
        name = unicodedata.normalize("NFC", _printable(relative))
        try:
            status = file.stat()
        except OSError:
            status = None  # extraction will say why
        if gold and status and os.path.samestat(gold, status):
            continue
        if _is_readable(file, status):
            readable[file] = name
        else:
            others.append(name)
    if not readable:
        raise TrailbenchError(f"The documents folder {folder} holds no {', '.join(READABLE)} file.")
    ids = _ids(list(readable.values()))
    return [Source(name, str(file)) for name, file in zip(ids, readable, strict=True)], others


def why_not_read(name: str) -> str:
    file = Path(name)
    if file.name.startswith("~$"):
        return "It is the lock that Office keeps beside an open file, and holds no text."
    if file.name.startswith("."):
        return "It is hidden."
    if better := _SAVE_AS.get(file.suffix.lower()):
        return f"It is not of a format that trailbench reads. Save it as {better}."
    if file.suffix.lower() == SUFFIX:
        return "Its first line has no `_id`, so it is not a collection of documents."
    if file.suffix.lower() in READABLE:
        return "Its name is not UTF-8, or it is not a regular file."
    return "It is not of a format that trailbench reads."


def _ids(names: list[str]) -> list[str]:
    """A name loses its extension unless it could then be taken for another, even on a disk that ignores case."""
    parts = [posixpath.splitext(name) for name in names]
    stems, suffixes = Counter(stem for stem, _ in parts), defaultdict(set)
    for stem, suffix in parts:
        suffixes[stem.casefold()].add(suffix)
    kept = {stem for stem, _ in parts if stems[stem] > 1 or len(suffixes[stem.casefold()]) > 1}
    # Where `a.pdf` keeps its extension, so must `a.pdf.txt`.
    while more := {stem + suffix for stem, suffix in parts if stem in kept} & stems.keys() - kept:
        kept |= more
    ids: dict[str, None] = {}
    for stem, suffix in parts:
        name = stem + suffix if stem in kept else stem
        while name in ids:  # one accent, spelt in two ways
            name += "~"
        ids[name] = None
    return list(ids)


def _is_readable(file: Path, status: os.stat_result | None) -> bool:
    if _printable(file.as_posix()) != file.as_posix() or file.name.startswith((".", "~$")):
        return False
    if status and not stat.S_ISREG(status.st_mode):
        return False
    if file.suffix.lower() == SUFFIX:
        return os.access(file, os.R_OK) and is_collection(file)
    return file.suffix.lower() in READABLE


def _printable(name: str) -> str:
    """A name that is not UTF-8, as old archives have, could not be written in a result."""
    return os.fsencode(name).decode(errors="backslashreplace")


def _walk(folder: Path, results: Path | None) -> list[tuple[Path, str]]:
    """Each file, and its path below the folder. What programs hide for their own use is passed over."""

    def refuse(error: OSError) -> None:
        raise TrailbenchError(f"The folder {error.filename} cannot be read: {error.strerror}.")

    files, seen = [], {results.resolve()} if results else set()
    for parent, folders, names in os.walk(folder, onerror=refuse, followlinks=True):
        seen.add(Path(parent).resolve())
        folders[:] = sorted(n for n in folders if not n.startswith(".") and Path(parent, n).resolve() not in seen)
        below = Path(parent).relative_to(folder)
        files += [(Path(parent, name), (below / name).as_posix()) for name in names if not _is_litter(name)]
    return files


def _is_litter(name: str) -> bool:
    return name.startswith("._") or (name.startswith(".") and not name.lower().endswith(READABLE))
