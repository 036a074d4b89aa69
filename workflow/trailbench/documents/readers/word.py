"""A Word document, as Markdown."""

from pathlib import Path

from trailbench.documents.archives import check_archive
from trailbench.documents.parts import parted
from trailbench.documents.readers.reader import Reader
from trailbench.records.documents import Document, Reading


def read(path: Path, reading: Reading) -> Document:
    import mammoth  # type: ignore[import-untyped]

    from trailbench.documents.html_to_markdown import HEADINGS, NO_HEADER, parse_html, to_markdown
    from trailbench.documents.word.rewriting import HEADLESS, rewrite

    check_archive(path, reading)
    rewritten = rewrite(path)
    styles = f"p[style-name='Title'] => h1.title:fresh\ntable.{HEADLESS} => table[{NO_HEADER}='']:fresh"
    no_pictures = mammoth.images.img_element(lambda image: {})
    page = parse_html(mammoth.convert_to_html(rewritten.file, style_map=styles, convert_image=no_pictures).value)
    if page.select_one("h1.title"):
        for heading in page.find_all(HEADINGS[:-1], class_=False):
            heading.name = f"h{int(heading.name[1]) + 1}"
    document = parted(*to_markdown(page))
    if count := rewritten.hidden_characters:
        document.caveats["hidden text left out"] = f"{count} characters are hidden. Unhide them to have them read."
    return document


READER = Reader((".docx",), read, has_tables=True)
