"""The numbers that headings carry: "Chapter 3", "Item 7A.", "2.4.1", "IV."."""

import re
from dataclasses import dataclass

# From the widest division to the narrowest. An attachment follows the body of a document, in any order.
ATTACHMENT, PART, CHAPTER, SECTION, BARE = range(5)
_WORDS = {
    **dict.fromkeys(["annex", "appendix", "attachment", "exhibit"], ATTACHMENT),
    **dict.fromkeys(["book", "part", "title", "volume"], PART),
    **dict.fromkeys(["article", "chapter", "item", "lesson", "module", "unit"], CHAPTER),
    **dict.fromkeys(["clause", "note", "rule", "section"], SECTION),
}
_SPELT = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"]
_ROMAN = {"I": 1, "V": 5, "X": 10, "L": 50}
_WORDED = re.compile(
    rf"(?ai:({'|'.join(_WORDS)}))\s*(\d{{1,3}}(?:\.\d{{1,3}})*[A-Za-z]?|[IVXL]{{1,7}}|[A-Z]|(?ai:{'|'.join(_SPELT)}))"
    r"(?:\s*\(\w{1,4}\))*(?:\s*[.:)\-–—][\s.:\-–—]*|\s+|$)"
)
_BARE = re.compile(
    r"(?:(?P<dotted>(?:\d{1,2}|[A-Z](?=\.\d))(?:\.\d{1,2})*)[.:]?|(?P<sign>[IVX]{1,5}|[A-Z])\.|\((?P<bracketed>\d{1,2})\))\s+[-–—]?\s*"
)

REFERENCE = re.compile(
    rf"\b(?:{'|'.join(map(str.capitalize, _WORDS))})\s(?:\d{{1,3}}(?:\.\d{{1,3}})*[A-Z]?|[IVXL]{{1,7}}|[A-Z])\b"
)
"""A label in running text, as in "see Note 12"."""


@dataclass(frozen=True)
class Label:
    series: str
    rank: int
    number: tuple[int, ...]
    depth: int
    length: int
    """Characters that it takes at the start of its line."""


def parse_label(text: str) -> Label | None:
    """The label that the text starts with, if what follows could be a title."""
    label = _worded(text) or _bare(text)
    rest = text[label.length :] if label else ""
    return (
        label
        if label and (not rest or rest[0].isupper() or rest[0] in '[“"' or (label.rank < BARE and rest[0].isdigit()))
        else None
    )


def _worded(text: str) -> Label | None:
    if not (match := _WORDED.match(text)) or not text[0].isupper():
        return None
    word, number = match[1].lower(), match[2]
    return Label(word, _WORDS[word], _value(number), number.count("."), match.end())


def _bare(text: str) -> Label | None:
    if not (match := _BARE.match(text)) or match.end() == len(text):
        return None
    number = match["dotted"] or match["sign"] or match["bracketed"]
    series = (
        "(1)" if match["bracketed"] else "I." if set(number) <= set("IVX") else "A." if number[0].isalpha() else "1."
    )
    value = (ord(number[0]), *_value(number[2:])) if series == "A." else _value(number)
    return Label(series, BARE, value, number.count("."), match.end())


def _value(number: str) -> tuple[int, ...]:
    if number.lower() in _SPELT:
        return (_SPELT.index(number.lower()) + 1,)
    if number and set(number) <= _ROMAN.keys():
        digits = [_ROMAN[letter] for letter in number]
        return (sum(-digit if digit < after else digit for digit, after in zip(digits, [*digits[1:], 0], strict=True)),)
    return tuple(int(part) if part.isdigit() else ord(part.upper()) for part in re.findall(r"\d+|[A-Za-z]", number))
