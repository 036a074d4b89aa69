"""What the words of a line say about it."""

import re
from collections import Counter

from trailbench.text.figures import is_part_of_figure

TITLE_CHARACTERS = 160
_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")
_ANY_FIGURE = re.compile(r"[\d$€£%—–]")
_WORD = re.compile(r"[^\W\d_]+")
_CAPTION = re.compile(
    r"(fig(ure|ura|uur)?|table(au)?|tabla|tabel(l?a|le)?|[cq]uadro|chart|gr[aá]fico|abb(ildung)?|afbeelding"
    r"|source|fonte|fuente|quelle|bron|photo|foto)s?\b\.?\s*([\dIVX]+\b|:)",
    re.IGNORECASE,
)
_CONTINUED = re.compile(
    r"(\b(continued|cont[’']?d)|[(–—-]\s*(continuação|continuación|suite|fortsetzung|segue|vervolg))\W*$", re.IGNORECASE
)
# Articles, conjunctions and prepositions of the listed languages, with which no title ends.
_JOINING = "the|and|or|of|for|to|with|from|by|para|pour|und|für|voor"
# With a capital, these may end one, as in "Power On" and "Annex A".
_JOINING_IF_SMALL = "a|an|as|at|in|on|about|e|o|y|de|da|dos|das|del|du|des|di|em|en|et|la|le|el|com|por|der|von|van|het"
_LOOSE_END = re.compile(rf"(?:\s*[,&/–—]|\s+-|\s+(?:(?i:{_JOINING})|{_JOINING_IF_SMALL}))+$")


def squash(text: str) -> str:
    """Letters and digits only, for comparing titles whatever their spacing, case and punctuation."""
    return _NOT_ALPHANUMERIC.sub("", text).casefold()


def is_tabular(text: str) -> bool:
    """Whether it ends as a row of figures does, or is mostly figures."""
    if not _ANY_FIGURE.search(text):
        return False
    words = text.split()
    figures = [is_part_of_figure(word) for word in words]
    return figures[-2:] == [True, True] or sum(figures) * 2 > len(words)


def is_capitals(text: str) -> bool:
    letters = "".join(_WORD.findall(text))
    return len(letters) >= 4 and sum(map(str.isupper, letters)) >= 0.85 * len(letters)


def is_title_case(text: str) -> bool:
    words = [word for word in _WORD.findall(text) if len(word) > 3]
    return bool(words) and sum(word[0].isupper() for word in words) >= 0.75 * len(words)


def could_be_title(text: str) -> bool:
    letters = sum(map(len, _WORD.findall(text)))
    if letters < 3 or letters < 0.55 * len(text) or text[0].islower() or is_tabular(text):
        return False
    in_brackets = text[0] == "(" and not re.match(r"\(\w{1,3}\)\s", text)
    return not (in_brackets or text[0] in "•●▪■◦*$/☐☒" or _CAPTION.match(text) or is_continued(text))


def is_unfinished(title: str) -> bool:
    """Say whether the title breaks off, as "In the" does."""
    return bool(_LOOSE_END.search(title))


def without_loose_end(title: str) -> str:
    return _LOOSE_END.sub("", title)


def as_title(text: str) -> str:
    """Return the text without punctuation at its ends, and cut at a word if it is too long."""
    title = text.strip(" .:—–-")
    if len(title) > TITLE_CHARACTERS:
        return without_loose_end(title[: TITLE_CHARACTERS + 1].rsplit(" ", 1)[0])
    return title


def is_continued(text: str) -> bool:
    return bool(_CONTINUED.search(text))


def vocabulary(text: str) -> Counter[str]:
    return Counter(_WORD.findall(text.casefold()))


def mend_spaces(title: str, words: Counter[str]) -> str:
    """Closes a gap that a PDF has inside a word, as in "Balance Shee t", where the document knows the word whole."""
    mended: list[str] = []
    for part in title.split():
        left, right = mended and _WORD.findall(mended[-1].casefold()), _WORD.match(part.casefold())
        if (
            left
            and right
            and mended[-1][-1].isalpha()
            and words[left[-1] + right[0]] > 2 * min(words[left[-1]], words[right[0]])
        ):
            mended[-1] += part
        else:
            mended.append(part)
    return " ".join(mended)
