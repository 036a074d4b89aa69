"""Converts web pages and Word documents to Markdown, so that their headings and links are kept."""

import re
import warnings
from itertools import takewhile
from typing import Any
from urllib.parse import quote

from bs4 import BeautifulSoup, Tag
from markdownify import MarkdownConverter

from trailbench.documents.html_styles import apply_styles
from trailbench.documents.inline_formats import struck, superscript
from trailbench.documents.tables.grids import Grid, Located, as_text, in_pairs, split_grid
from trailbench.documents.tables.stacks import stacked
from trailbench.text.figures import is_figure
from trailbench.text.numbers import numeral

WIDEST_SPAN = 100
OPENING_LENGTH = 40
NO_HEADER = "data-no-header"
_UNSEEN = "title, script, style, template, noscript, svg, rt, rp, annotation, annotation-xml, [hidden]"
_LISTS = {"a": "lowerLetter", "A": "upperLetter", "i": "lowerRoman", "I": "upperRoman"}
_MATH = {"mfrac": "{}/{}", "msup": "{}^{}", "msub": "{}_{}", "msubsup": "{}_{}^{}", "mroot": "{}^(1/{})"}
HEADINGS = ["h1", "h2", "h3", "h4", "h5", "h6"]


def parse_html(markup: str | bytes) -> BeautifulSoup:
    """Parse a web page, without warnings."""
    with warnings.catch_warnings(action="ignore"):  # of XHTML, and of text that looks like an address
        return BeautifulSoup(markup, "lxml")


def text_of(element: Tag | None) -> str:
    """Return an element's text on one line, or nothing if there is no element."""
    return " ".join(element.get_text().split()) if element else ""


def to_markdown(page: BeautifulSoup) -> tuple[str, list[Located]]:
    """Return a page's Markdown and its tables. The page is changed on the way."""
    apply_styles(page)
    for element in page.select(_UNSEEN):
        element.extract()
    _write_out_formulas(page)
    _write_out_choices(page)
    _write_out_list_labels(page)
    _flatten_layout_tables(page)
    converter = _Converter(heading_style="atx", bullets="-", strip=["b", "strong", "i", "em", "hr"])
    text = converter.convert_soup(page).replace("\xa0", " ").replace("\xad", "")
    text = re.sub(r"(?<! ) +$", "", text, flags=re.MULTILINE)
    text = re.sub(r"\n{3,}", "\n\n", text)
    return text.strip(), converter.tables


def _write_out_formulas(page: BeautifulSoup) -> None:
    """Replace MathML with what one would type, from the innermost formula outwards."""
    for formula in reversed(page.find_all([*_MATH, "msqrt"])):
        parts = [formula] if formula.name == "msqrt" else formula.find_all(recursive=False)
        operands = [text if re.fullmatch(r"[\w.,]*", text) else f"({text})" for text in map(text_of, parts)]
        template = _MATH.get(formula.name, "√{}")
        # The empty strings fill in for any operands that are missing.
        formula.string = " " + template.format(*operands, "", "", "") + " "


def _write_out_choices(page: BeautifulSoup) -> None:
    """Replace each drop-down list with the options that a browser would show as chosen."""
    for choice in page.find_all("select"):
        chosen = choice.select("option[selected]") or choice.select("option")[:1]
        choice.string = f" {', '.join(map(text_of, chosen))} "


def _write_out_list_labels(page: BeautifulSoup) -> None:
    """Turn the items of lists that have letters, or numbers of their own, into paragraphs that begin with those."""
    for ordered_list in page.select("ol[type], ol:has(> li[value])"):
        style = _LISTS.get(str(ordered_list.get("type")), "decimal")
        count = _number(ordered_list, "start", 1) - 1
        for item in ordered_list.find_all("li", recursive=False):
            count = _number(item, "value", count + 1)
            item.name = "p"
            item.insert(0, f"{numeral(count, style)}. ")
        ordered_list.name = "div"


def _flatten_layout_tables(page: BeautifulSoup) -> None:
    """Turn into blocks the tables that only arrange the page: those with one row, or that hold headings or tables."""
    for table in page.find_all("table"):
        if table.find(["table", *HEADINGS]) or len(table.find_all("tr", limit=2)) < 2:
            for row in _rows(table):
                for element in (row, *_cells(row)):
                    element.name = "div"
            table.name = "div"


def _number(element: Tag, name: str, default: int) -> int:
    """Return the whole number with which an attribute begins, or else the default."""
    given = re.match(r"\s*(\d{1,9})", str(element.get(name, "")))
    return int(given[1]) if given else default


def _rows(table: Tag) -> list[Tag]:
    """Return a table's rows, without those of the tables inside it."""
    return [row for row in table.find_all("tr") if row.find_parent("table") is table]


def _cells(row: Tag) -> list[Tag]:
    return row.find_all(["td", "th"], recursive=False)


def _span(cell: Tag, name: str, most: int) -> int:
    """Return a cell's `rowspan` or `colspan`, kept between 1 and `most`."""
    return min(most, max(1, _number(cell, name, 1)))


