"""Reads a PDF: its text layer, with OCR where it has none, and its tables if asked."""

from pathlib import Path

from trailbench.documents.readers.reader import FormatReader
from trailbench.records.documents import Document, Reading


def read(path: Path, reading: Reading) -> Document:
    """Read a PDF's pages, with caveats for right-to-left text and for scans that were not recognised."""
    from trailbench.documents.pdf.fallbacks import read_scans, reread_right_to_left, right_to_left, stamped_scans
    from trailbench.documents.pdf.text import opened, read_pdf

    document = Document("", "", read_pdf(path, reading.extractor, reading))
    reread = reread_right_to_left(path, document.pages, reading) if reading.extractor == "pypdfium2" else {}
    numbers = right_to_left(document.pages)
    if numbers:
        caveat = (
            f"A PDF does not record the order of such words, so check {len(numbers)} of its pages, from page "
            f"{numbers[0]}."
        )
        if reread:
            caveat += f" pypdf read {len(reread)} of them in place of pypdfium2."
        document.caveats["right-to-left text"] = caveat
    scans = read_scans(path, document.pages, reading)
    document.ocr_pages = list(scans)
    stamped = [] if scans else stamped_scans(path, document.pages, reading)
    if stamped:
        document.caveats["scans with a stamp"] = (
            f"{len(stamped)} of its pages, from page {stamped[0]}, are pictures with only a few words of text. "
            "Reading the pictures takes `ocr: true` and the `ocr` extra."
        )
    for number, text in (reread | scans).items():
        document.pages[number - 1] = text
    if reading.structured:
        from trailbench.documents.pdf.structured.pages import structure

        with opened(path, reading) as pdf:
            document.pages, document.tables = structure(pdf, document.pages)
    return document


READER = FormatReader((".pdf",), read, paged=True, preload="trailbench.documents.pdf.fallbacks")
