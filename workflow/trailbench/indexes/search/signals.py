"""Signals of relevance that come from a passage's own text. They need no index, so any retriever may use them."""

import re
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from trailbench.indexes.search.searcher import Searcher
from trailbench.indexes.tree.wording import is_tabular
from trailbench.models.billing.meter import Meter
from trailbench.records.documents import Passage

# A table of contents has this many entries, they are this share of its lines, and this share of them rise.
FEWEST_ENTRIES = 6
LEAST_ENTRY_SHARE = 0.35
LEAST_RISING_SHARE = 0.85
# Only this many of a searcher's best passages are reordered.
POOL = 60
# A passage that is all table rises from this many times as deep.
TABLE_LIFT = 8
# The page number at the end of an entry, as in "Risk factors ..... 12".
_ENTRY = re.compile(r"[^\W\d_][).]?(?:[ .·…]{3,}| )(\d{1,3})$", re.MULTILINE)
# The kind and number in "page 12", "Fig. 3" or "Table 2.1".
_POINTER = re.compile(r"\b(page|fig|table)(?:ure|\.)? *(\d{1,4}(?:\.\d{1,2})?)(?!\d)", re.IGNORECASE)


def table_share(text: str) -> float:
    """Return the share of the text's lines that are rows of a table.

    A table holds many facts in few words, so words and vectors both underrate it.
    """
    lines = text.split("\n")
    return sum(map(is_tabular, lines)) / len(lines)


def is_contents(text: str) -> bool:
    """Say whether the text is a table of contents: titles with rising page numbers.

    Such a page matches every question, and answers none.
    """
    numbers = [int(number) for number in _ENTRY.findall(text)]
    if len(numbers) < max(FEWEST_ENTRIES, LEAST_ENTRY_SHARE * text.count("\n")):
        return False
    if len(set(numbers)) < FEWEST_ENTRIES / 2:
        return False
    rises = sum(1 for earlier, later in pairwise(numbers) if earlier <= later)
    return rises >= LEAST_RISING_SHARE * (len(numbers) - 1)


def has_pointer(question: str) -> bool:
    """Say whether the question names a page, a figure or a table by its number."""
    return bool(_pointers(question))


def is_pointed_to(question: str, page: int, text: str) -> bool:
    """Say whether the question names this page, as counted or as printed, or a figure or table captioned on it."""
    for kind, number in _pointers(question):
        if kind.lower() == "page":
            first_line = text.partition("\n")[0]
            last_line = text.rpartition("\n")[2]
            if number in (str(page), first_line, last_line):
                return True
        else:
            caption = rf"^{kind}(?:ure|\.)? {re.escape(number)}(?!\.?\d)"
            if re.search(caption, text, re.IGNORECASE | re.MULTILINE):
                return True
    return False


@lru_cache(64)  # one question is compared with every page
def _pointers(question: str) -> list[tuple[str, str]]:
    """Return the kind and number of each page, figure or table that the question names."""
    return _POINTER.findall(question)


@dataclass(frozen=True)
class _PreferringTables:
    """A searcher that reorders the best passages of another, as `preferring_tables` describes."""

    searcher: Searcher

    def search(self, text: str, document: str | None, count: int, meter: Meter) -> list[Passage]:
        """Return the best passages first.

        Past the pool, passages keep their order, so asking for more never changes the first ones.
        """
        passages = self.searcher.search(text, document, max(count, POOL), meter)
        new_ranks: dict[Passage, float] = {}
        for rank, passage in enumerate(passages[:POOL], 1):
            if is_pointed_to(text, passage.page, passage.text):
                new_ranks[passage] = 0
            elif is_contents(passage.text):
                new_ranks[passage] = POOL
            else:
                new_ranks[passage] = rank / TABLE_LIFT ** table_share(passage.text)
        reordered = sorted(new_ranks, key=new_ranks.__getitem__)
        return [*reordered, *passages[POOL:]][:count]


def preferring_tables(searcher: Searcher, wanted: bool) -> Searcher:
    """If `wanted`, wrap the searcher so that it ranks as the scouts do.

    Tables and whatever the question points to go up, and contents pages go down.
    """
    return _PreferringTables(searcher) if wanted else searcher
