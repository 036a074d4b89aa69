"""Makes a copy of a Word file in which what a reader sees is written out, and what is hidden is gone."""

import io
import re
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from zipfile import ZipFile

from lxml import etree

from trailbench.documents.word.beyond_the_body import append_headers_and_footers, write_out_charts
from trailbench.documents.word.equations import M, linear
from trailbench.documents.word.markup import Element, Styles, W, is_on, text_run, value
from trailbench.documents.word.numbering import ParagraphCounter

_TEXTS = ("word/document", "word/footnotes", "word/endnotes")
# The style by which a table says that its first row is no header.
HEADLESS = "Headless"
# The bit of `tblLook` that says that the first row is a header.
_FIRST_ROW = 0x20
WIDEST_TABLE = 63
LONGEST_HEADING = 120
_SYMBOL_FONTS = ("Symbol", "Wingdings", "Wingdings 2", "Wingdings 3", "Webdings")
_HEADING_LEVELS = ("0", "1", "2", "3", "4", "5")
_COMPATIBLE = "{http://schemas.openxmlformats.org/markup-compatibility/2006}"
# Elements that mammoth would pass over, with the runs in them.
_WRAPPERS = ("fldSimple", "moveTo", "ruby", "rubyBase", "dir", "bdo", "customXml")
_STRICT_NAMESPACE = b"http://purl.oclc.org/ooxml/wordprocessingml/main"
_USUAL_NAMESPACE = W.strip("{}").encode()


@dataclass
class Rewritten:
    """The copy of a Word file, and the number of hidden characters that it leaves out."""

    file: io.BytesIO = field(default_factory=io.BytesIO)
    hidden_characters: int = 0


def rewrite(path: Path) -> Rewritten:
    """Copy a Word file into memory, without its pictures, in a form that mammoth reads in full."""
    result = Rewritten()
    with ZipFile(path) as archive, ZipFile(result.file, "w") as copy:
        styles = Styles(_parse(archive, "word/styles.xml"))
        counter = ParagraphCounter(_parse(archive, "word/numbering.xml"), styles)
        for name in archive.namelist():
            if name.startswith(_TEXTS) and name.endswith(".xml"):
                root = _parse(archive, name)
                if name == "word/document.xml":
                    write_out_charts(root, archive, partial(_parse, archive))
                    append_headers_and_footers(root, partial(_parse, archive))
                result.hidden_characters += _drop_hidden(root, styles)
                _simplify(root)
                _write_out_equations(root)
                _write_out_choices(root)
                _write_out_run_formats(root, styles)
                _style_headless_tables(root)
                _write_out_numbers(root, counter)
                _style_headings(root, styles)
                _write_out_symbols(root, styles)
                copy.writestr(name, etree.tostring(root))
            else:
                copy.writestr(name, b"" if name.startswith("word/media/") else archive.read(name))
    return result


def _parse(archive: ZipFile, name: str) -> Element:
    """Parse an XML file of the archive. One that is missing gives an empty element."""
    content = archive.read(name) if name in archive.namelist() else b"<none/>"
    content = content.replace(_STRICT_NAMESPACE, _USUAL_NAMESPACE)
    return etree.fromstring(content, etree.XMLParser(resolve_entities=False, remove_comments=True))


def _drop_hidden(root: Element, styles: Styles) -> int:
    """Remove the text of hidden runs, and return how many characters it had."""
    hidden = []
    for run in root.iter(W + "r"):
        if is_on(styles.of_run(run, "vanish")):
            hidden += run.findall(W + "t")
    for element in hidden:
        element.getparent().remove(element)
    return sum(len((element.text or "").strip()) for element in hidden)


def _simplify(root: Element) -> None:
    """Reduce the markup to the elements that mammoth reads, with each text once."""
    # Text that was moved while changes were tracked stands in both places.
    for move in root.findall(f".//{W}pPr/{W}rPr/{W}moveFrom"):
        move.tag = W + "del"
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


def _write_out_equations(root: Element) -> None:
    for equation in list(root.iter(M + "oMath")):
        etree.strip_elements(equation, W + "del", with_tail=False)
        text = " ".join(linear(equation).split())
        equation.getparent().replace(equation, text_run(text))


