"""Summaries that need no model: a section's own opening words."""

import re
from collections.abc import Iterable

from trailbench.indexes.tree.wording import is_tabular

WORDS = 60
LONGEST_LINE = 800
_TRAILING_FIGURES = re.compile(r"(\s+[$€£%()\d,.—–-]+)+$")


def extract_summary(lines: Iterable[str]) -> str:
    """The first words. Of a table, that is the names of its rows, which say more of it than its first figures do."""
    words: list[str] = []
    for line in lines:
        line = line[:LONGEST_LINE]
        name = _TRAILING_FIGURES.sub("", line)
        words += (f"{name};" if any(map(str.isalpha, name)) else "").split() if is_tabular(line) else line.split()
        if len(words) > WORDS:
            return " ".join(words[:WORDS]) + " …"
    return " ".join(words).rstrip(";")
