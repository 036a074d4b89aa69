"""Reads a Word document as Markdown."""

from pathlib import Path

from trailbench.documents.archives import check_archive
from trailbench.documents.parts import parted
from trailbench.documents.readers.reader import FormatReader
from trailbench.records.documents import Document, Reading


def read(path: Path, reading: Reading) -> Document:
    """Read the visible text of a Word document, with a caveat if some is hidden."""
    import mammoth  # type: ignore[import-untyped]

    from trailbench.documents.html_to_markdown import HEADINGS, NO_HEADER, parse_html, to_markdown
    from trailbench.documents.word.rewriting import HEADLESS, rewrite

    check_archive(path, reading)
    rewritten = rewrite(path)
    styles = f"p[style-name='Title'] => h1.title:fresh\ntable.{HEADLESS} => table[{NO_HEADER}='']:fresh"
    no_pictures = mammoth.images.img_element(lambda image: {})
    page = parse_html(mammoth.convert_to_html(rewritten.file, style_map=styles, convert_image=no_pictures).value)
    if page.select_one("h1.title"):
        # The title takes the top level, so every other heading goes down one.
        for heading in page.find_all(HEADINGS[:-1], class_=False):
            heading.name = f"h{int(heading.name[1]) + 1}"
    text, tables = to_markdown(page)
    document = parted(text, tables)
    count = rewritten.hidden_characters
    if count:
        document.caveats["hidden text left out"] = f"{count} characters are hidden. Unhide them to have them read."
    return document


READER = FormatReader((".docx",), read, has_tables=True)
