"""The numbers that headings carry: "Chapter 3", "Item 7A.", "Art. 5º", "§ 12", "2.4.1", "IV."."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from trailbench.text.folding import fold

# From the widest division to the narrowest. An attachment follows the body of a document, in any order.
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
_COUNTS = [
    "one two three four five six seven eight nine ten eleven twelve",
    "primeiro segundo terceiro quarto quinto sexto setimo oitavo nono decimo",
    "primeira segunda terceira quarta quinta sexta setima oitava nona decima",
    "primero segundo tercero cuarto quinto sexto septimo octavo noveno",
    "primera segunda tercera cuarta quinta sexta septima octava novena",
    "primo secondo terzo quarto quinto sesto settimo ottavo",
    "prima seconda terza quarta quinta sesta settima ottava",
    "premier",
]
_SPELT = {word: number for words in _COUNTS for number, word in enumerate(words.split(), 1)}
LONGEST_LABEL = 80
_ROMAN = {"I": 1, "V": 5, "X": 10, "L": 50}
_WORDS = "|".join(map(re.escape, sorted(_SERIES_OF, key=len, reverse=True)))
# It is matched in folded text, which has neither case nor accents.
_WORDED = re.compile(
    rf"(?P<word>{_WORDS})(?P<gap>\s*)"
    rf"(?:(?P<figures>\d{{1,4}})(?:\.?[º°ª]|er)(?:-(?P<letter>[a-z])\b)?"
    rf"|(?P<number>\d{{1,3}}(?:\.\d{{1,3}})*[a-z]?|(?P<letters>[ivxl]{{1,7}}|[a-z])|{'|'.join(_SPELT)}))"
    r"(?:\s*\(\w{1,4}\))*(?:\s*[.:)\-–—][\s.:\-–—]*|\s+|$)"
)
_BARE = re.compile(
    r"(?:(?P<dotted>(?:\d{1,2}|[A-Z](?=\.\d))(?:\.\d{1,2})*)[.:]?|(?P<sign>[IVX]{1,5}|[A-Z])\.|\((?P<bracketed>\d{1,2})\))\s+[-–—]?\s*"
)
_REFERENCE = re.compile(rf"(?<!\w)({_WORDS})\s(\d{{1,3}}(?:\.\d{{1,3}})*[a-z]?|[ivxl]{{1,7}}|[a-z])(?![a-z\d])")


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


def references(text: str) -> Iterator[tuple[Label, tuple[int, int]]]:
    """Yield each label in running text, as in "see Note 12", with its span. An English one has a capital."""
    for match in _REFERENCE.finditer(fold(text)):
        cited = text[match.start() : match.end()]
        if match[1] in _TRANSLATED:
            cited = cited[0].upper() + cited[1:]
        if not cited[1:3].isupper() and (label := _worded(cited)):
            yield label, match.span()


def _worded(text: str) -> Label | None:
    match = None if text[:1].islower() else _WORDED.match(fold(text[:LONGEST_LABEL]))
    if not match:
        return None
    if match["letters"] and not text[slice(*match.span("letters"))].isupper():
        return None  # as in "Parts" and "Section a"
    if not match["gap"] and (match["number"] or "").isalpha() and match["letters"] not in ("i", "ii", "iii", "iv"):
        return None  # as in "NOTES" and "PARTE", but not in "PARTII", where a PDF has lost the space
    number = match["number"] or match["figures"] + (match["letter"] or "")
    series = _SERIES_OF[match["word"]]
    return Label(series, _SERIES[series][0], _value(number.upper()), number.count("."), match.end())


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
        return (_SPELT[number.lower()],)
    if number and set(number) <= _ROMAN.keys():
        digits = [_ROMAN[letter] for letter in number]
        return (sum(-digit if digit < after else digit for digit, after in zip(digits, [*digits[1:], 0], strict=True)),)
    return tuple(int(part) if part.isdigit() else ord(part.upper()) for part in re.findall(r"\d+|[A-Za-z]", number))
