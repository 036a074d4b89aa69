"""Web pages and Word documents as Markdown, so that their headings and links are kept."""

import re
import warnings
from itertools import takewhile
from typing import Any
from urllib.parse import quote

from bs4 import BeautifulSoup, Tag
from markdownify import MarkdownConverter

from trailbench.documents.html_styles import apply_styles
from trailbench.documents.marks import struck, superscript
from trailbench.documents.tables.grids import Grid, Located, as_text, in_pairs, part
from trailbench.documents.tables.stacks import stacked
from trailbench.text.figures import is_figure
from trailbench.text.numbers import numeral

WIDEST_SPAN = 100
NO_HEADER = "data-no-header"
_UNSEEN = "title, script, style, template, noscript, svg, rt, rp, annotation, annotation-xml, [hidden]"
_LISTS = {"a": "lowerLetter", "A": "upperLetter", "i": "lowerRoman", "I": "upperRoman"}
_MATH = {"mfrac": "{}/{}", "msup": "{}^{}", "msub": "{}_{}", "msubsup": "{}_{}^{}", "mroot": "{}^(1/{})"}
HEADINGS = ["h1", "h2", "h3", "h4", "h5", "h6"]


def parse_html(markup: str | bytes) -> BeautifulSoup:
    with warnings.catch_warnings(action="ignore"):  # of XHTML, and of text that looks like an address
        return BeautifulSoup(markup, "lxml")


def text_of(element: Tag | None) -> str:
    return " ".join(element.get_text().split()) if element else ""


def to_markdown(page: BeautifulSoup) -> tuple[str, list[Located]]:
    """Its text, and its tables."""
    apply_styles(page)
    for element in page.select(_UNSEEN):
        element.extract()
    _write_out(page)
    for table in page.find_all("table"):
        # One that holds headings or tables only arranges the page.
        if table.find(["table", *HEADINGS]) or len(table.find_all("tr", limit=2)) < 2:
            for element in (*(cell for row in _rows(table) for cell in (row, *_cells(row))), table):
                element.name = "div"
    converter = _Converter(heading_style="atx", bullets="-", strip=["b", "strong", "i", "em", "hr"])
    text = converter.convert_soup(page).replace("\xa0", " ").replace("\xad", "")
    return re.sub(r"\n{3,}", "\n\n", re.sub(r"(?<! ) +$", "", text, flags=re.MULTILINE)).strip(), converter.tables


def _write_out(page: BeautifulSoup) -> None:
    """What a browser draws from the markup alone: formulas, the chosen option, and the letters of a list."""
    for formula in reversed(page.find_all([*_MATH, "msqrt"])):
        parts = [formula] if formula.name == "msqrt" else formula.find_all(recursive=False)
        operands = [text if re.fullmatch(r"[\w.,]*", text) else f"({text})" for text in map(text_of, parts)]
        formula.string = " " + _MATH.get(formula.name, "√{}").format(*operands, "", "", "") + " "
    for choice in page.find_all("select"):
        chosen = choice.select("option[selected]") or choice.select("option")[:1]
        choice.string = f" {', '.join(map(text_of, chosen))} "
    for listed in page.select("ol[type], ol:has(> li[value])"):
        count = _number(listed, "start", 1) - 1
        for item in listed.find_all("li", recursive=False):
            count = _number(item, "value", count + 1)
            item.name = "p"
            item.insert(0, f"{numeral(count, _LISTS.get(str(listed.get('type')), 'decimal'))}. ")
        listed.name = "div"


def _number(element: Tag, name: str, usual: int) -> int:
    given = re.match(r"\s*(\d{1,9})", str(element.get(name, "")))
    return int(given[1]) if given else usual


def _rows(table: Tag) -> list[Tag]:
    return [row for row in table.find_all("tr") if row.find_parent("table") is table]


def _cells(row: Tag) -> list[Tag]:
    return row.find_all(["td", "th"], recursive=False)


def _span(cell: Tag, name: str, most: int) -> int:
    return min(most, max(1, _number(cell, name, 1)))


