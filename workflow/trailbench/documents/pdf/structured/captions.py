"""Finds a table's title and units in the lines around it."""

import re

from trailbench.documents.pdf.structured.lines import Line

LONGEST_TITLE = 240
LONGEST_UNITS_LINE = 90
_SCALES = r"thousands|millions|billions|milhares|milhões|bilhões|miles|millones|milliers|milliards|tausend|millionen"
# Such as "in millions of dollars", "(thousands", "€ million" or "$000s".
_SCALE = re.compile(
    rf"(?:\b(?:in|em|en) (?:[A-Z]{{0,3}}[$€£] ?)?(?:{_SCALES}|million|billion)\b"
    r"(?: (?:of|de) (?!shares)[\w.]+(?: dollars)?)?"
    rf"|(?<=\()(?:{_SCALES})\b|[A-Z]{{0,2}}[$€£] ?(?:{_SCALES}|million|billion|mil|m|bn|['’]?000s?)\b)",
    re.IGNORECASE,
)
_BRACKETS = re.compile(r"\([^()]*\)?")
_EXCEPT = re.compile(r"\b(?:except|exceto|excepto|sauf|außer|unless)\b(.*)", re.IGNORECASE)
# The label of a row that a scale does not apply to, such as "Earnings per share" or "Tax rate".
_RATE = re.compile(r"\b(?:per|por ação|EPS|ratio)\b|\brates?$", re.IGNORECASE)
# Such as "Table 3", "Tabela A1" or "Quadro IV".
_CAPTION = re.compile(r"(?:Tab(?:le|ela|la|elle|leau)|Quadro) [A-Z]?[\dIVX]+", re.IGNORECASE)
_SENTENCE_END = re.compile(r"(?<=[a-z\d)]{3}\.) (?=[A-Z])")


def text_of(line: Line) -> str:
    """Return the text of a line."""
    return " ".join(span.text for span in line)


def states_units(text: str) -> bool:
    """Say whether a text gives a scale, such as "in millions"."""
    return bool(_SCALE.search(text))


def find_units(texts: list[str]) -> str:
    """Return the statement of units in the first text that has one."""
    for text in texts:
        brackets = [bracketed for bracketed in _BRACKETS.findall(text) if states_units(bracketed)]
        if brackets:
            return str(brackets[-1].strip("()"))
        scale = _SCALE.search(text)
        if scale:
            return text.strip("():") if len(text) < LONGEST_UNITS_LINE else scale[0]
    return ""


def units_of_row(units: str, label: str) -> str:
    """Return the units to write beside a row: the scale alone, unless the row could be an exception to it."""
    scale = _SCALE.search(units)
    exception = _EXCEPT.search(units)
    if not scale or states_units(label):
        return ""
    if len(re.findall(_SCALES, units, re.IGNORECASE)) > 1:
        return units
    # "In millions" becomes "in millions".
    short = re.sub(r"^\w\w ", lambda word: word[0].lower(), scale[0])
    if exception and (_RATE.search(label) or _stems(exception[1]) & _stems(label)):
        return short + units[scale.end() :]
    return "" if _RATE.search(label) else short


def _stems(text: str) -> set[str]:
    """Return a text's longer words, in lower case and without a last `s`."""
    return {word.removesuffix("s") for word in re.findall(r"\w{4,}", text.lower())}


def find_title(above: list[Line], after: list[Line], centre: float) -> str:
    """Return a table's numbered caption, or else the headings or the sentence just above it.

    `above` is nearest first. Of two captions, the one nearer to the table's `centre` is its own.
    """
    texts = [text_of(line) for line in above]
    caption_lines = next((count for count, text in enumerate(texts, 1) if _CAPTION.match(text)), 0)
    if after and _CAPTION.match(text_of(after[0])):
        distance_below = abs(after[0][0].middle - centre)
        if not caption_lines or distance_below < centre - above[0][0].middle:
            return text_of(after[0])
    if caption_lines:
        return " ".join(reversed(texts[:caption_lines]))[:LONGEST_TITLE]
    sentences = _SENTENCE_END.split(" ".join(reversed(texts)))
    return sentences[-1][-LONGEST_TITLE:]
