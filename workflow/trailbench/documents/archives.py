"""Checks the size of Word and Excel files. They are zip archives, so a small one may unpack to a great deal."""

from pathlib import Path
from zipfile import BadZipFile, ZipFile

from trailbench.documents.isolation import MB, UnreadableError, renew
from trailbench.records.documents import Reading

# Real XML shrinks 10 to 50 times, and deflate can reach 1,000.
MOST_INFLATION = 200
HARMLESS_MB = 50
# Each this many MB earn the parser another `max_seconds`.
MB_PER_LIMIT = 10
# The first bytes of an encrypted Office file, or of one in the old binary format.
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"


def check_archive(path: Path, reading: Reading) -> None:
    """Raise `UnreadableError` if an archive is damaged or too large, and else allow time in proportion to its size.

    The sizes that an archive declares can be trusted, since zipfile reads no further.
    """
    with path.open("rb") as file:
        if file.read(len(_COMPOUND_FILE)) == _COMPOUND_FILE:
            raise UnreadableError("it is locked with a password, or in Office's old format; save it again without")
        try:
            size_mb = sum(entry.file_size for entry in ZipFile(file).infolist()) / MB
        except BadZipFile as error:
            raise UnreadableError(f"it is damaged, or not a {path.suffix.lower()} file") from error
    if size_mb > reading.max_file_mb:
        raise UnreadableError(f"it unpacks to {size_mb:,.1f} MB, and max_file_mb is {reading.max_file_mb:g}")
    if size_mb > max(HARMLESS_MB, MOST_INFLATION * path.stat().st_size / MB):
        raise UnreadableError(f"it unpacks to {size_mb:,.0f} MB, which is over {MOST_INFLATION} times its size")
    renew(1 + size_mb / MB_PER_LIMIT)
