"""What a passage's own text says of its worth, whatever the question. Any retriever may use it."""

import re
from itertools import pairwise

from trailbench.indexes.tree.wording import is_tabular

FEWEST_ENTRIES = 6
_ENTRY = re.compile(r"[^\W\d_][).]?(?:[ .·…]{3,}| )(\d{1,3})$", re.MULTILINE)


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
