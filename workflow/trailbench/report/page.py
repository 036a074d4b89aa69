"""report.html: the Markdown report, with plots and the grid of answers. Only pictures of pages lie beside it."""

import base64
import hashlib
import re
from collections.abc import Iterator, Sequence
from html import escape
from itertools import count, pairwise

import jinja2
from markdown_it import MarkdownIt
from markdown_it.token import Token

from trailbench.analysis.correction import LEAST_REVIEWED
from trailbench.analysis.rows import Tables
from trailbench.config.settings import Settings
from trailbench.report.drawing import NARROW
from trailbench.report.formatting import Markdown
from trailbench.report.grid import MOST_DRAWN, Grid
from trailbench.report.markdown import render_in_full
from trailbench.report.plots import draw
from trailbench.report.terms import Glossary
from trailbench.resources import resource

SCRIPTS = ("page", "marks", "blind", "answer", "filters", "grid")


def render_page(tables: Tables, settings: Settings, grid: Grid) -> str:
    """Return the text of report.html."""
    folder = resource("report")
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(folder), autoescape=True, undefined=jinja2.StrictUndefined
    )
    templates.filters["base64"] = lambda text: base64.b64encode(text.encode()).decode()
    templates.filters["sha256"] = lambda text: base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()

    def insert(name: str, corpus: str = "") -> Markdown:
        if name in ("grid", "review"):
            html = templates.get_template(f"{name}.html.j2").render(grid=grid, least=LEAST_REVIEWED, most=MOST_DRAWN)
        else:
            html = templates.get_template("plot.html.j2").render(
                name=name, plot=draw(name, tables, corpus), narrow=draw(name, tables, corpus, NARROW)
            )
        return Markdown(" ".join(html.split()) + "\n\n")  # Markdown leaves HTML alone up to the first blank line

    body, sections = _as_html(render_in_full(tables, settings, insert, grid.subjects))
    return templates.get_template("page.html.j2").render(
        corpora=settings.evaluate,
        body=body,
        sections=sections,
        grid=grid,
        style=(folder / "page.css").read_text(encoding="utf-8"),
        script="\n".join((folder / f"{name}.js").read_text(encoding="utf-8") for name in SCRIPTS),
    )


def _as_html(markdown: str) -> tuple[str, list[tuple[str, str]]]:
    """Return Markdown as HTML, and the anchor and title of each section."""
    parser = MarkdownIt("commonmark").enable("table")
    parser.add_render_rule("table_open", lambda _, tokens, at, *rest: _table_opening(tokens[at]))
    parser.add_render_rule("table_close", lambda *_: "</table></div>\n")
    tokens = parser.parse(markdown)
    sections = _anchor(tokens)
    _label_cells(tokens)
    return parser.renderer.render(list(_with_terms(tokens)), parser.options, {}), sections


def _table_opening(token: Token) -> str:
    """Open a table inside a box that scrolls, after a link to it."""
    address = token.attrs["id"]
    kind = token.attrs.get("class", "")
    link = f'<a class="address" id="{address}" href="#{address}">Link to this table</a>'
    return f'{link}<div class="scrolls" tabindex="0"><table class="{kind}">\n'


def _words(inline: Token) -> str:
    return "".join(child.content for child in inline.children or [])


def _anchor(tokens: Sequence[Token]) -> list[tuple[str, str]]:
    """Give headings and tables anchors. Sections get theirs last first, so that no corpus takes that of Failures."""
    taken: set[str] = set()

    def name(token: Token, title: str) -> str:
        stem = re.sub(r"\W+", "-", title.lower())
        anchor = stem
        for number in count(2):
            if anchor not in taken:
                break
            anchor = f"{stem}-{number}"
        taken.add(anchor)
        token.attrSet("id", anchor)
        return anchor

    headings = [(token, _words(inline)) for token, inline in pairwise(tokens) if token.type == "heading_open"]
    sections = [(name(token, title), title) for token, title in reversed(headings) if token.tag == "h2"]
    section = part = ""
    for token, inline in pairwise(tokens):
        if token.type == "heading_open" and token.tag == "h2":
            section = part = str(token.attrs["id"])
        elif token.type == "heading_open" and section:
            part = name(token, f"{section} {_words(inline)}")
        elif token.type == "table_open":
            name(token, f"{part} table")
    return sections[::-1]


def _label_cells(tokens: Sequence[Token]) -> None:
    """Label the cells for a narrow screen, which keeps systems' names in view, and shows sentences row by row."""
    table = tokens[0]
    headings: list[str] = []
    column = 0
    for token, inline in pairwise(tokens):
        if token.attrs.pop("style", None):  # the page's policy allows none
            token.attrSet("class", "number")
        if token.type == "table_open":
            table = token
            headings = []
        elif token.type == "tr_open":
            column = 0
        elif token.type == "th_open":
            headings.append(_words(inline))
        elif token.type == "td_open" and headings[-1] in ("Detail", "Note", "Systems", "What it is"):
            table.attrSet("class", "stacks")
            token.attrSet("data-label", headings[column])
        if token.type in ("th_open", "td_open"):
            if headings[column] in ("System", "A"):
                token.attrSet("class", "system")
            column += 1


def _with_terms(tokens: Sequence[Token]) -> Iterator[Token]:
    """Yield the tokens, with each term explained under the paragraph, list or table in which it first appears."""
    glossary = Glossary()
    met = []
    for token in tokens:
        yield token
        met += glossary.first_met(_words(token))
        ends_a_block = token.level == 0 and token.nesting < 0 and token.type != "heading_close"
        if met and ends_a_block:
            notes = " ".join(f"<dfn>{escape(term)}</dfn>: {escape(meaning)}" for term, meaning in met)
            yield Token("html_block", "", 0, content=f'<p class="note terms">{notes}</p>\n')
            met = []
