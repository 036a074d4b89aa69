"""Web pages and Word documents as Markdown, so that their headings and links are kept."""

import re
import warnings
from itertools import takewhile
from typing import Any
from urllib.parse import quote

from bs4 import BeautifulSoup, Tag
from markdownify import MarkdownConverter

from trailbench.documents.tables.grids import Grid, Located, as_text, is_figure, part, stacked
from trailbench.text.numbers import raised

WIDEST_SPAN = 100
NO_HEADER = "data-no-header"
_UNSEEN = "title, script, style, template, noscript, svg, [hidden]"
_STYLED = {
    "unseen": re.compile(r"display:none|visibility:hidden|mso-hide:all"),
    "del": re.compile(r"text-decoration(-line)?:[^;]*line-through"),
    "sup": re.compile(r"vertical-align:super"),
}
_CSS_RULE = re.compile(r"([^{}]+)\{([^{}]*)\}")
_PLAIN_SELECTOR = re.compile(r"[a-z]*\.[A-Za-z_][\w-]*")
HEADINGS = ["h1", "h2", "h3", "h4", "h5", "h6"]


def parse_html(markup: str | bytes) -> BeautifulSoup:
    with warnings.catch_warnings(action="ignore"):  # of XHTML, and of text that looks like an address
        return BeautifulSoup(markup, "lxml")


def text_of(element: Tag | None) -> str:
    return " ".join(element.get_text().split()) if element else ""


def to_markdown(page: BeautifulSoup) -> tuple[str, list[Located]]:
    """Its text, and its tables."""
    _apply_styles(page)
    for element in page.select(_UNSEEN):
        element.extract()
    for table in page.find_all("table"):
        # One that holds headings or tables only arranges the page.
        if table.find(["table", *HEADINGS]) or len(table.find_all("tr", limit=2)) < 2:
            for element in (*(cell for row in _rows(table) for cell in (row, *_cells(row))), table):
                element.name = "div"
    converter = _Converter(heading_style="atx", bullets="-", strip=["b", "strong", "i", "em", "hr"])
    text = converter.convert_soup(page).replace("\xa0", " ").replace("\xad", "")
    return re.sub(r"\n{3,}", "\n\n", re.sub(r"(?<! ) +$", "", text, flags=re.MULTILINE)).strip(), converter.tables


def _apply_styles(page: BeautifulSoup) -> None:
    """What a style hides, strikes out or raises. A class that hides is often a tab's or a fold's, so its text stays."""
    styled = [(element, str(element["style"]), _STYLED) for element in page.find_all(style=True)]
    marks = {name: _STYLED[name] for name in ("del", "sup")}
    for selectors, style in _CSS_RULE.findall(" ".join(sheet.get_text() for sheet in page.find_all("style"))):
        if "line-through" in style or "super" in style:
            plain = filter(_PLAIN_SELECTOR.fullmatch, map(str.strip, selectors.split(",")))
            styled += [(element, style, marks) for selector in plain for element in page.select(selector)]
    for element, style, patterns in styled:
        for name in (name for name, pattern in patterns.items() if pattern.search("".join(style.lower().split()))):
            if name == "unseen":
                element["hidden"] = ""
            else:
                for words in [each for each in element.find_all(string=True) if each.strip()]:
                    words.wrap(page.new_tag(name))


def _rows(table: Tag) -> list[Tag]:
    return [row for row in table.find_all("tr") if row.find_parent("table") is table]


def _cells(row: Tag) -> list[Tag]:
    return row.find_all(["td", "th"], recursive=False)


def _span(cell: Tag, name: str, most: int) -> int:
    given = re.match(r"\s*(\d{1,9})", str(cell.get(name, "")))
    return min(most, max(1, int(given[1]))) if given else 1


class _Converter(MarkdownConverter):
    """Words stay as they were typed, with no marks of emphasis or escapes among them, so that a search finds them."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.tables: list[Located] = []

    def convert_sup(self, el: Tag, text: str, parent_tags: Any) -> str:
        """An ordinal's ending and a mark in brackets need nothing to keep them from the figure before them."""
        plain = text.strip()
        return raised(text) if re.fullmatch(r"[-+−\d, ]*", plain) else f"^{plain}" if plain[0].isdigit() else text

    def convert_sub(self, el: Tag, text: str, parent_tags: Any) -> str:
        after_digit = str(el.find_previous(string=True))[-1:].isdigit()
        return f"_{text}" if after_digit and text[:1].isdigit() else text

    def convert_del(self, el: Tag, text: str, parent_tags: Any) -> str:
        return re.sub(r"\S(?:.*\S)?", r"~~\g<0>~~", text.replace("~~", ""))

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
        labelled = el.has_attr(NO_HEADER) or all(cells and _is_emphasised(cells[0]) for cells in map(_cells, rows))
        headers = {number for number, row in enumerate(rows) if _is_header(row)}
        caption, texts = text_of(el.find("caption")), []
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
