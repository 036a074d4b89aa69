"""A table's title and units, from the lines around it."""

import re

from trailbench.corpus.structured.lines import Line

MOST_LINES, LONGEST_TITLE = 4, 240
_SCALES = r"thousands|millions|billions|milhares|milhões|bilhões|miles|millones|milliers|milliards|tausend|millionen"
_SCALE = re.compile(
    rf"(?:\b(?:in|em|en) (?:[A-Z]{{0,3}}[$€£] ?)?(?:{_SCALES}|million|billion)\b(?: (?:of|de) (?!shares)[\w.]+(?: dollars)?)?"
    rf"|(?<=\()(?:{_SCALES})\b|[A-Z]{{0,2}}[$€£] ?(?:{_SCALES}|million|billion|mil|m|bn|['’]?000s?)\b)",
    re.IGNORECASE,
)
_BRACKETS = re.compile(r"\([^()]*\)?")
_EXCEPT = re.compile(r"\b(?:except|exceto|excepto|sauf|außer|unless)\b(.*)", re.IGNORECASE)
_RATE = re.compile(r"\b(?:per|por|par|je|EPS|ratio|rate)\b", re.IGNORECASE)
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
    scales, exception = _SCALE.findall(units), _EXCEPT.search(units)
    if not scales or states_units(label):
        return ""
    stems = [word[:5].lower() for word in re.findall(r"\w{4,}", exception[1])] if exception else []
    if len(re.findall(_SCALES, units, re.IGNORECASE)) > 1 or any(stem in label.lower() for stem in stems):
        return units
    if _RATE.search(label):
        return units if exception else ""
    return str(scales[0][0].lower() + scales[0][1:] if scales[0][:2].istitle() and scales[0][1] != "$" else scales[0])


def find_title(above: list[Line], after: list[Line]) -> str:
    """A numbered caption on either side, or else the headings or the sentence just above. `above` is nearest first."""
    texts = [text_of(line) for line in above[:MOST_LINES]]
    for count, text in enumerate(texts, 1):
        if _CAPTION.match(text):
            return " ".join(reversed(texts[:count]))[:LONGEST_TITLE]
    if after and _CAPTION.match(text := text_of(after[0])):
        return text
    return _SENTENCE_END.split(" ".join(reversed(texts)))[-1][-LONGEST_TITLE:]
