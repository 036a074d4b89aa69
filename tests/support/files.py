"""Small documents, made as their programs would make them."""

import zipfile

from trailbench.documents.extraction import extract
from trailbench.records.documents import Reading, Source

SPACES = (
    'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" '
    'xmlns:m="http://schemas.openxmlformats.org/officeDocument/2006/math"'
)


def read(path, extractor="pypdfium2", **reading):
    return extract(Source("a", str(path)), Reading(extractor=extractor, **reading))[0]


def write_word(path, body, styles="", numbering=""):
    names = {"T": "Title", "H1": "heading 1", "H2": "heading 2"}
    styles += "".join(
        f'<w:style w:type="paragraph" w:styleId="{key}"><w:name w:val="{name}"/></w:style>'
        for key, name in names.items()
        if f'styleId="{key}"' not in styles
    )
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as file:
        file.writestr("word/document.xml", f"<w:document {SPACES}><w:body>{body}</w:body></w:document>")
        file.writestr("word/styles.xml", f"<w:styles {SPACES}>{styles}</w:styles>")
        file.writestr("word/numbering.xml", f"<w:numbering {SPACES}>{numbering}</w:numbering>")
    return path


def run(text, properties=""):
    return f"<w:r><w:rPr>{properties}</w:rPr><w:t>{text}</w:t></w:r>"


def paragraph(text, style=None, properties=""):
    properties = f'<w:pStyle w:val="{style}"/>' * bool(style) + properties
    return f"<w:p><w:pPr>{properties}</w:pPr>{text if text.startswith('<') else run(text)}</w:p>"
