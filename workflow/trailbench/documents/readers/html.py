"""Reads a web page as Markdown."""

import json
from pathlib import Path

from msgspec.structs import replace

from trailbench.documents.isolation import MB, renew
from trailbench.documents.markdown import local_target
from trailbench.documents.parts import parted
from trailbench.documents.readers.reader import FormatReader
from trailbench.documents.readers.text import decoded
from trailbench.records.documents import Document, Reading

# Each this many MB earn the parser another `max_seconds`.
MB_PER_LIMIT = 2
_WESTERN = ("iso-8859-1", "latin1", "us-ascii")
_MENU_LINKS = (
    ":is(nav, header, footer, aside, [role=navigation], [class*=nav], [id*=nav], [class*=menu]):not(html, body) a[href]"
)


def read(path: Path, reading: Reading) -> Document:
    """Read a web page, with its title, its tables and the targets of its menus."""
    from bs4.dammit import EncodingDetector

    from trailbench.documents.html_to_markdown import parse_html, text_of, to_markdown

    renew(1 + path.stat().st_size / MB / MB_PER_LIMIT)
    content = path.read_bytes()
    # Browsers take Latin-1 to mean Windows' code page.
    is_western = EncodingDetector.find_declared_encoding(content, is_html=True) in (None, *_WESTERN)
    page = parse_html(decoded(content) if is_western else content)
    title = text_of(page.select_one("head > title"))
    menus = {local_target(str(link["href"]).strip()) for link in page.select(_MENU_LINKS)}
    menus.discard("")
    heading = text_of(page.find("h1"))
    text, tables = to_markdown(page)
    if title not in ("", heading):
        if heading:
            # A whole site may share one title, so the page's own heading goes first.
            text = f"---\naliases: {json.dumps([title], ensure_ascii=False)}\n---\n{text}"
        else:
            text = f"# {title}\n\n{text}"
    return replace(parted(text.strip(), tables), navigation=sorted(menus))


READER = FormatReader((".html", ".htm"), read, has_tables=True)
