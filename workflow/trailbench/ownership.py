"""Telling trailbench's files from the user's, so that none of the user's is ever overwritten or deleted."""

import os
from collections.abc import Iterable
from pathlib import Path

import msgspec

from trailbench.errors import TrailbenchError
from trailbench.layout import CorpusFiles
from trailbench.records.documents import Manifest
from trailbench.records.stored import Stored
from trailbench.storage import read_json, write_json

# What the engine may write in an index's folder. The cache, the ledger and the journal of writes are only added to.
INDEX_NAMES = (
    "batches",
    "chunks.jsonl",
    "digests.json",
    "documents.json",
    "forest.json",
    "forest.sqlite",
    "indexes",
    "outlines",
    "pages",
    "passports.npy",
    "settings.json",
    "tables.sqlite",
    "trees",
    "variants",
    "vectors.npy",
)
# What a study also writes in a corpus's folder.
STUDY_NAMES = (
    "answers",
    "calibration",
    "generated",
    "gold_pages.json",
    "imports",
    "judgments",
    "locate.jsonl",
    "queries.jsonl",
    "questions.jsonl",
    "retrieval",
    "scores",
    "synthesis",
    "trails",
)
OWNED = ".trailbench.json"


class Owned(Stored):
    """The names in an index's folder that the engine has taken. The user's files may lie beside them."""

    names: list[str]


def is_record(path: Path, kind: type[Stored]) -> bool:
    """Say whether a file begins with a record of this kind, as trailbench writes it: with its version."""
    try:
        with path.open("rb") as file:
            line = file.readline()
        msgspec.json.decode(line, type=kind)
    except (OSError, msgspec.DecodeError):
        return False
    return "version" in msgspec.json.decode(line, type=dict[str, msgspec.Raw])


def holds_corpus(root: Path) -> bool:
    """Say whether any release has begun to read a corpus into this folder."""
    files = CorpusFiles("", root)
    return is_record(files.manifest, Manifest) or (root / "batches" / "pages" / ".made").is_dir()


def refuse_to_overwrite(paths: Iterable[Path], advice: str) -> None:
    """Raise an error if any of these paths, none of which trailbench wrote, holds something."""
    taken = [path for path in paths if _holds_something(path)]
    if taken:
        raise TrailbenchError(
            f"trailbench did not write {', '.join(map(str, taken[:5]))}, and will not overwrite it. {advice}"
        )


def check_root(root: Path, names: Iterable[str] = INDEX_NAMES) -> None:
    """Refuse an index's folder in which one of these names is the user's."""
    owned = _owned(root)
    advice = "Move it, or give the index another `root`."
    refuse_to_overwrite((root / name for name in names if name not in owned), advice)


def claim(root: Path, paths: Iterable[Path]) -> None:
    """Take the names in an index's folder under which these paths are about to be written."""
    names = {path.relative_to(root).parts[0] for path in paths}
    check_root(root, sorted(names))
    owned = _owned(root)
    if not (names <= owned and (root / OWNED).exists()):
        write_json(root / OWNED, Owned(sorted(names | owned)))


def is_owned(root: Path, path: Path) -> bool:
    """Say whether a path in an index's folder lies under a name that is trailbench's."""
    return path.relative_to(root).parts[0] in _owned(root)


def _holds_something(path: Path) -> bool:
    """Say whether a path is a file, a link, or a folder that is not empty."""
    if path.is_dir():
        return any(path.iterdir())
    return os.path.lexists(path)


def _owned(root: Path) -> set[str]:
    """Return the names in an index's folder that are trailbench's."""
    if (root / OWNED).exists():
        return set(read_json(root / OWNED, Owned).names)
    # Earlier releases kept no list, and took every name.
    if holds_corpus(root):
        return {name for name in INDEX_NAMES if (root / name).exists()}
    return set()
