"""Evidence as people type it: `5-7,12`, `pp. 5 and 6`, `report.pdf: 5; annex p. 2`, or a quotation."""

import json
import re
from typing import Any

LONGEST_RANGE = 20_000
_LABEL = r"(?:pages?|pgs?|pp?|p[aá]g(?:ina)?s?)\.?\s*=?\s*"
_RANGE = re.compile(r"(\d+)(?:\.0)?(?:\s*(?:[-‐‑–—−]|to)\s*(\d+))?", re.ASCII)
_SEPARATOR = re.compile(r"[,&\s]*(?:\band\b)?[,&\s]*")
_NAMED = re.compile(rf"(.+?)(?:\s*[:#]\s*(?:{_LABEL})?|[\s,(]+{_LABEL})(\d[^:#]*?)\)?", re.IGNORECASE)
_QUOTED = re.compile(r'(?:([^"“«]+?): ?)?["“«„「](.+)["”»“」]')
# Three words, or a phrase in a script that has no spaces.
_PROSE = re.compile(r"(?:[^\W\d_]{2,}[\W\d]+){2}[^\W\d_]{2}|[\u3040-\u9fff]{4}")
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|fev|abr|mai|ago|set|out|dez)[a-z]*\.?"
_DATE = re.compile(rf"\d{{4}}-(0\d|1[0-2])\b.*|\d+([-/.])\d+\2\d+.*|\d+[-/ ]{_MONTH}.*|{_MONTH}[-/ ]\d+", re.IGNORECASE)


def parse_citations(value: Any) -> list[Any] | None:
    """A `document`, where one is named, and a `page` for each page cited, or a `quote`."""
    if isinstance(value, str) and value.lstrip().startswith(("[", "{")):
        try:
            value = json.loads(value, parse_float=str)
        except json.JSONDecodeError as error:
            raise ValueError(f"the evidence `{value[:80]}` is not JSON ({error.msg}).") from None
    if value is None or value == "":
        return None
    return [page for item in (value if isinstance(value, list) else [value]) for page in _cited(item)]


def _cited(item: Any) -> list[Any]:
    if isinstance(item, dict):
        fields = {key.strip().lower(): value for key, value in item.items()}
        pages = fields.get("pages", fields.get("page"))
        if "pages" not in fields and (not isinstance(pages, str) or pages.isdecimal()):
            return [fields]
        return [page | {"document": fields.get("document")} for page in parse_citations(pages) or [{}]]
    if (text := " ".join(str(item).replace("\n", ";").split())).lower() == "none":
        return []
    if _DATE.fullmatch(text):
        raise ValueError(
            f"the pages `{text}` are a date, which is what a spreadsheet makes of a range such as 5-7. "
            "Format the column as text, and type them again."
        )
    if quoted := _QUOTED.fullmatch(" ".join(str(item).split())):
        return [{"document": quoted[1], "quote": quoted[2]}]
    cited, document = list[Any](), None
    for piece in filter(None, map(str.strip, text.split(";"))):
        if (numbers := _numbers(piece)) is None and (named := _NAMED.fullmatch(piece)):
            document, numbers = named[1], _numbers(named[2])
        if not numbers and not cited and _PROSE.search(text):
            return [{"quote": " ".join(str(item).split())}]
        if not numbers:
            raise ValueError(
                f"`{piece[:80]}` is not a list of pages. Write it as `5-7,12`, as `report.pdf: 5`, "
                "or as a quotation in quotation marks."
            )
        cited += [{"document": document, "page": number} for number in numbers]
    return cited


def _numbers(text: str) -> list[int] | None:
    text = re.sub(_LABEL, "", text, flags=re.IGNORECASE)
    if not all(map(_SEPARATOR.fullmatch, _RANGE.split(text)[::3])):
        return None
    numbers: list[int] = []
    for match in _RANGE.finditer(text):
        first, last = int(match[1]), int(match[2] or match[1])
        if not 1 <= first <= last <= first + LONGEST_RANGE:
            raise ValueError(f"`{match[0]}` is not a page or a range of pages. They count from 1, and upwards.")
        numbers += range(first, last + 1)
    return numbers
