"""What a passage's own text says of its worth. Any retriever may use it, since it needs no index."""

import re
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from trailbench.indexes.search.searcher import Searcher
from trailbench.indexes.tree.wording import is_tabular
from trailbench.models.billing.meter import Meter
from trailbench.records.documents import Passage

FEWEST_ENTRIES = 6
POOL = 60
# A passage that is all table rises from this many times as deep.
TABLE_LIFT = 8
_ENTRY = re.compile(r"[^\W\d_][).]?(?:[ .·…]{3,}| )(\d{1,3})$", re.MULTILINE)
_PLACE = re.compile(r"\b(page|fig|table)(?:ure|\.)? *(\d{1,4}(?:\.\d{1,2})?)(?!\d)", re.IGNORECASE)


def table_share(text: str) -> float:
    """A table holds many facts in few words, so words and vectors both underrate it."""
    lines = text.split("\n")
    return sum(map(is_tabular, lines)) / len(lines)


def is_contents(text: str) -> bool:
    """Titles with rising page numbers. They match every question, and answer none."""
    numbers = list(map(int, _ENTRY.findall(text)))
    if len(numbers) < max(FEWEST_ENTRIES, 0.35 * text.count("\n")) or len(set(numbers)) < FEWEST_ENTRIES / 2:
        return False
    return sum(one <= other for one, other in pairwise(numbers)) >= 0.85 * (len(numbers) - 1)


def points_to_a_place(question: str) -> bool:
    """Say whether the question names a page, a figure or a table by its number."""
    return bool(_places(question))


def is_pointed_to(question: str, page: int, text: str) -> bool:
    """The question names its page, as counted or as printed, or a figure or table whose caption it has."""
    for kind, number in _places(question):
        if kind.lower() != "page":
            if re.search(rf"^{kind}(?:ure|\.)? {re.escape(number)}(?!\.?\d)", text, re.IGNORECASE | re.MULTILINE):
                return True
        elif number in (str(page), text.partition("\n")[0], text.rpartition("\n")[2]):
            return True
    return False


@lru_cache(64)
def _places(question: str) -> list[tuple[str, str]]:
    """One question is held against every page."""
    return _PLACE.findall(question)


@dataclass(frozen=True)
class _PreferringTables:
    searcher: Searcher

    def search(self, text: str, document: str | None, count: int, meter: Meter) -> list[Passage]:
        """Past the pool, passages keep their order, so asking for more never changes the first ones."""
        found = self.searcher.search(text, document, max(count, POOL), meter)
        depths = {
            each: POOL if is_contents(each.text) else rank / TABLE_LIFT ** table_share(each.text)
            for rank, each in enumerate(found[:POOL], 1)
        }
        depths |= {each: 0 for each in depths if is_pointed_to(text, each.page, each.text)}
        return [*sorted(depths, key=depths.__getitem__), *found[POOL:]][:count]


def preferring_tables(searcher: Searcher, wanted: bool) -> Searcher:
    """Tables go up, with what the question points to, and contents pages down, as they do for the scouts."""
    return _PreferringTables(searcher) if wanted else searcher
