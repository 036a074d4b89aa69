"""Lists every format that is read. A new one is a file in this folder, and an entry here."""

from pathlib import Path

from trailbench.documents.readers import collection, csv, excel, html, image, mail, pdf, slides, text, word
from trailbench.documents.readers.reader import FormatReader

_READERS = (pdf.READER, text.MARKDOWN_READER, text.READER, csv.READER, html.READER, word.READER, excel.READER)
_LATER_READERS = (slides.READER, mail.READER, image.READER)
_BY_SUFFIX = {suffix: reader for reader in (*_READERS, *_LATER_READERS) for suffix in reader.suffixes}
READABLE = (*_BY_SUFFIX, collection.SUFFIX)
READ_LATER = tuple(suffix for reader in _LATER_READERS for suffix in reader.suffixes)
"""The formats that the first releases passed over. Such a file never changes the id of another beside it."""


def reader_of(path: str | Path) -> FormatReader:
    """Return the reader for a file's suffix.

    A file of no known suffix goes to the PDF reader, which then says that it is no PDF.
    """
    return _BY_SUFFIX.get(Path(path).suffix.lower(), pdf.READER)
