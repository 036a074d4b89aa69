"""Reads a PDF: its text layer, with OCR where it has none, and its tables if asked."""

from pathlib import Path
from typing import Any

from trailbench.documents.readers.reader import FormatReader
from trailbench.records.documents import Document, Reading


def read(path: Path, reading: Reading) -> Document:
    """Read a PDF's pages, with caveats for right-to-left text and for scans that were not recognised."""
    from trailbench.documents.pdf.fallbacks import read_scans, reread_right_to_left, right_to_left, stamped_scans
    from trailbench.documents.pdf.figures import PageSurvey, own_pictures, with_figures
    from trailbench.documents.pdf.text import opened, read_pdf

    surveys: list[PageSurvey] = []
    document = Document("", "", read_pdf(path, reading.extractor, reading, surveys))
    with_unseen = [str(number) for number, page in enumerate(surveys, 1) if page.unseen_characters]
    if with_unseen:
        document.caveats["hidden text left out"] = (
            f"Struck, invisible or cropped text on {len(with_unseen)} of its pages: {', '.join(with_unseen[:20])}."
        )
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
    stamped = [] if reading.ocr else stamped_scans(path, document.pages, reading)
    if stamped:
        document.caveats["scans with a stamp"] = (
            f"{len(stamped)} of its pages, from page {stamped[0]}, are pictures with only a few words of text. "
            "Reading the pictures takes `ocr: true`."
        )
    for number, text in (reread | scans).items():
        document.pages[number - 1] = text
    if reading.structured:
        from trailbench.documents.pdf.structured.pages import structure

        with opened(path, reading) as pdf:
            document.pages, document.tables = structure(pdf, document.pages)

    pictures = own_pictures(surveys)
    drawn = [number for number, page in enumerate(surveys, 1) if page.has_chart]
    document.figure_pages = sorted({*pictures, *drawn, *scans})
    beside_text = {
        number: found
        for number, found in pictures.items()
        if number not in [*scans, *stamped] and document.pages[number - 1]
    }
    if beside_text:
        for number, text in with_figures(path, document.pages, beside_text, reading).items():
            document.pages[number - 1] = text
        pages = ", ".join(map(str, list(beside_text)[:20]))
        read_how = (
            "Only their words were read, by OCR" if reading.ocr else "Their words were not read, since `ocr` is off"
        )
        document.caveats["pictures"] = f"{len(beside_text)} of its pages have pictures: {pages}. {read_how}."
    return document


def picture(path: Path, number: int, side: int, reading: Reading) -> Any:
    """Render a page as a PIL image, whose longer side has this many pixels."""
    from trailbench.documents.pdf.text import opened

    with opened(path, reading) as pdf:
        pdf.init_forms()
        page = pdf[number - 1]
        return page.render(scale=side / max(page.get_size())).to_pil().convert("RGB")


READER = FormatReader((".pdf",), read, paged=True, picture=picture, preload="trailbench.documents.pdf.fallbacks")
