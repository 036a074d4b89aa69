"""The text of a PDF's pages."""

import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

import pypdfium2

Extractor = Literal["pypdfium2", "pypdf"]

_LOCKED = "it is locked with a password"
# PDFium's mark for a hyphen at the end of a line, whose line break it has removed.
_BROKEN_WORD = re.compile(r"[\x02\ufffe]")
_WORD = re.compile(r"\w*")
_ODD_SPACES = re.compile(r"[\t\xa0\u2000-\u200a\u202f\u3000]")
_INVISIBLE = re.compile(r"[\x00-\x09\x0b-\x1f\x7f\xad\u200b\ud800-\udfff\ufeff]")
_LIGATURE = re.compile(r"[\ufb00-\ufb04]")
_LETTERS = dict(zip("\ufb00\ufb01\ufb02\ufb03\ufb04", ("ff", "fi", "fl", "ffi", "ffl"), strict=True))


class UnreadableError(Exception):
    """The message is the cause, worded to follow the document's name."""


def read_pdf(path: Path, extractor: Extractor) -> list[str]:
    pages = _with_pdfium(path) if extractor == "pypdfium2" else _with_pypdf(path)
    if not pages:
        raise UnreadableError("it has no pages")
    return [tidy(page) for page in _mend_broken_words(pages)]


def tidy(text: str) -> str:
    """Text in which a word is spelt as one would type it, so that a literal search finds it."""
    text = _INVISIBLE.sub("", _ODD_SPACES.sub(" ", text))
    text = _LIGATURE.sub(lambda match: _LETTERS[match[0]], text)
    return "\n".join(filter(None, (" ".join(line.split()) for line in text.split("\n"))))


@contextmanager
def opened(path: Path) -> Iterator[pypdfium2.PdfDocument]:
    try:
        with pypdfium2.PdfDocument(path) as pdf:
            yield pdf
    except pypdfium2.PdfiumError as error:
        locked = error.err_code == pypdfium2.raw.FPDF_ERR_PASSWORD
        raise UnreadableError(_LOCKED if locked else f"it is damaged, or not a PDF: {error}") from error


def _with_pdfium(path: Path) -> list[str]:
    pages = []
    with opened(path) as pdf:
        for page in pdf:
            pages.append(page.get_textpage().get_text_range())
            page.close()
    return pages


def _with_pypdf(path: Path) -> list[str]:
    import pypdf

    logging.getLogger("pypdf").setLevel(logging.ERROR)
    try:
        return [page.extract_text() for page in pypdf.PdfReader(path).pages]
    except pypdf.errors.FileNotDecryptedError as error:
        raise UnreadableError(_LOCKED) from error
    except Exception as error:  # on a damaged file, pypdf raises built-in errors of every kind
        raise UnreadableError(f"it is damaged, or not a PDF: {error}") from error


def _mend_broken_words(pages: list[str]) -> list[str]:
    """Joins a word broken over two lines if the document has it whole elsewhere, and else keeps its hyphen."""
    if not any(_BROKEN_WORD.search(page) for page in pages):
        return pages
    whole = "\n".join(pages).lower()

    def mend(mark: re.Match[str]) -> str:
        before = _WORD.findall(mark.string[max(0, mark.start() - 40) : mark.start()][::-1])[0][::-1]
        after = _WORD.findall(mark.string[mark.end() : mark.end() + 40])[0]
        joined = (before + after).lower()
        return "" if joined.isalpha() and joined in whole else "-"

    return [_BROKEN_WORD.sub(mend, page) for page in pages]
