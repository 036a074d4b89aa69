"""Brings into a Word file's body what it keeps elsewhere: its charts' figures, and its pages' headers and footers."""

import posixpath
import re
from collections.abc import Callable, Iterator
from zipfile import ZipFile

from lxml import etree

from trailbench.documents.office_charts import read_chart
from trailbench.documents.word.markup import Element, W, is_on, text_run, value

_CHART = "{http://schemas.openxmlformats.org/drawingml/2006/chart}chart"
_RELATION = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}id"
_PAGE_NUMBER = re.compile(r"\W*(\w+\W+)?\d{1,4}(\W*(of|de|von|/)\W*\d{1,4})?\W*")

Parse = Callable[[str], Element]


def write_out_charts(root: Element, archive: ZipFile, parse: Parse) -> None:
    """Put each chart's title and a table of its figures after the paragraph that holds it."""
    targets = _targets(parse)
    for chart in list(root.iter(_CHART)):
        name = targets.get(chart.get(_RELATION), "")
        paragraphs = list(chart.iterancestors(W + "p"))
        if name not in archive.namelist() or not paragraphs:
            continue
        title, rows = read_chart(archive.read(name))
        table = etree.Element(W + "tbl")
        for number, cells in enumerate(rows):
            row = etree.SubElement(table, W + "tr")
            if number == 0:
                etree.SubElement(etree.SubElement(row, W + "trPr"), W + "tblHeader")
            for cell in cells:
                etree.SubElement(row, W + "tc").append(_paragraph(cell))
        paragraphs[-1].addnext(table)
        paragraphs[-1].addnext(_paragraph(f"Chart: {title}".removesuffix(": ")))


def append_headers_and_footers(root: Element, parse: Parse) -> None:
    """Add each distinct paragraph of the headers and footers to the end of the body, without bare page numbers."""
    seen = {""}
    body = root.find(W + "body")
    for kind, part in list(_headers_and_footers(root, parse)):
        for paragraph in part.xpath("//w:p[not(ancestor::w:p)]", namespaces={"w": W.strip("{}")}):
            text = "".join(piece.text or "" for piece in paragraph.iter(W + "t")).strip()
            has_page_field = b"PAGE" in etree.tostring(paragraph)
            if text not in seen and not (has_page_field and _PAGE_NUMBER.fullmatch(text)):
                seen.add(text)
                etree.strip_elements(paragraph, W + "pPr", with_tail=False)
                etree.strip_tags(paragraph, W + "hyperlink")  # its target is listed with the header, not the body
                for picture in paragraph.xpath(".//*[local-name()='blip' or local-name()='imagedata']"):
                    picture.getparent().remove(picture)
                paragraph.insert(0, text_run(f"Page {kind}: "))
                body.append(paragraph)


def _headers_and_footers(root: Element, parse: Parse) -> Iterator[tuple[str, Element]]:
    """Yield those that are shown. Word keeps one for the first page and for even pages even when they are off."""
    targets = _targets(parse)
    has_even = is_on(value(parse("word/settings.xml"), "evenAndOddHeaders"))
    for kind in ("header", "footer"):
        for reference in root.iter(f"{W}{kind}Reference"):
            is_shown = {"first": is_on(value(reference.getparent(), "titlePg")), "even": has_even}
            if is_shown.get(reference.get(W + "type"), True) and reference.get(_RELATION) in targets:
                yield kind, parse(targets[reference.get(_RELATION)])


def _targets(parse: Parse) -> dict[str, str]:
    """Return the name in the archive of each file that the body refers to, by the reference's id."""
    relations = parse("word/_rels/document.xml.rels")
    return {
        each.get("Id"): posixpath.normpath(posixpath.join("word", each.get("Target", ""))).lstrip("/")
        for each in relations
    }


def _paragraph(text: str) -> Element:
    paragraph = etree.Element(W + "p")
    paragraph.append(text_run(text))
    return paragraph
