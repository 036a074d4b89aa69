"""A Word document, as Markdown."""

from pathlib import Path

from trailbench.documents.archives import check_archive
from trailbench.documents.readers.reader import Reader
from trailbench.records.documents import Document, Reading

_STYLES = "p[style-name='Title'] => h1.title:fresh"


def read(path: Path, reading: Reading) -> Document:
    import mammoth  # type: ignore[import-untyped]

    from trailbench.documents.html_to_markdown import HEADINGS, parse_html, to_markdown

    check_archive(path, reading)
    with path.open("rb") as file:
        no_pictures = mammoth.images.img_element(lambda image: {})
        page = parse_html(mammoth.convert_to_html(file, style_map=_STYLES, convert_image=no_pictures).value)
    if page.select_one("h1.title"):
        for heading in page.find_all(HEADINGS[:-1], class_=False):
            heading.name = f"h{int(heading.name[1]) + 1}"
    return Document("", "", [to_markdown(page)], markdown=True)


READER = Reader((".docx",), read)
