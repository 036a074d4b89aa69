"""What the words of a line say about it."""

import re
from collections import Counter

from trailbench.text.figures import is_part_of_figure

TITLE_CHARACTERS = 160
_BULLETS_AND_SIGNS = "•●▪■◦*$/☐☒"
_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")
_ANY_FIGURE = re.compile(r"[\d$€£%—–]")
_WORD = re.compile(r"[^\W\d_]+")
# Matches the start of "Figure 3", "Tabela II" and "Source:".
_CAPTION = re.compile(
    r"(fig(ure|ura|uur)?|table(au)?|tabla|tabel(l?a|le)?|[cq]uadro|chart|gr[aá]fico|abb(ildung)?|afbeelding"
    r"|source|fonte|fuente|quelle|bron|photo|foto)s?\b\.?\s*([\dIVX]+\b|:)",
    re.IGNORECASE,
)
# Matches the end of "Notes (continued)" and of "Notas - continuação".
_CONTINUED = re.compile(
    r"(\b(continued|cont[’']?d)|[(–—-]\s*(continuação|continuación|suite|fortsetzung|segue|vervolg))\W*$", re.IGNORECASE
)
# Articles, conjunctions and prepositions of the listed languages, with which no title ends.
_JOINING = "the|and|or|of|for|to|with|from|by|para|pour|und|für|voor"
# With a capital, these may end one, as in "Power On" and "Annex A".
_JOINING_IF_SMALL = "a|an|as|at|in|on|about|e|o|y|de|da|dos|das|del|du|des|di|em|en|et|la|le|el|com|por|der|von|van|het"
# Matches " of the" in "Daily care of the", and a comma or a dash at the end.
_LOOSE_END = re.compile(rf"(?:\s*[,&/–—]|\s+-|\s+(?:(?i:{_JOINING})|{_JOINING_IF_SMALL}))+$")


def squash(text: str) -> str:
    """Keep only letters and digits, in lower case, for comparing titles whatever their spacing and punctuation."""
    return _NOT_ALPHANUMERIC.sub("", text).casefold()


def is_tabular(text: str) -> bool:
    """Say whether a line ends in two figures, as a row of a table does, or is mostly figures."""
    if not _ANY_FIGURE.search(text):
        return False
    words = text.split()
    is_figure = [is_part_of_figure(word) for word in words]
    return is_figure[-2:] == [True, True] or is_figure.count(True) > len(words) / 2


def is_capitals(text: str) -> bool:
    """Say whether the text has at least four letters, nearly all of them capitals."""
    letters = "".join(_WORD.findall(text))
    if len(letters) < 4:
        return False
    capital_count = sum(map(str.isupper, letters))
    return capital_count >= 0.85 * len(letters)


def is_title_case(text: str) -> bool:
    """Say whether most words of four or more letters start with a capital."""
    long_words = [word for word in _WORD.findall(text) if len(word) > 3]
    if not long_words:
        return False
    capitalised = [word for word in long_words if word[0].isupper()]
    return len(capitalised) >= 0.75 * len(long_words)


def could_be_title(text: str) -> bool:
    """Say whether the text is mostly letters, and is no fragment, bullet, aside, caption or continued heading."""
    letter_count = len("".join(_WORD.findall(text)))
    if letter_count < 3 or letter_count < 0.55 * len(text):
        return False
    if text[0].islower() or text[0] in _BULLETS_AND_SIGNS or is_tabular(text):
        return False
    # A title may start with "(a) ", but is not itself in brackets.
    in_brackets = text[0] == "(" and not re.match(r"\(\w{1,3}\)\s", text)
    return not (in_brackets or _CAPTION.match(text) or is_continued(text))


def is_unfinished(title: str) -> bool:
    """Say whether the title breaks off, as "In the" does."""
    return bool(_LOOSE_END.search(title))


def without_loose_end(title: str) -> str:
    """Remove the joining words and punctuation at which a title breaks off."""
    return _LOOSE_END.sub("", title)


def as_title(text: str) -> str:
    """Return the text without punctuation at its ends, and cut at a word if it is too long."""
    title = text.strip(" .:—–-")
    if len(title) > TITLE_CHARACTERS:
        return without_loose_end(title[: TITLE_CHARACTERS + 1].rsplit(" ", 1)[0])
    return title


def is_continued(text: str) -> bool:
    """Say whether the text ends in "continued", as a heading that is repeated from an earlier page does."""
    return bool(_CONTINUED.search(text))


def vocabulary(text: str) -> Counter[str]:
    """Count the text's words, in lower case."""
    return Counter(_WORD.findall(text.casefold()))


def mend_spaces(title: str, words: Counter[str]) -> str:
    """Close a gap that a PDF has inside a word, as in "Balance Shee t", where the document knows the word whole."""
    mended: list[str] = []
    for part in title.split():
        if mended and _is_one_word(mended[-1], part, words):
            mended[-1] += part
        else:
            mended.append(part)
    return " ".join(mended)


def _is_one_word(left: str, right: str, words: Counter[str]) -> bool:
    """Say whether the letters on both sides of a gap are much commoner joined than the rarer side is alone."""
    left_words = _WORD.findall(left.casefold())
    right_word = _WORD.match(right.casefold())
    if not left_words or not right_word or not left[-1].isalpha():
        return False
    before_gap = left_words[-1]
    after_gap = right_word.group()
    return words[before_gap + after_gap] > 2 * min(words[before_gap], words[after_gap])