class _Converter(MarkdownConverter):
    """Writes Markdown and collects its tables.

    Words stay as they were typed, with no emphasis or escapes among them, so that a search finds them.
    """

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.tables: list[Located] = []

    def convert_sup(self, el: Tag, text: str, parent_tags: Any) -> str:
        return text if "sup" in parent_tags else superscript(text, _text_before(el))

    def convert_sub(self, el: Tag, text: str, parent_tags: Any) -> str:
        after_digit = _text_before(el)[-1:].isdigit()
        return f"_{text}" if after_digit and text[:1].isdigit() else text

    def convert_del(self, el: Tag, text: str, parent_tags: Any) -> str:
        return struck(text)

    convert_s = convert_strike = convert_del

    def convert_input(self, el: Tag, text: str, parent_tags: Any) -> str:
        kind = str(el.get("type", "text")).lower()
        if kind in ("checkbox", "radio"):
            box = "[x]" if el.has_attr("checked") else "[ ]"
            space_follows = str(el.find_next(string=True))[:1].isspace()
            return box if space_follows else f"{box} "
        if el.get("value") and kind in ("text", "number", "date", "email", "tel"):
            return f" {el['value']} "
        return ""

    def escape(self, text: str, parent_tags: Any) -> str:
        return text if "_inline" in parent_tags else as_text(text)

    def convert_img(self, el: Tag, text: str, parent_tags: Any) -> str:
        return f" {el['alt']} " if el.get("alt") else ""

    def convert_a(self, el: Tag, text: str, parent_tags: Any) -> str:
        target = str(el.get("href", "")).strip()
        words = text.strip()
        if not target or target.startswith(("#", "javascript:", "data:")):
            if words in ("¶", "↑", "#"):
                return ""
            # This is a footnote's number, where the style that raises it is in another file.
            if words.isdigit() and "sup" not in parent_tags and _text_before(el)[-1:].isdigit():
                return superscript(text, "")
            return text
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
        grid, emphasised = _to_grid(rows)
        width = len(grid[0]) if grid else 1
        header_rows = {number for number, row in enumerate(rows) if _is_header(row)}
        # A row of one cell is a title or a picture, which may stand above a header and is none itself.
        divided_rows = [row for row in rows if len(_cells(row)) > 1] or rows
        top_rows = list(takewhile(lambda row: _is_header(row) or (width > 1 and len(_cells(row)) == 1), rows))
        while top_rows and width > 1 and len(_cells(top_rows[-1])) <= 1:
            top_rows.pop()
        top_header_count = len(top_rows)
        if top_header_count == len(rows):
            top_header_count = 0
        pairs = in_pairs(grid, emphasised) if width > 2 else None
        if pairs:
            grid = pairs
            width = 2
            top_header_count = 0
            header_rows = set()

        has_row_labels = el.has_attr(NO_HEADER) or all(_begins_with_label(row) for row in divided_rows)
        caption = text_of(el.find("caption"))
        texts = []
        for span in stacked(grid, header_rows):
            header_count: int | None = 0
            if span.start == 0:
                header_count = top_header_count
            elif span.start in header_rows:
                header_count = 1
            if has_row_labels and not header_count and _may_lack_header(el, width):
                header_count = None
            parts = split_grid(grid[span], header_count, doubtful=True)
            markdown = parts.markdown()
            texts.append(markdown)
            if parts.body:
                self.tables.append(Located(parts.table(), markdown[:OPENING_LENGTH], caption))
        return "\n\n" + as_text(caption) + "\n" + "\n\n".join(texts) + "\n\n"


def _text_before(element: Tag) -> str:
    return str(element.find_previous(string=True))


def _to_grid(rows: list[Tag]) -> tuple[Grid, set[tuple[int, int]]]:
    """Lay converted cells out by their spans. Return the grid, and the row and column of each emphasised cell."""
    texts: dict[tuple[int, int], str | None] = {}
    emphasised = set()
    for number, row in enumerate(rows):
        column = 0
        for cell in _cells(row):
            while (number, column) in texts:
                column += 1
            if _is_emphasised(cell):
                emphasised.add((number, column))
            for down in range(_span(cell, "rowspan", len(rows) - number)):
                for across in range(_span(cell, "colspan", WIDEST_SPAN)):
                    texts[number + down, column + across] = None if across else str(cell["data-text"])
    width = 1 + max((column for _, column in texts), default=0)
    grid = [[texts.get((number, column), "") for column in range(width)] for number in range(len(rows))]
    return grid, emphasised


def _begins_with_label(row: Tag) -> bool:
    cells = _cells(row)
    return bool(cells) and _is_emphasised(cells[0])


def _may_lack_header(table: Tag, width: int) -> bool:
    """Say whether a table that declares no header row can be trusted to have none.

    Writers often leave a wide table's header undeclared, unless they make its labels `th` cells instead.
    """
    return width == 2 or table.find("th") is not None


def _is_emphasised(cell: Tag) -> bool:
    """Say whether a cell is a `th`, or has text that is all bold."""
    if cell.name == "th":
        return True
    text = text_of(cell)
    return text != "" and text == " ".join(map(text_of, cell.find_all(["b", "strong"])))


def _is_header(row: Tag) -> bool:
    """Say whether a row is a header. Bold words are a header too, but bold figures are a total."""
    filled = [cell for cell in _cells(row) if text_of(cell)]
    named = (cell.name == "th" or (_is_emphasised(cell) and not is_figure(text_of(cell))) for cell in filled)
    return bool(row.find_parent("thead")) or all(named)
