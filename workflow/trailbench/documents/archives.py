"""Word's and Excel's files are zip archives, and a small one may hold a great deal."""

from pathlib import Path
from zipfile import BadZipFile, ZipFile

from trailbench.documents.isolation import MB, UnreadableError, renew
from trailbench.records.documents import Reading

# Real XML shrinks 10 to 50 times, and deflate can reach 1,000.
MOST_INFLATION = 200
HARMLESS_MB = 50
MB_PER_LIMIT = 10
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"


def check_archive(path: Path, reading: Reading) -> None:
    """The sizes that it declares can be trusted, since zipfile reads no further."""
    with path.open("rb") as file:
        if file.read(4) == _COMPOUND_FILE:
            raise UnreadableError("it is locked with a password, or in Office's old format; save it again without")
        try:
            size = sum(entry.file_size for entry in ZipFile(file).infolist()) / MB
        except BadZipFile as error:
            raise UnreadableError(f"it is damaged, or not a {path.suffix.lower()} file") from error
    if size > reading.max_file_mb:
        raise UnreadableError(f"it unpacks to {size:,.1f} MB, and max_file_mb is {reading.max_file_mb:g}")
    if size > max(HARMLESS_MB, MOST_INFLATION * path.stat().st_size / MB):
        raise UnreadableError(f"it unpacks to {size:,.0f} MB, which is over {MOST_INFLATION} times its size")
    renew(1 + size / MB_PER_LIMIT)
