"""What the words of a line say about it."""

import re
from collections import Counter

_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")
_FIGURE = re.compile(r"[$€£(\-–—+]*\d[\d,./]*[%)x]*|[$€£%—–]")
_ANY_FIGURE = re.compile(r"[\d$€£%—–]")
_WORD = re.compile(r"[^\W\d_]+")
_CAPTION = re.compile(r"(fig(ure)?|table|chart|source|photo)s?\b\.?\s*([\dIVX]+\b|:)", re.IGNORECASE)
_CONTINUED = re.compile(r"\b(continued|cont[’']?d)\W*$", re.IGNORECASE)


def squash(text: str) -> str:
    """Letters and digits only, for comparing titles whatever their spacing, case and punctuation."""
    return _NOT_ALPHANUMERIC.sub("", text).casefold()


def is_tabular(text: str) -> bool:
    """Whether it ends as a row of figures does, or is mostly figures."""
    if not _ANY_FIGURE.search(text):
        return False
    words = text.split()
    figures = [bool(_FIGURE.fullmatch(word)) for word in words]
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
