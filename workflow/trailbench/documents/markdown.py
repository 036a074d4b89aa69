"""What the author of a Markdown note says of it: its front matter, its headings and its links."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import accumulate, pairwise
from typing import TYPE_CHECKING, Any, NamedTuple
from urllib.parse import unquote, urlsplit

import yaml

if TYPE_CHECKING:
    from markdown_it.token import Token

FRONT_MATTER = re.compile(r"\A---[ \t]*\n(.*?)^(?:---|\.\.\.)[ \t]*$\n?", re.DOTALL | re.MULTILINE)
_CODE = re.compile(r"^(```|~~~).*?(?:^\1|\Z)|`[^`\n]+`", re.DOTALL | re.MULTILINE)
_WIKI_LINK = re.compile(r"!?\[\[([^\[\]|#\n]*)(?:#[^\[\]|\n]*)?(?:\\?\|([^\[\]\n]*))?\]\]")
_LINK = re.compile(r"(?<!!)\[([^\[\]\n]*)\]\(\s*(?:<([^>\n]+)>|([^()\s]+))[^()\n]*\)")
_DEFINITION = re.compile(r"^ {0,3}\[[^\]^\n]+\]:\s*<?([^\s>]+)", re.MULTILINE)
# Every value stays as it was typed: a title such as "No" or "1.10" is text.
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


@dataclass(frozen=True)
class FrontMatter:
    length: int = 0
    title: str = ""
    summary: str = ""
    aliases: list[str] = field(default_factory=list)
    tags: list[str] = field(default_factory=list)
    links: list[str] = field(default_factory=list)
    problem: str | None = None


def read_front_matter(text: str) -> FrontMatter:
    if not (match := FRONT_MATTER.match(text)):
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
        aliases=[text for alias in _listed(fields.get("aliases") or fields.get("alias")) if (text := _text(alias))],
        tags=[text for tag in _listed(fields.get("tags")) if (text := _text(tag))],
        links=[text for link in links if (text := _text(link)) and "[[" not in text and not urlsplit(text).scheme],
    )


def _text(value: Any) -> str:
    return " ".join(value.split()) if isinstance(value, str) else ""


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else value.split(",") if isinstance(value, str) else []


def blocks(text: str) -> list["Token"]:
    """Its blocks, whose lines are counted from the top of the front matter."""
    from markdown_it import MarkdownIt

    body = FRONT_MATTER.sub(lambda matter: "\n" * matter[0].count("\n"), text)
    return MarkdownIt().enable("table").disable("inline").parse(body)


class Heading(NamedTuple):
    level: int
    title: str
    start: int
    end: int


def find_headings(text: str) -> list[Heading]:
    offsets, tokens = list(accumulate((len(line) + 1 for line in text.split("\n")), initial=0)), blocks(text)
    return [
        Heading(int(token.tag[1]), " ".join(title.content.split()), offsets[token.map[0]], offsets[token.map[1]])
        for token, title in pairwise(tokens)
        if token.type == "heading_open" and token.level == 0 and token.map and title.content
    ]


def find_links(text: str) -> Iterator[str]:
    """The targets of `[[links]]` and of ordinary links, outside code. Those that leave the corpus are passed over."""
    text = _CODE.sub("", text)
    yield from filter(None, (match[1].strip(" \\") for match in _WIKI_LINK.finditer(text)))
    addresses = [match[2] or match[3] for match in _LINK.finditer(text)] + _DEFINITION.findall(text)
    yield from filter(None, map(local_target, addresses))


def local_target(address: str) -> str:
    """Empty for one that leaves the corpus."""
    return "" if re.match(r"[a-zA-Z][\w+.-]*:|//", address) else unquote(re.split("[#?]", address)[0])


def is_index(text: str) -> bool:
    """Whether a note is mostly a list of links: a way to other notes, with nothing of its own to read."""
    lines = [line for line in FRONT_MATTER.sub("", text).splitlines() if line.strip() and not line.startswith("#")]
    return 2 * sum(bool(re.match(r"\s*[-*+] \[.+\][\](]", line)) for line in lines) > len(lines) > 2


def plain(text: str) -> str:
    """The words of some Markdown, without its headings and markup."""
    text = _WIKI_LINK.sub(lambda match: match[2] or match[1].rsplit("/", 1)[-1], FRONT_MATTER.sub("", text))
    text = re.sub(r"^#{1,6} .*$|^\s*(?:>|[-*+] )|\*\*|`", "", _LINK.sub(r"\1", text), flags=re.MULTILINE)
    return " ".join(text.split())
