"""A copy of a Word file in which what a reader sees is written out, and what is hidden is gone."""

import io
import re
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
WIDEST_TABLE, LONGEST_HEADING = 63, 120
_COMPATIBLE = "{http://schemas.openxmlformats.org/markup-compatibility/2006}"
# Elements that mammoth would pass over, with the runs in them.
_WRAPPERS = ("fldSimple", "moveTo", "ruby", "rubyBase", "dir", "bdo", "customXml")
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
                _simplify(root)
                _write_out(root, styles)
                _number(root, numbering)
                _mark_headings(root, styles)
                copy.writestr(name, etree.tostring(root))
            else:
                copy.writestr(name, b"" if name.startswith("word/media/") else archive.read(name))
    return result


def _drop_hidden(root: Element, styles: Styles) -> int:
    words = [each for run in root.iter(W + "r") if is_on(styles.of_run(run, "vanish")) for each in run.findall(W + "t")]
    for each in words:
        each.getparent().remove(each)
    return sum(len((each.text or "").strip()) for each in words)


def _simplify(root: Element) -> None:
    """To the elements that mammoth reads, with each text once."""
    # Text that was moved while changes were tracked stands in both places.
    for mark in root.findall(f".//{W}pPr/{W}rPr/{W}moveFrom"):
        mark.tag = W + "del"
    # A drawing is given twice, and mammoth reads the fallback.
    for choice in root.findall(f".//{_COMPATIBLE}AlternateContent[{_COMPATIBLE}Fallback]/{_COMPATIBLE}Choice"):
        choice.clear()
    etree.strip_elements(root, W + "moveFrom", W + "rt", W + "rubyPr", with_tail=False)
    for ruby in root.findall(f".//{W}r/{W}ruby"):
        ruby.getparent().addprevious(ruby)
    etree.strip_tags(root, *(W + name for name in _WRAPPERS), M + "oMathPara")
    for gap in root.iter(W + "ptab", W + "cr", W + "br"):
        gap.tag = W + "tab" if gap.tag == W + "ptab" else W + "br"
        gap.attrib.clear()  # mammoth drops a break that is not a line's
    for skipped in root.findall(f".//{W}trPr/{W}gridBefore"):
        for _ in range(min(WIDEST_TABLE, int(skipped.get(W + "val", 0)))):
            skipped.getparent().addnext(etree.Element(W + "tc"))


def _write_out(root: Element, styles: Styles) -> None:
    for equation in list(root.iter(M + "oMath")):
        etree.strip_elements(equation, W + "del", with_tail=False)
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
        lifted = re.fullmatch(r"[3-9]|\d\d", styles.of_run(run, "position") or "") and len(_words(run).strip()) <= 2
        if lifted or styles.of_run(run, "vertAlign") == "superscript":
            _set(run, "rPr", "vertAlign", "superscript")
    for look in list(root.iter(W + "tblLook")):
        if not is_on(look.get(W + "firstRow", str(int(look.get(W + "val", "20"), 16) & _FIRST_ROW))):
            _set(look.getparent().getparent(), "tblPr", "tblStyle", HEADLESS)


def _words(element: Element) -> str:
    return "".join(each.text or "" for each in element.iter(W + "t"))


def _mark_headings(root: Element, styles: Styles) -> None:
    """mammoth knows Word's own heading styles, and none that a writer has made."""
    for paragraph in root.iter(W + "p"):
        level, own = styles.of_paragraph(paragraph, "outlineLvl"), value(paragraph, f"pPr/{W}pStyle")
        if level in tuple("012345") and styles.name(own) != "Title" and len(_words(paragraph)) <= LONGEST_HEADING:
            _set(paragraph, "pPr", "pStyle", f"Heading{int(level) + 1}")


def _number(root: Element, numbering: Numbering) -> None:
    for paragraph in root.iter(W + "p"):
        mark = paragraph.find(f"{W}pPr/{W}rPr")
        gone = value(mark, "del") or (is_on(value(mark, "vanish")) and not _words(paragraph))
        if not gone and (label := numbering.label(paragraph)):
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
