"""The numbers that headings carry: "Chapter 3", "Item 7A.", "Art. 5º", "§ 12", "2.4.1", "IV."."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from trailbench.text.folding import fold

# The ranks of labels, from the widest division to the narrowest. An attachment follows the body of a document, in any
# order. A BARE label is a number with no word, and all the others are called worded.
ATTACHMENT, PART, CHAPTER, SECTION, ARTICLE, BARE = range(6)
# Each series by its English word, with its rank and its words in the other languages, without accents.
# Of two series of one rank, the one that a document uses first is the wider.
_SERIES = {
    "annex": (ATTACHMENT, "anexo annexe anlage allegato bijlage"),
    "appendix": (ATTACHMENT, "apendice appendice anhang aanhangsel"),
    "attachment": (ATTACHMENT, ""),
    "exhibit": (ATTACHMENT, ""),
    "book": (PART, "livro libro livre buch boek"),
    "part": (PART, "parte partie teil deel"),
    "title": (PART, "titulo titre titel titolo"),
    "volume": (PART, "volumen tomo tome"),
    "chapter": (CHAPTER, "capitulo chapitre kapitel capitolo capo hoofdstuk"),
    "item": (CHAPTER, ""),
    "lesson": (CHAPTER, "licao leccion lecon lektion lezione"),
    "module": (CHAPTER, "modulo modul"),
    "unit": (CHAPTER, "unidade unidad unite unita"),
    "clause": (SECTION, "clausula clausola klausel clausule"),
    "note": (SECTION, "nota"),
    "rule": (SECTION, "regra regla regle regel regola"),
    "section": (SECTION, "secao seccao seccion abschnitt sezione afdeling sectie paragraaf"),
    # A contract's articles hold its sections, and a law's sections hold its articles.
    "article": (SECTION, "artigo articulo artikel articolo art. art"),
    "§": (ARTICLE, ""),
}
_TRANSLATED = {word: series for series, (_, words) in _SERIES.items() for word in words.split()}
_SERIES_OF = {series: series for series in _SERIES} | _TRANSLATED
_NUMBER_WORDS = [
    "one two three four five six seven eight nine ten eleven twelve",
    "primeiro segundo terceiro quarto quinto sexto setimo oitavo nono decimo",
    "primeira segunda terceira quarta quinta sexta setima oitava nona decima",
    "primero segundo tercero cuarto quinto sexto septimo octavo noveno",
    "primera segunda tercera cuarta quinta sexta septima octava novena",
    "primo secondo terzo quarto quinto sesto settimo ottavo",
    "prima seconda terza quarta quinta sesta settima ottava",
    "premier",
]
_SPELT = {word: number for words in _NUMBER_WORDS for number, word in enumerate(words.split(), 1)}
LONGEST_LABEL = 80
_ROMAN = {"I": 1, "V": 5, "X": 10, "L": 50}
_WORDS = "|".join(map(re.escape, sorted(_SERIES_OF, key=len, reverse=True)))
# Matches "item 7a. ", "art. 5º ", "chapter two: " and "section 3(b) " in folded text, which has no case or accents.
_WORDED = re.compile(
    rf"(?P<word>{_WORDS})(?P<gap>\s*)"
    rf"(?:(?P<ordinal>\d{{1,4}})(?:\.?[º°ª]|er)(?:-(?P<letter>[a-z])\b)?"
    rf"|(?P<number>\d{{1,3}}(?:\.\d{{1,3}})*[a-z]?|(?P<letters>[ivxl]{{1,7}}|[a-z])|{'|'.join(_SPELT)}))"
    r"(?:\s*\(\w{1,4}\))*(?:\s*[.:)\-–—][\s.:\-–—]*|\s+|$)"
)
# Matches "2.4.1 ", "A.1 ", "IV. ", "B. " and "(3) ".
_BARE = re.compile(
    r"(?:(?P<dotted>(?:\d{1,2}|[A-Z](?=\.\d))(?:\.\d{1,2})*)[.:]?|(?P<sign>[IVX]{1,5}|[A-Z])\.|\((?P<bracketed>\d{1,2})\))\s+[-–—]?\s*"
)
# Matches "note 12" and "annex b" anywhere in folded text.
_REFERENCE = re.compile(rf"(?<!\w)({_WORDS})\s(\d{{1,3}}(?:\.\d{{1,3}})*[a-z]?|[ivxl]{{1,7}}|[a-z])(?![a-z\d])")


@dataclass(frozen=True)
class Label:
    """The number that a heading starts with, and the series that the number belongs to."""

    series: str
    """An English word such as "chapter", or for a bare number its pattern: "1.", "A.", "I." or "(1)"."""
    rank: int
    number: tuple[int, ...]
    """The parts of the number, which sort in order: (2, 4, 1) for "2.4.1", and (7, 65) for "7A"."""
    depth: int
    """How many dots the number has."""
    length: int
    """How many characters the label takes at the start of its line."""


def parse_label(text: str) -> Label | None:
    """Return the label that the text starts with, if what follows could be a title."""
    label = _worded_label(text) or _bare_label(text)
    if label is None:
        return None
    rest = text[label.length :]
    if not rest or rest[0].isupper() or rest[0] in '[“"':
        return label
    if label.rank < BARE and rest[0].isdigit():
        return label
    return None


def references(text: str) -> Iterator[tuple[Label, tuple[int, int]]]:
    """Yield each label in running text, as in "see Note 12", with its span. An English one has a capital."""
    for match in _REFERENCE.finditer(fold(text)):
        cited = text[match.start() : match.end()]
        if match[1] in _TRANSLATED:
            cited = cited[0].upper() + cited[1:]
        in_capitals = cited[1:3].isupper()
        if in_capitals:
            continue
        label = _worded_label(cited)
        if label:
            yield label, match.span()


def _worded_label(text: str) -> Label | None:
    """Parse a label such as "Chapter 3" at the start of the text."""
    if text[:1].islower():
        return None
    match = _WORDED.match(fold(text[:LONGEST_LABEL]))
    if not match:
        return None
    if match["letters"] and not text[match.start("letters") : match.end("letters")].isupper():
        return None  # as in "Parts" and "Section a"
    runs_on_in_letters = not match["gap"] and (match["number"] or "").isalpha()
    if runs_on_in_letters and match["letters"] not in ("i", "ii", "iii", "iv"):
        return None  # as in "NOTES" and "PARTE", but not in "PARTII", where a PDF has lost the space
    number = match["number"]
    if not number:
        number = match["ordinal"] + (match["letter"] or "")
    series = _SERIES_OF[match["word"]]
    rank, _ = _SERIES[series]
    return Label(series, rank, _parse_number(number.upper()), number.count("."), match.end())


def _bare_label(text: str) -> Label | None:
    """Parse a label such as "2.4.1" at the start of the text, if something follows the label."""
    match = _BARE.match(text)
    if not match or match.end() == len(text):
        return None
    number = match["dotted"] or match["sign"] or match["bracketed"]
    if match["bracketed"]:
        series = "(1)"
    elif set(number) <= set("IVX"):
        series = "I."
    elif number[0].isalpha():
        series = "A."
    else:
        series = "1."
    # In a lettered series, "L" is a letter and no Roman numeral.
    parts = (ord(number[0]), *_parse_number(number[2:])) if series == "A." else _parse_number(number)
    return Label(series, BARE, parts, number.count("."), match.end())


def _parse_number(number: str) -> tuple[int, ...]:
    """Return the parts of a number that is spelt out, Roman, or made of digits and letters."""
    if number.lower() in _SPELT:
        return (_SPELT[number.lower()],)
    if number and set(number) <= _ROMAN.keys():
        return (_parse_roman(number),)
    parts = re.findall(r"\d+|[A-Za-z]", number)
    return tuple(int(part) if part.isdigit() else ord(part.upper()) for part in parts)


def _parse_roman(numeral: str) -> int:
    values = [_ROMAN[letter] for letter in numeral]
    total = 0
    for value, next_value in pairwise([*values, 0]):
        if value < next_value:
            total -= value
        else:
            total += value
    return total
