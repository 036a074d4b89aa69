"""Finds the documents in a user's folder."""

import os
import posixpath
import stat
import unicodedata
from collections import Counter, defaultdict
from pathlib import Path

from trailbench.documents.readers.collection import SUFFIX, is_collection
from trailbench.documents.readers.registry import READ_LATER, READABLE
from trailbench.errors import TrailbenchError
from trailbench.layout import RESULTS, STAGES
from trailbench.records.documents import Source

_SAVE_AS = {
    ".doc": ".docx",
    ".odt": ".docx",
    ".rtf": ".docx",
    ".xls": ".xlsx",
    ".ods": ".xlsx",
    ".ppt": ".pptx",
    ".odp": ".pptx",
    ".msg": ".eml",
}


def find_documents(
    folder: Path, questions: Path | None = None, results: Path | None = None, metadata: Path | None = None
) -> tuple[list[Source], list[str]]:
    """Return the documents below a folder, and the names of the other files there.

    The questions and the run's results are in neither list, since they hold the gold answers. Nor is the metadata.
    """
    if not folder.is_dir():
        raise TrailbenchError(f"The documents folder {folder} does not exist.")
    left_out = [path.stat() for path in (questions, metadata) if path and path.exists()]
    if results is None and STAGES.exists():
        results = RESULTS
    readable = {}
    ignored = []
    for file, relative in sorted(_walk(folder, results), key=lambda found: found[0].parts):
        name = unicodedata.normalize("NFC", _printable(relative))
        try:
            status = file.stat()
        except OSError:
            status = None  # extraction will say why
        if status and any(os.path.samestat(other, status) for other in left_out):
            continue
        if _is_readable(file, status):
            readable[file] = name
        else:
            ignored.append(name)
    if not readable:
        raise TrailbenchError(f"The documents folder {folder} holds no {', '.join(READABLE)} file.")
    ids = _ids(list(readable.values()))
    return [Source(name, str(file)) for name, file in zip(ids, readable, strict=True)], ignored


def why_not_read(name: str) -> str:
    """Tell the user why a file that `find_documents` ignored is not a document."""
    file = Path(name)
    if file.name.startswith("~$"):
        return "It is the lock that Office keeps beside an open file, and holds no text."
    if file.name.startswith("."):
        return "It is hidden."
    suffix = file.suffix.lower()
    if suffix in _SAVE_AS:
        return f"It is not of a format that trailbench reads. Save it as {_SAVE_AS[suffix]}."
    if suffix == SUFFIX:
        return "Its first line has no `_id`, so it is not a collection of documents."
    if suffix in READABLE:
        return "Its name is not UTF-8, or it is not a regular file."
    return "It is not of a format that trailbench reads."


def _ids(names: list[str]) -> list[str]:
    """Return a distinct document id for each file name: the name without its extension, where that is unambiguous."""
    split_names = [posixpath.splitext(name) for name in names]
    ambiguous = _ambiguous_stems(split_names)
    earlier_names = [(stem, suffix) for stem, suffix in split_names if suffix.lower() not in READ_LATER]
    ambiguous_among_earlier = _ambiguous_stems(earlier_names) if ambiguous else set()
    ids: dict[str, None] = {}
    for stem, suffix in split_names:
        clashes = stem in (ambiguous if suffix.lower() in READ_LATER else ambiguous_among_earlier)
        name = stem + suffix if clashes else stem
        while name in ids:  # one accent, spelt in two ways
            name += "~"
        ids[name] = None
    return list(ids)


def _ambiguous_stems(split_names: list[tuple[str, str]]) -> set[str]:
    """Return the stems that could be taken for another file's id, even on a disk that ignores case."""
    counts = Counter(stem for stem, _ in split_names)
    suffixes = defaultdict(set)
    for stem, suffix in split_names:
        suffixes[stem.casefold()].add(suffix)
    ambiguous = {stem for stem in counts if counts[stem] > 1 or len(suffixes[stem.casefold()]) > 1}
    # Where `a.pdf` keeps its extension, so must `a.pdf.txt`.
    while True:
        whole_names = {stem + suffix for stem, suffix in split_names if stem in ambiguous}
        clashing = whole_names.intersection(counts) - ambiguous
        if not clashing:
            return ambiguous
        ambiguous |= clashing


def _is_readable(file: Path, status: os.stat_result | None) -> bool:
    if _printable(file.as_posix()) != file.as_posix() or file.name.startswith((".", "~$")):
        return False
    if status and not stat.S_ISREG(status.st_mode):
        return False
    if file.suffix.lower() == SUFFIX:
        return os.access(file, os.R_OK) and is_collection(file)
    return file.suffix.lower() in READABLE


def _printable(name: str) -> str:
    """Escape the bytes of a name that are not UTF-8, as in old archives, so that it can be written in a result."""
    return os.fsencode(name).decode(errors="backslashreplace")


def _walk(folder: Path, results: Path | None) -> list[tuple[Path, str]]:
    """Return each file with its path below the folder. Skip the results, and what programs hide for their own use."""

    def refuse(error: OSError) -> None:
        raise TrailbenchError(f"The folder {error.filename} cannot be read: {error.strerror}.")

    files = []
    seen = {results.resolve()} if results else set()
    for parent, subfolders, names in os.walk(folder, onerror=refuse, followlinks=True):
        seen.add(Path(parent).resolve())
        visible = [name for name in subfolders if not name.startswith(".")]
        subfolders[:] = sorted(name for name in visible if Path(parent, name).resolve() not in seen)
        below = Path(parent).relative_to(folder)
        files += [(Path(parent, name), (below / name).as_posix()) for name in names if not _is_system_file(name)]
    return files


def _is_system_file(name: str) -> bool:
    """Say whether a file is macOS's metadata, or is hidden and of no format that is read."""
    return name.startswith("._") or (name.startswith(".") and not name.lower().endswith(READABLE))
