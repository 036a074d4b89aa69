"""Parses a Markdown note's front matter, headings and links."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import accumulate, pairwise
from typing import TYPE_CHECKING, Any, NamedTuple
from urllib.parse import unquote, urlsplit

import yaml

if TYPE_CHECKING:
    from markdown_it.token import Token

# YAML at the very start, between a line of `---` and a line of `---` or `...`.
FRONT_MATTER = re.compile(r"\A---[ \t]*\n(.*?)^(?:---|\.\.\.)[ \t]*$\n?", re.DOTALL | re.MULTILINE)
# A fenced block, or `inline code`.
_CODE = re.compile(r"^(```|~~~).*?(?:^\1|\Z)|`[^`\n]+`", re.DOTALL | re.MULTILINE)
# `[[target#section|label]]`. The groups are the target and the label.
_WIKI_LINK = re.compile(r"!?\[\[([^\[\]|#\n]*)(?:#[^\[\]|\n]*)?(?:\\?\|([^\[\]\n]*))?\]\]")
# `[label](<target>)` or `[label](target "title")`, but not an image. The groups are the label and each form of target.
_LINK = re.compile(r"(?<!!)\[([^\[\]\n]*)\]\(\s*(?:<([^>\n]+)>|([^()\s]+))[^()\n]*\)")
# `[label]: target`, but not a footnote.
_DEFINITION = re.compile(r"^ {0,3}\[[^\]^\n]+\]:\s*<?([^\s>]+)", re.MULTILINE)
# Every value stays as it was typed: a title such as "No" or "1.10" is text.
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


@dataclass(frozen=True)
class FrontMatter:
    """The fields of a note's front matter, with its length in characters and any problem in parsing it."""

    length: int = 0
    title: str = ""
    summary: str = ""
    aliases: list[str] = field(default_factory=list)
    tags: list[str] = field(default_factory=list)
    links: list[str] = field(default_factory=list)
    problem: str | None = None
    fields: dict[str, Any] = field(default_factory=dict)


def read_front_matter(text: str) -> FrontMatter:
    """Parse a note's front matter. The fields are empty if it has none."""
    match = FRONT_MATTER.match(text)
    if not match:
        return FrontMatter()
    try:
        fields = yaml.load(match[1], _LOADER) or {}
    except yaml.YAMLError as error:
        return FrontMatter(match.end(), problem=f"its front matter is not YAML: {' '.join(str(error).split())}")
    if not isinstance(fields, dict):
        return FrontMatter()  # two rules, with prose between them
    fields = {str(key).lower(): value for key, value in fields.items()}
    links = [link.get("target") if isinstance(link, dict) else link for link in _listed(fields.get("links"))]
    return FrontMatter(
        match.end(),
        title=_text(fields.get("title")),
        summary=_text(fields.get("summary") or fields.get("description")),
        aliases=_texts(_listed(fields.get("aliases") or fields.get("alias"))),
        tags=_texts(_listed(fields.get("tags"))),
        links=[link for link in _texts(links) if "[[" not in link and not urlsplit(link).scheme],
        fields=fields,
    )


def _text(value: Any) -> str:
    """Return a YAML value on one line, or nothing if it is not a string."""
    return " ".join(value.split()) if isinstance(value, str) else ""


def _texts(values: list[Any]) -> list[str]:
    """Return the YAML values that are strings and not blank, each on one line."""
    return [text for text in map(_text, values) if text]


def _listed(value: Any) -> list[Any]:
    """Return the items of a YAML list, or of a string that has commas between them."""
    if isinstance(value, list):
        return value
    if isinstance(value, str):
        return value.split(",")
    return []


def blocks(text: str) -> list["Token"]:
    """Parse a note into block tokens, whose lines are counted from the top of the front matter."""
    from markdown_it import MarkdownIt

    body = FRONT_MATTER.sub(lambda matter: "\n" * matter[0].count("\n"), text)
    return MarkdownIt().enable("table").disable("inline").parse(body)


class MarkdownHeading(NamedTuple):
    """A heading of a note. `start` and `end` are the offsets of its lines in the text."""

    level: int
    title: str
    start: int
    end: int


def find_headings(text: str) -> list[MarkdownHeading]:
    """Return a note's headings, but for empty ones and those inside a list or a quotation."""
    line_lengths = (len(line) + 1 for line in text.split("\n"))
    offsets = list(accumulate(line_lengths, initial=0))
    headings = []
    for token, following in pairwise(blocks(text)):
        if token.type == "heading_open" and token.level == 0 and token.map and following.content:
            level = int(token.tag.removeprefix("h"))
            title = " ".join(following.content.split())
            start_line, end_line = token.map
            headings.append(MarkdownHeading(level, title, offsets[start_line], offsets[end_line]))
    return headings


def find_links(text: str) -> Iterator[str]:
    """Yield the targets of `[[links]]` and of ordinary links, but for those in code or that leave the corpus."""
    text = _CODE.sub("", text)
    targets = [target.strip(" \\") for target, _ in _WIKI_LINK.findall(text)]
    targets += [local_target(bracketed or bare) for _, bracketed, bare in _LINK.findall(text)]
    targets += [local_target(address) for address in _DEFINITION.findall(text)]
    yield from filter(None, targets)


def local_target(address: str) -> str:
    """Return the path that a link's address names, or nothing if the link leaves the corpus."""
    has_scheme_or_host = re.match(r"[a-zA-Z][\w+.-]*:|//", address)
    if has_scheme_or_host:
        return ""
    path, *_ = re.split("[#?]", address)
    return unquote(path)


def is_index(text: str) -> bool:
    """Say whether a note is mostly a list of links: a way to other notes, with nothing of its own to read."""
    lines = [line for line in FRONT_MATTER.sub("", text).splitlines() if line.strip() and not line.startswith("#")]
    listed_links = [line for line in lines if re.match(r"\s*[-*+] \[.+\][\](]", line)]
    return len(lines) > 2 and 2 * len(listed_links) > len(lines)


def plain(text: str) -> str:
    """Return the words of some Markdown, without its headings and markup."""
    text = FRONT_MATTER.sub("", text)
    text = _WIKI_LINK.sub(_wiki_link_label, text)
    text = _LINK.sub(r"\1", text)
    # Headings go whole. Of quotations, bullets, bold text and code, only the signs go.
    text = re.sub(r"^#{1,6} .*$|^\s*(?:>|[-*+] )|\*\*|`", "", text, flags=re.MULTILINE)
    return " ".join(text.split())


def _wiki_link_label(link: re.Match[str]) -> str:
    target, label = link.groups()
    return label or target.rsplit("/", 1)[-1]
