"""Evidence as people type it: `5-7,12`, `pp. 5 and 6`, `report.pdf: 5; annex p. 2`, or a quotation."""

import json
import re
from typing import Any

LONGEST_RANGE = 20_000
# A word before page numbers, such as "pages", "pp." or "pág.".
_LABEL = r"(?:pages?|pgs?|pp?|p[aá]g(?:ina)?s?)\.?\s*=?\s*"
# "5", a spreadsheet's "5.0", "5-7" or "5 to 7".
_RANGE = re.compile(r"(\d+)(?:\.0)?(?:\s*(?:[-‐‑–—−]|to)\s*(\d+))?", re.ASCII)
_SEPARATOR = re.compile(r"[,&\s]*(?:\band\b)?[,&\s]*")
# A document and its pages: "report.pdf: 5", "report#page=5" or "annex (p. 2)".
_NAMED = re.compile(rf"(.+?)(?:\s*[:#]\s*(?:{_LABEL})?|[\s,(]+{_LABEL})(\d[^:#]*?)\)?", re.IGNORECASE)
# A quotation, perhaps after its document: report.pdf: "net sales rose".
_QUOTED = re.compile(r'(?:([^"“«]+?): ?)?["“«„「](.+)["”»“」]')
# Three words, or a phrase in a script that has no spaces.
_PROSE = re.compile(r"(?:[^\W\d_]{2,}[\W\d]+){2}[^\W\d_]{2}|[\u3040-\u9fff]{4}")
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|fev|abr|mai|ago|set|out|dez)[a-z]*\.?"
# "2024-05-07", "5/7/2024", "7-May" or "May-7".
_DATE = re.compile(rf"\d{{4}}-(0\d|1[0-2])\b.*|\d+([-/.])\d+\2\d+.*|\d+[-/ ]{_MONTH}.*|{_MONTH}[-/ ]\d+", re.IGNORECASE)


def parse_citations(value: Any) -> list[Any] | None:
    """Parse a question's evidence into a dict for each page or quotation, or None if the evidence is blank.

    Each dict has a `page` or a `quote`, and a `document` where one is named.
    """
    if isinstance(value, str) and value.lstrip().startswith(("[", "{")):
        try:
            value = json.loads(value, parse_float=str)
        except json.JSONDecodeError as error:
            raise ValueError(f"the evidence `{value[:80]}` is not JSON ({error.msg}).") from None
    if value is None or value == "":
        return None
    items = value if isinstance(value, list) else [value]
    citations = []
    for item in items:
        if isinstance(item, dict):
            citations += _parse_object(item)
        else:
            citations += _parse_text(str(item))
    return citations


def _parse_object(item: dict[str, Any]) -> list[Any]:
    """Parse a citation that is a JSON object. One that names several pages gives a citation for each."""
    fields = {key.strip().lower(): value for key, value in item.items()}
    pages = fields.get("pages", fields.get("page"))
    may_be_several = "pages" in fields or (isinstance(pages, str) and not pages.isdecimal())
    if not may_be_several:
        return [fields]
    # With no pages, one citation without a page is kept, for validation to refuse.
    citations = parse_citations(pages) or [{}]
    return [citation | {"document": fields.get("document")} for citation in citations]


def _parse_text(typed: str) -> list[Any]:
    """Parse a quotation, or lists of pages that semicolons or line breaks separate."""
    as_quotation = " ".join(typed.split())
    text = " ".join(typed.replace("\n", ";").split())
    if text.lower() == "none":
        return []
    if _DATE.fullmatch(text):
        raise ValueError(
            f"the pages `{text}` are a date, which is what a spreadsheet makes of a range such as 5-7. "
            "Format the column as text, and type them again."
        )
    quoted = _QUOTED.fullmatch(as_quotation)
    if quoted:
        document, quote = quoted.groups()
        return [{"document": document, "quote": quote}]

    citations: list[Any] = []
    # A document that one piece names holds for the pieces after it.
    document = None
    pieces = [piece.strip() for piece in text.split(";") if piece.strip()]
    for piece in pieces:
        numbers = _page_numbers(piece)
        if numbers is None:
            named = _NAMED.fullmatch(piece)
            if named:
                document, pages = named.groups()
                numbers = _page_numbers(pages)
        if not numbers and not citations and _PROSE.search(text):
            return [{"quote": as_quotation}]
        if not numbers:
            raise ValueError(
                f"`{piece[:80]}` is not a list of pages. Write it as `5-7,12`, as `report.pdf: 5`, "
                "or as a quotation in quotation marks."
            )
        citations += [{"document": document, "page": number} for number in numbers]
    return citations


def _page_numbers(text: str) -> list[int] | None:
    """Return each page of a list such as `pp. 5-7 and 12`, or None if the text is no such list."""
    text = re.sub(_LABEL, "", text, flags=re.IGNORECASE)
    # `split` also returns the pattern's two groups, so every third item is text between ranges.
    between_ranges = _RANGE.split(text)[::3]
    if not all(_SEPARATOR.fullmatch(gap) for gap in between_ranges):
        return None
    numbers: list[int] = []
    for match in _RANGE.finditer(text):
        first = int(match[1])
        last = int(match[2]) if match[2] else first
        if not 1 <= first <= last <= first + LONGEST_RANGE:
            raise ValueError(f"`{match[0]}` is not a page or a range of pages. They count from 1, and upwards.")
        numbers += range(first, last + 1)
    return numbers
