"""Opens a PDF, and reads the text of its pages."""

import io
import logging
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path

import pypdfium2

from trailbench.documents.isolation import UnreadableError as UnreadableError
from trailbench.documents.isolation import renew
from trailbench.documents.pdf.columns import in_reading_order, join_words, may_have_columns
from trailbench.documents.pdf.drawing import PageDrawing
from trailbench.documents.pdf.figures import PageSurvey, survey
from trailbench.documents.pdf.forms import fill_in, read_fields
from trailbench.documents.pdf.layer import HYPHENS, Layer
from trailbench.documents.pdf.unseen import UnseenText
from trailbench.documents.prerequisites import passwords, rely_on, why_locked
from trailbench.errors import TrailbenchError
from trailbench.records.documents import USUAL_READING, Extractor, Reading

# Each this many pages earn the parser another `max_seconds`.
PAGES_PER_LIMIT = 500
LONGEST_WORD_HALF = 40
_BROKEN_WORD = re.compile(f"[{HYPHENS}]")
_WORD = re.compile(r"\w*")
_ODD_SPACES = re.compile(r"[\t\xa0\u2000-\u200a\u202f\u3000]")
_INVISIBLE = re.compile(r"[\x00-\x09\x0b-\x1f\x7f\xad\u200b\ud800-\udfff\ufeff]")
_LIGATURE = re.compile(r"[\ufb00-\ufb04]")
_LETTERS = dict(zip("\ufb00\ufb01\ufb02\ufb03\ufb04", ("ff", "fi", "fl", "ffi", "ffl"), strict=True))


def read_pdf(
    path: Path, extractor: Extractor, reading: Reading = USUAL_READING, surveys: list[PageSurvey] | None = None
) -> list[str]:
    """Return the tidied text of each page, as an extractor reads it. PDFium adds what else it sees to `surveys`."""
    if extractor == "pypdfium2":
        pages = _with_pdfium(path, reading, [] if surveys is None else surveys)
    else:
        pages = with_pypdf(path, reading) if extractor == "pypdf" else _with_liteparse(path, reading)
    if not pages:
        raise UnreadableError("it has no pages")
    return [tidy(page) for page in mend_broken_words(pages)]


def tidy(text: str) -> str:
    """Spell each word as one would type it, so that a literal search finds it. Drop extra spaces and blank lines."""
    text = _INVISIBLE.sub("", _ODD_SPACES.sub(" ", text))
    text = _LIGATURE.sub(lambda match: _LETTERS[match[0]], text)
    lines = [" ".join(line.split()) for line in text.split("\n")]
    return "\n".join(filter(None, lines))


@contextmanager
def opened(path: Path, reading: Reading = USUAL_READING) -> Iterator[pypdfium2.PdfDocument]:
    """Open a PDF, and allow time in proportion to its length. PDFium's errors become `UnreadableError`."""
    try:
        with _unlocked(path, reading) as pdf:
            _check_length(len(pdf), reading)
            renew(1 + len(pdf) / PAGES_PER_LIMIT)
            yield pdf
    except pypdfium2.PdfiumError as error:
        raise UnreadableError(f"it is damaged, or not a PDF: {error}") from error


def _unlocked(path: Path, reading: Reading) -> pypdfium2.PdfDocument:
    """Open a PDF with no password, or else with the first that works."""
    for password in (None, *passwords(reading)):
        try:
            pdf = pypdfium2.PdfDocument(path, password)
        except pypdfium2.PdfiumError as error:
            if error.err_code != pypdfium2.raw.FPDF_ERR_PASSWORD:
                raise
            rely_on("passwords")
        else:
            return pdf
    raise UnreadableError(why_locked(reading))


def _check_length(pages: int, reading: Reading) -> None:
    if pages > reading.max_pages:
        raise UnreadableError(f"it has {pages:,} pages, and max_pages is {reading.max_pages:,}")


def _with_pdfium(path: Path, reading: Reading, surveys: list[PageSurvey]) -> list[str]:
    """Read each page with PDFium, with its form fields filled in and its columns in reading order."""
    pages = []
    with opened(path, reading) as pdf:
        pdf.init_forms()
        for page in pdf:
            layer = Layer(page)
            drawing = PageDrawing(page)
            surveys.append(survey(page, layer.text_page, drawing, reading.described))
            unseen = UnseenText(page, layer.text_page, drawing).characters()
            if unseen:
                layer.leave_out(unseen)
                surveys[-1].unseen_characters = len(unseen)
            fields = list(read_fields(pdf, page, layer))
            if fields or may_have_columns(layer):
                words = layer.words()
                unlabelled = fill_in(words, fields)
                pages.append("\n".join([in_reading_order(join_words(words)), *unlabelled]))
            else:
                pages.append(layer.text)
            page.close()
    return pages


def _with_liteparse(path: Path, reading: Reading) -> list[str]:
    """Read each page as Markdown with LiteParse, from a copy that has no password."""
    if not find_spec("liteparse"):
        raise TrailbenchError("`extractor: liteparse` needs its package: pip install 'trailbench[liteparse]'")
    from liteparse import LiteParse

    with opened(path, reading) as pdf, io.BytesIO() as unlocked:
        pdf.save(unlocked, flags=pypdfium2.raw.FPDF_REMOVE_SECURITY)
        options = {"extract_form_fields": True, "keep_headers_footers": True, "max_pages": len(pdf)}
        parser = LiteParse(ocr_enabled=False, quiet=True, output_format="markdown", **options)
        return [page.markdown or "" for page in parser.parse(unlocked.getvalue()).pages]


def with_pypdf(path: Path, reading: Reading, numbers: Sequence[int] | None = None) -> list[str]:
    """Read the pages that have these numbers with pypdf, or all pages if none is given."""
    import pypdf

    logging.getLogger("pypdf").setLevel(logging.ERROR)
    try:
        reader = pypdf.PdfReader(path)
        if reader.is_encrypted and not reader.decrypt(""):
            rely_on("passwords")
            if not any(map(reader.decrypt, passwords(reading))):
                raise UnreadableError(why_locked(reading))
        _check_length(len(reader.pages), reading)
        pages = []
        for number in numbers or range(1, len(reader.pages) + 1):
            renew()
            pages.append(reader.pages[number - 1].extract_text())
    except UnreadableError:
        raise
    except Exception as error:  # on a damaged file, pypdf raises built-in errors of every kind
        raise UnreadableError(f"it is damaged, or not a PDF: {error}") from error
    return pages


def mend_broken_words(pages: list[str]) -> list[str]:
    """Join a word broken over two lines if the document has it whole elsewhere, and else keep its hyphen."""
    if not any(_BROKEN_WORD.search(page) for page in pages):
        return pages
    whole = "\n".join(pages).lower()

    def mend(hyphen: re.Match[str]) -> str:
        text_before = hyphen.string[max(0, hyphen.start() - LONGEST_WORD_HALF) : hyphen.start()]
        text_after = hyphen.string[hyphen.end() : hyphen.end() + LONGEST_WORD_HALF]
        # The last word of a text is the first word of its reverse.
        first_half = _WORD.findall(text_before[::-1])[0][::-1]
        second_half = _WORD.findall(text_after)[0]
        joined = (first_half + second_half).lower()
        return "" if joined.isalpha() and joined in whole else "-"

    return [_BROKEN_WORD.sub(mend, page) for page in pages]
