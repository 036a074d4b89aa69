"""Summaries that need no model: a section's own opening words."""

import re
from collections.abc import Iterable

from trailbench.indexes.tree.wording import is_tabular

WORDS = 60
LONGEST_LINE = 800
# Matches " $ 1,200 (35)" in "Net sales $ 1,200 (35)".
_TRAILING_FIGURES = re.compile(r"(\s+[$€£%()\d,.—–-]+)+$")


def extract_summary(lines: Iterable[str]) -> str:
    """Return the first words of the lines. A table gives the names of its rows, which say more than its figures do."""
    words: list[str] = []
    for line in lines:
        line = line[:LONGEST_LINE]
        if is_tabular(line):
            row_name = _TRAILING_FIGURES.sub("", line)
            if any(character.isalpha() for character in row_name):
                words += f"{row_name};".split()
        else:
            words += line.split()
        if len(words) > WORDS:
            return " ".join(words[:WORDS]) + " …"
    return " ".join(words).rstrip(";")
