"""The documents in a user's folder."""

import os
import unicodedata
from collections import Counter
from pathlib import Path

from trailbench.corpus.collections import SUFFIX, is_collection
from trailbench.corpus.text_files import SUFFIXES
from trailbench.errors import TrailbenchError
from trailbench.records.documents import Source

READABLE = (".pdf", *SUFFIXES, SUFFIX)


def find_documents(folder: Path) -> tuple[list[Source], list[str]]:
    """The documents below the folder, and the names of the other files there. Hidden files are neither."""
    if not folder.is_dir():
        raise TrailbenchError(f"The documents folder {folder} does not exist.")
    files = sorted(_walk(folder))
    names = {file: unicodedata.normalize("NFC", _printable(file.relative_to(folder))) for file in files}
    stems = {file: names[file][: -len(file.suffix)] for file in files if _is_readable(file)}
    if not stems:
        raise TrailbenchError(f"The documents folder {folder} holds no {', '.join(READABLE)} file.")
    uses = Counter(stems.values())
    sources = [Source(stem if uses[stem] == 1 else names[file], str(file)) for file, stem in stems.items()]
    return sources, [names[file] for file in files if file not in stems]


def _is_readable(file: Path) -> bool:
    if _printable(file) != file.as_posix():
        return False
    return is_collection(file) if file.suffix.lower() == SUFFIX else file.suffix.lower() in READABLE


def _printable(path: Path) -> str:
    """A name that is not UTF-8, as old archives have, could not be written in a result."""
    return os.fsencode(path.as_posix()).decode(errors="backslashreplace")


def _walk(folder: Path) -> list[Path]:
    def refuse(error: OSError) -> None:
        raise TrailbenchError(f"The folder {error.filename} cannot be read: {error.strerror}.")

    files, seen = [], set()
    for parent, folders, names in os.walk(folder, onerror=refuse, followlinks=True):
        seen.add(Path(parent).resolve())
        folders[:] = sorted(n for n in folders if not n.startswith(".") and Path(parent, n).resolve() not in seen)
        files += [Path(parent, name) for name in names if not name.startswith(".")]
    return files
