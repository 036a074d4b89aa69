"""A table's title and units, from the lines around it."""

import re

from trailbench.documents.pdf.structured.lines import Line

LONGEST_TITLE = 240
_SCALES = r"thousands|millions|billions|milhares|milhões|bilhões|miles|millones|milliers|milliards|tausend|millionen"
_SCALE = re.compile(
    rf"(?:\b(?:in|em|en) (?:[A-Z]{{0,3}}[$€£] ?)?(?:{_SCALES}|million|billion)\b"
    r"(?: (?:of|de) (?!shares)[\w.]+(?: dollars)?)?"
    rf"|(?<=\()(?:{_SCALES})\b|[A-Z]{{0,2}}[$€£] ?(?:{_SCALES}|million|billion|mil|m|bn|['’]?000s?)\b)",
    re.IGNORECASE,
)
_BRACKETS = re.compile(r"\([^()]*\)?")
_EXCEPT = re.compile(r"\b(?:except|exceto|excepto|sauf|außer|unless)\b(.*)", re.IGNORECASE)
_RATE = re.compile(r"\b(?:per|por ação|EPS|ratio)\b|\brates?$", re.IGNORECASE)
_CAPTION = re.compile(r"(?:Tab(?:le|ela|la|elle|leau)|Quadro) [A-Z]?[\dIVX]+", re.IGNORECASE)
_SENTENCE_END = re.compile(r"(?<=[a-z\d)]{3}\.) (?=[A-Z])")


def text_of(line: Line) -> str:
    return " ".join(span.text for span in line)


def states_units(text: str) -> bool:
    return bool(_SCALE.search(text))


def find_units(texts: list[str]) -> str:
    """The statement of units in the first text that has one."""
    for text in texts:
        brackets = [found for found in _BRACKETS.findall(text) if states_units(found)]
        if brackets:
            return str(brackets[-1].strip("()"))
        if scale := _SCALE.search(text):
            return text.strip("():") if len(text) < 90 else scale[0]
    return ""


def units_of_row(units: str, label: str) -> str:
    """The scale alone, unless the row could be an exception to it."""
    scale, exception = _SCALE.search(units), _EXCEPT.search(units)
    if not scale or states_units(label):
        return ""
    if len(re.findall(_SCALES, units, re.IGNORECASE)) > 1:
        return units
    short = re.sub(r"^\w\w ", lambda word: word[0].lower(), scale[0])
    if exception and (_RATE.search(label) or _stems(exception[1]) & _stems(label)):
        return short + units[scale.end() :]
    return "" if _RATE.search(label) else short


def _stems(text: str) -> set[str]:
    return {word.removesuffix("s") for word in re.findall(r"\w{4,}", text.lower())}


def find_title(above: list[Line], after: list[Line], centre: float) -> str:
    """A numbered caption, or else the headings or the sentence just above. `above` is nearest first.

    Of two captions, the one nearer to the table's `centre` is its own.
    """
    texts = [text_of(line) for line in above]
    count = next((count for count, text in enumerate(texts, 1) if _CAPTION.match(text)), 0)
    nearer = after and (not count or abs(after[0][0].middle - centre) < centre - above[0][0].middle)
    if nearer and _CAPTION.match(text := text_of(after[0])):
        return text
    if count:
        return " ".join(reversed(texts[:count]))[:LONGEST_TITLE]
    return _SENTENCE_END.split(" ".join(reversed(texts)))[-1][-LONGEST_TITLE:]