def _write_out_choices(root: Element) -> None:
    """Put the chosen entry of each drop-down list before it, as text."""
    for choices in root.iter(W + "ddList"):
        entries = choices.findall(W + "listEntry")
        chosen = int(value(choices, "result") or value(choices, "default") or 0)
        for entry in entries[chosen : chosen + 1]:
            run = next(choices.iterancestors(W + "r"))
            run.addprevious(text_run(entry.get(W + "val", "")))


def _write_out_run_formats(root: Element, styles: Styles) -> None:
    """Make each run that is struck or raised, by whatever means, say so in the one way that mammoth reads."""
    for run in root.iter(W + "r"):
        if any(is_on(styles.of_run(run, name)) for name in ("strike", "dstrike")):
            _set(run, "rPr", "strike", "1")
        rise = styles.of_run(run, "position") or ""  # in half points
        is_lifted = re.fullmatch(r"[3-9]|\d\d", rise) and len(_words(run).strip()) <= 2
        if is_lifted or styles.of_run(run, "vertAlign") == "superscript":
            _set(run, "rPr", "vertAlign", "superscript")


def _write_out_symbols(root: Element, styles: Styles) -> None:
    """Turn the text of each run in a font of symbols, in which "m" is μ, into the elements that mammoth translates."""
    for run in root.iter(W + "r"):
        font = styles.font_of(run)
        if font not in _SYMBOL_FONTS:
            continue
        for text in run.findall(W + "t"):
            for character in text.text or "":
                code = ord(character)
                if 0x20 < code <= 0xFF or 0xF020 < code <= 0xF0FF:
                    text.addprevious(etree.Element(W + "sym", {W + "font": font, W + "char": f"{code & 0xFF:04X}"}))
                else:
                    text.addprevious(text_run(" " if code == 0xF020 else character)[0])
            run.remove(text)


def _style_headless_tables(root: Element) -> None:
    """Give the `HEADLESS` style to each table that says that its first row is no header."""
    for look in list(root.iter(W + "tblLook")):
        flags = int(look.get(W + "val", "20"), 16)
        first_row = look.get(W + "firstRow", str(flags & _FIRST_ROW))
        if not is_on(first_row):
            table = look.getparent().getparent()
            _set(table, "tblPr", "tblStyle", HEADLESS)


def _words(element: Element) -> str:
    return "".join(piece.text or "" for piece in element.iter(W + "t"))


def _style_headings(root: Element, styles: Styles) -> None:
    """Give every heading one of Word's own heading styles, since mammoth knows none that a writer has made."""
    for paragraph in root.iter(W + "p"):
        level = styles.of_paragraph(paragraph, "outlineLvl")
        if level is None or level not in _HEADING_LEVELS:
            continue
        style = value(paragraph, f"pPr/{W}pStyle")
        if styles.name(style) != "Title" and len(_words(paragraph)) <= LONGEST_HEADING:
            _set(paragraph, "pPr", "pStyle", f"Heading{int(level) + 1}")


def _write_out_numbers(root: Element, counter: ParagraphCounter) -> None:
    """Begin each numbered paragraph with its label, as text."""
    for paragraph in root.iter(W + "p"):
        properties = paragraph.find(f"{W}pPr/{W}rPr")
        is_hidden = is_on(value(properties, "vanish")) and not _words(paragraph)
        if value(properties, "del") or is_hidden:
            continue
        label = counter.label(paragraph)
        if label:
            # No list is numbered 0, so mammoth does not count the paragraph again.
            numbering = _set(paragraph, "pPr", "numPr", "")
            numbering.extend(etree.Element(W + name, {W + "val": "0"}) for name in ("ilvl", "numId"))
            paragraph.insert(1, text_run(f"{label} "))


def _set(element: Element, group: str, name: str, setting: str) -> Element:
    """Set a property in one of an element's groups of properties, such as `rPr`, and return the property."""
    properties = element.find(W + group)
    if properties is None:
        properties = etree.Element(W + group)
        element.insert(0, properties)
    for old in properties.findall(W + name):
        properties.remove(old)
    return etree.SubElement(properties, W + name, {W + "val": setting})
