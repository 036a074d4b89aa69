"""A copy of a Word file in which what a reader sees is written out, and what is hidden is gone."""

import io
from dataclasses import dataclass, field
from pathlib import Path
from zipfile import ZipFile

from lxml import etree

from trailbench.documents.word.equations import M, linear
from trailbench.documents.word.markup import Element, Styles, W, is_on, text_run, value
from trailbench.documents.word.numbering import Numbering

_TEXTS = ("word/document", "word/footnotes", "word/endnotes")
# The style by which a table says that its first row is no header.
HEADLESS = "Headless"
_FIRST_ROW = 0x20
_STRICT = (b"http://purl.oclc.org/ooxml/wordprocessingml/main", W[1:-1].encode())


@dataclass
class Rewritten:
    file: io.BytesIO = field(default_factory=io.BytesIO)
    hidden_characters: int = 0


def rewrite(path: Path) -> Rewritten:
    result = Rewritten()
    with ZipFile(path) as archive, ZipFile(result.file, "w") as copy:

        def parse(name: str) -> Element:
            content = archive.read(name).replace(*_STRICT) if name in archive.namelist() else b"<none/>"
            return etree.fromstring(content, etree.XMLParser(resolve_entities=False, remove_comments=True))

        styles = Styles(parse("word/styles.xml"))
        numbering = Numbering(parse("word/numbering.xml"), styles)
        for name in archive.namelist():
            if name.startswith(_TEXTS) and name.endswith(".xml"):
                result.hidden_characters += _drop_hidden(root := parse(name), styles)
                _write_out(root, styles)
                _number(root, numbering)
                copy.writestr(name, etree.tostring(root))
            else:
                copy.writestr(name, b"" if name.startswith("word/media/") else archive.read(name))
    return result


def _drop_hidden(root: Element, styles: Styles) -> int:
    words = [each for run in root.iter(W + "r") if is_on(styles.of_run(run, "vanish")) for each in run.findall(W + "t")]
    for each in words:
        each.getparent().remove(each)
    return sum(len((each.text or "").strip()) for each in words)


def _write_out(root: Element, styles: Styles) -> None:
    # Text that was moved while changes were tracked stands in both places.
    etree.strip_elements(root, W + "moveFrom", with_tail=False)
    etree.strip_tags(root, W + "fldSimple", W + "moveTo", M + "oMathPara")
    for equation in list(root.iter(M + "oMath")):
        equation.getparent().replace(equation, text_run(" ".join(linear(equation).split())))
    for choices in root.iter(W + "ddList"):
        entries, chosen = (
            choices.findall(W + "listEntry"),
            int(value(choices, "result") or value(choices, "default") or 0),
        )
        for entry in entries[chosen : chosen + 1]:
            next(choices.iterancestors(W + "r")).addprevious(text_run(entry.get(W + "val", "")))
    for run in root.iter(W + "r"):
        if any(is_on(styles.of_run(run, name)) for name in ("strike", "dstrike")):
            _set(run, "rPr", "strike", "1")
        if styles.of_run(run, "vertAlign") == "superscript":
            _set(run, "rPr", "vertAlign", "superscript")
    for look in list(root.iter(W + "tblLook")):
        if not is_on(look.get(W + "firstRow", str(int(look.get(W + "val", "20"), 16) & _FIRST_ROW))):
            _set(look.getparent().getparent(), "tblPr", "tblStyle", HEADLESS)


def _number(root: Element, numbering: Numbering) -> None:
    for paragraph in root.iter(W + "p"):
        deleted = paragraph.find(f"{W}pPr/{W}rPr/{W}del") is not None
        if not deleted and (label := numbering.label(paragraph)):
            # No list is numbered 0, so mammoth does not count the paragraph again.
            listed = _set(paragraph, "pPr", "numPr", "")
            listed.extend(etree.Element(W + name, {W + "val": "0"}) for name in ("ilvl", "numId"))
            paragraph.insert(1, text_run(f"{label} "))


def _set(element: Element, group: str, name: str, setting: str) -> Element:
    if (properties := element.find(W + group)) is None:
        element.insert(0, properties := etree.Element(W + group))
    for old in properties.findall(W + name):
        properties.remove(old)
    return etree.SubElement(properties, W + name, {W + "val": setting})
