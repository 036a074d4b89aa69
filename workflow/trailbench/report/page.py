"""report.html: the Markdown report, with plots and the grid of answers, in one file that asks for no other."""

import base64
import hashlib
import re
from collections.abc import Sequence
from itertools import pairwise

import jinja2
from markdown_it import MarkdownIt
from markdown_it.token import Token

from trailbench.analysis.rows import Tables
from trailbench.config.settings import Settings
from trailbench.report.formatting import Markdown
from trailbench.report.grid import Grid
from trailbench.report.markdown import render_in_full
from trailbench.report.plots import draw
from trailbench.resources import resource


def render_page(tables: Tables, settings: Settings, grid: Grid) -> str:
    folder = resource("report")
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(folder), autoescape=True, undefined=jinja2.StrictUndefined
    )
    templates.filters["base64"] = lambda text: base64.b64encode(text.encode()).decode()
    templates.filters["sha256"] = lambda text: base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()

    def insert(name: str, corpus: str = "") -> Markdown:
        if name == "grid":
            html = templates.get_template("grid.html.j2").render(grid=grid)
        else:
            html = templates.get_template("plot.html.j2").render(name=name, plot=draw(name, tables, corpus))
        return Markdown(" ".join(html.split()) + "\n\n")  # Markdown leaves HTML alone up to the first blank line

    body, sections = _as_html(render_in_full(tables, settings, insert))
    return templates.get_template("page.html.j2").render(
        corpora=settings.evaluate,
        body=body,
        sections=sections,
        grid=grid,
        style=(folder / "page.css").read_text(encoding="utf-8"),
        script=(folder / "grid.js").read_text(encoding="utf-8"),
    )


def _as_html(markdown: str) -> tuple[str, list[tuple[str, str]]]:
    """And the anchor and title of each section."""
    parser = MarkdownIt("commonmark").enable("table")
    parser.add_render_rule("table_open", lambda *_: '<div class="scrolls" tabindex="0"><table>\n')
    parser.add_render_rule("table_close", lambda *_: "</table></div>\n")
    tokens = parser.parse(markdown)
    for token in tokens:
        if token.attrs.pop("style", None):  # the page's policy allows none
            token.attrSet("class", "number")
    sections = _anchor(tokens)
    return parser.renderer.render(tokens, parser.options, {}), sections


def _anchor(tokens: Sequence[Token]) -> list[tuple[str, str]]:
    """From the end, so that a corpus named Failures does not take that section's anchor."""
    sections: dict[str, str] = {}
    for inline, token in pairwise(reversed(tokens)):
        if (token.type, token.tag) == ("heading_open", "h2"):
            title = "".join(child.content for child in inline.children or [])
            anchor = re.sub(r"\W+", "-", title.lower())
            while anchor in sections:
                anchor += "-"
            token.attrSet("id", anchor)
            sections[anchor] = title
    return list(reversed(sections.items()))