class _Converter(MarkdownConverter):
    """Words stay as they were typed, with no marks of emphasis or escapes among them, so that a search finds them."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.tables: list[Located] = []

    def convert_sup(self, el: Tag, text: str, parent_tags: Any) -> str:
        return text if "sup" in parent_tags else superscript(text, str(el.find_previous(string=True)))

    def convert_sub(self, el: Tag, text: str, parent_tags: Any) -> str:
        after_digit = str(el.find_previous(string=True))[-1:].isdigit()
        return f"_{text}" if after_digit and text[:1].isdigit() else text

    def convert_del(self, el: Tag, text: str, parent_tags: Any) -> str:
        return struck(text)

    convert_s = convert_strike = convert_del

    def convert_input(self, el: Tag, text: str, parent_tags: Any) -> str:
        kind = str(el.get("type", "text")).lower()
        if kind in ("checkbox", "radio"):
            spaced = str(el.find_next(string=True))[:1].isspace()
            return ("[x]" if el.has_attr("checked") else "[ ]") + " " * (not spaced)
        return f" {el['value']} " if el.get("value") and kind in ("text", "number", "date", "email", "tel") else ""

    def escape(self, text: str, parent_tags: Any) -> str:
        return text if "_inline" in parent_tags else as_text(text)

    def convert_img(self, el: Tag, text: str, parent_tags: Any) -> str:
        return f" {el['alt']} " if el.get("alt") else ""

    def convert_a(self, el: Tag, text: str, parent_tags: Any) -> str:
        target, words = str(el.get("href", "")).strip(), text.strip()
        if not target or target.startswith(("#", "javascript:", "data:")):
            # A footnote's mark, where the style that raises it is in another file.
            is_mark = words.isdigit() and "sup" not in parent_tags and str(el.find_previous(string=True))[-1:].isdigit()
            return "" if words in ("¶", "↑", "#") else superscript(text, "") if is_mark else text
        link = f"({quote(target, safe='/:?#&=%@+,;~')})"
        if "\n" in words or "[" in words or "]" in words:
            return f"{text} [link]{link}"
        return text.replace(words, f"[{words}]{link}", 1) if words else text

    def convert_td(self, el: Tag, text: str, parent_tags: Any) -> str:
        el["data-text"] = " ".join(text.split())
        return text

    convert_th = convert_td

    def convert_tr(self, el: Tag, text: str, parent_tags: Any) -> str:
        return text

    def convert_table(self, el: Tag, text: str, parent_tags: Any) -> str:
        rows = _rows(el)
        placed: dict[tuple[int, int], str | None] = {}
        emphasised = set()
        for number, row in enumerate(rows):
            column = 0
            for cell in _cells(row):
                while (number, column) in placed:
                    column += 1
                if _is_emphasised(cell):
                    emphasised.add((number, column))
                for down in range(_span(cell, "rowspan", len(rows) - number)):
                    for across in range(_span(cell, "colspan", WIDEST_SPAN)):
                        placed[number + down, column + across] = None if across else str(cell["data-text"])
        width = 1 + max((column for _, column in placed), default=0)
        grid: Grid = [[placed.get((number, column), "") for column in range(width)] for number in range(len(rows))]
        marked = len(list(takewhile(_is_header, rows)))
        labelled = el.has_attr(NO_HEADER) or all(cells and _is_emphasised(cells[0]) for cells in map(_cells, rows))
        headers = {number for number, row in enumerate(rows) if _is_header(row)}
        caption, texts = text_of(el.find("caption")), []
        if width > 2 and (pairs := in_pairs(grid, emphasised)):
            grid, width, marked, headers = pairs, 2, 0, set()
        for span in stacked(grid, headers):
            known = int(span.start in headers) if span.start else marked if marked < len(rows) else 0
            found = part(grid[span], None if labelled and not known and _is_narrow(el, width) else known, doubtful=True)
            texts.append(found.markdown())
            if found.body:
                self.tables.append(Located(found.table(), texts[-1][:40], caption))
        return "\n\n" + "\n".join([as_text(caption), "\n\n".join(texts)]) + "\n\n"


def _is_narrow(table: Tag, width: int) -> bool:
    """Writers often leave a wide table's header unmarked, unless they mark its labels as headers instead."""
    return width == 2 or table.find("th") is not None


def _is_emphasised(cell: Tag) -> bool:
    return cell.name == "th" or "" != text_of(cell) == " ".join(map(text_of, cell.find_all(["b", "strong"])))


def _is_header(row: Tag) -> bool:
    """Bold words are a header too, but bold figures are a total."""
    filled = [cell for cell in _cells(row) if text_of(cell)]
    named = (cell.name == "th" or (_is_emphasised(cell) and not is_figure(text_of(cell))) for cell in filled)
    return bool(row.find_parent("thead")) or all(named)
