"""Web pages and Word documents as Markdown, so that their headings and links are kept."""

import re
import warnings
from itertools import takewhile
from typing import Any
from urllib.parse import quote

from bs4 import BeautifulSoup, Tag
from markdownify import MarkdownConverter

from trailbench.documents.tables.grids import Grid, as_text, part

WIDEST_SPAN = 100
_UNSEEN = "title, script, style, template, noscript, svg, [hidden]"
HEADINGS = ["h1", "h2", "h3", "h4", "h5", "h6"]


def parse_html(markup: str | bytes) -> BeautifulSoup:
    with warnings.catch_warnings(action="ignore"):  # of XHTML, and of text that looks like an address
        return BeautifulSoup(markup, "lxml")


def text_of(element: Tag | None) -> str:
    return " ".join(element.get_text().split()) if element else ""


def to_markdown(page: BeautifulSoup) -> str:
    for element in page.select(_UNSEEN):
        element.extract()
    for table in page.find_all("table"):
        # One that holds headings or tables only arranges the page.
        if table.find(["table", *HEADINGS]) or len(table.find_all("tr", limit=2)) < 2:
            for element in (*(cell for row in _rows(table) for cell in (row, *_cells(row))), table):
                element.name = "div"
    converter = _Converter(heading_style="atx", bullets="-", strip=["b", "strong", "i", "em", "hr"])
    text = converter.convert_soup(page).replace("\xa0", " ").replace("\xad", "")
    return re.sub(r"\n{3,}", "\n\n", re.sub(r"(?<! ) +$", "", text, flags=re.MULTILINE)).strip()


def _rows(table: Tag) -> list[Tag]:
    return [row for row in table.find_all("tr") if row.find_parent("table") is table]


def _cells(row: Tag) -> list[Tag]:
    return row.find_all(["td", "th"], recursive=False)


def _span(cell: Tag, name: str, most: int) -> int:
    given = re.match(r"\s*(\d{1,9})", str(cell.get(name, "")))
    return min(most, max(1, int(given[1]))) if given else 1


class _Converter(MarkdownConverter):
    """Words stay as they were typed, with no marks of emphasis or escapes among them, so that a search finds them."""

    def escape(self, text: str, parent_tags: Any) -> str:
        return text if "_inline" in parent_tags else as_text(text)

    def convert_img(self, el: Tag, text: str, parent_tags: Any) -> str:
        return f" {el['alt']} " if el.get("alt") else ""

    def convert_a(self, el: Tag, text: str, parent_tags: Any) -> str:
        target, words = str(el.get("href", "")).strip(), text.strip()
        if not target or target.startswith(("#", "javascript:", "data:")):
            return "" if words in ("¶", "↑", "#") else text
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
        for number, row in enumerate(rows):
            column = 0
            for cell in _cells(row):
                while (number, column) in placed:
                    column += 1
                for down in range(_span(cell, "rowspan", len(rows) - number)):
                    for across in range(_span(cell, "colspan", WIDEST_SPAN)):
                        placed[number + down, column + across] = None if across else str(cell["data-text"])
        width = 1 + max((column for _, column in placed), default=0)
        grid: Grid = [[placed.get((number, column), "") for column in range(width)] for number in range(len(rows))]
        marked = len(list(takewhile(_is_header, rows)))
        if not marked and all(cells and cells[0].name == "th" for cells in map(_cells, rows)):
            lines = [as_text(f"{name}: {'; '.join(filter(None, values))}") for name, *values in grid]
        else:
            lines = part(grid, marked if marked < len(rows) else 0).lines()
        return "\n\n" + "\n".join([as_text(text_of(el.find("caption"))), *lines]) + "\n\n"


def _is_header(row: Tag) -> bool:
    return bool(row.find_parent("thead")) or all(cell.name == "th" or not text_of(cell) for cell in _cells(row))
