"""Finding known names in a text, in one pass however many names there are."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import compress, count, pairwise

from trailbench.text.folding import fold

_WORD = re.compile(r"\w+")
_BETWEEN = re.compile(r"(\W+)")
_BETWEEN_ASCII = re.compile(_BETWEEN.pattern, re.ASCII)  # the same on such text, and quicker
LONGEST_NAME = 14


def name_key(name: str) -> str:
    return " ".join(_WORD.findall(fold(name)))


def phrases(text: str) -> Iterator[str]:
    """The key of every run of words that could be a name."""
    words = _WORD.findall(fold(text))
    for start in range(len(words)):
        for end in range(start + 1, min(start + LONGEST_NAME, len(words)) + 1):
            yield " ".join(words[start:end])


class Names:
    def __init__(self, names: Iterable[tuple[str, int]]) -> None:
        """From pairs of a name's key and its node."""
        self.nodes: defaultdict[str, list[int]] = defaultdict(list)
        self._lengths: dict[tuple[str, ...], set[int]] = {}
        """By a name's first two words."""
        for key, node in names:
            words = key.split()
            if 0 < len(words) <= LONGEST_NAME:
                self.nodes[key].append(node)
                self._lengths.setdefault(tuple(words[:2]), set()).add(len(words))

    def find(self, text: str) -> Iterator[tuple[str, int, int]]:
        """Each name's key with where it starts and ends. Of names that overlap, the longest."""
        folded = fold(text)
        pieces = (_BETWEEN_ASCII if folded.isascii() else _BETWEEN).split(folded)
        words = pieces[::2]
        # Nearly every word starts no name, and these two lines pass over those without a step of Python's.
        singles = compress(count(), map(self.nodes.__contains__, words))
        pairs = compress(count(), map(self._lengths.__contains__, pairwise(words)))
        free = start = counted = 0
        for index in sorted({*singles, *pairs}):
            lengths = sorted(self._lengths.get(tuple(words[index : index + 2]), ()), reverse=True)
            for length in (*lengths, 1) if index >= free else ():
                if index + length <= len(words) and (key := " ".join(words[index : index + length])) in self.nodes:
                    start += sum(map(len, pieces[counted : 2 * index]))
                    free, counted = index + length, 2 * index
                    yield key, start, start + sum(map(len, pieces[counted : 2 * free - 1]))
                    break
