"""Finding known names in a text, in one pass however many names there are."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import compress, count, pairwise

from trailbench.records.forests import Passport
from trailbench.text.folding import fold

_WORD = re.compile(r"\w+")
_BETWEEN = re.compile(r"(\W+)")
_BETWEEN_ASCII = re.compile(_BETWEEN.pattern, re.ASCII)  # the same on such text, and quicker
LONGEST_NAME = 14


def name_key(name: str) -> str:
    """Return a name in the form in which names are compared: folded, with only single spaces between its words."""
    return " ".join(_WORD.findall(fold(name)))


def name_keys(node: Passport) -> set[str]:
    """Return the keys of a node's title and aliases."""
    return {name_key(name) for name in (node.title, *node.aliases.split("; ")) if name}


def phrases(text: str) -> Iterator[str]:
    """Yield the key of every run of words that could be a name."""
    words = _WORD.findall(fold(text))
    for start in range(len(words)):
        for end in range(start + 1, min(start + LONGEST_NAME, len(words)) + 1):
            yield " ".join(words[start:end])


class Names:
    """A set of names to find in texts, each with the nodes that have it."""

    def __init__(self, names: Iterable[tuple[str, int]]) -> None:
        """Take pairs of a name's key and its node."""
        self.nodes: defaultdict[str, list[int]] = defaultdict(list)
        self._lengths: dict[tuple[str, ...], set[int]] = {}
        """The lengths of names in words, under their first two words."""
        for key, node in names:
            words = key.split()
            if 0 < len(words) <= LONGEST_NAME:
                self.nodes[key].append(node)
                self._lengths.setdefault(tuple(words[:2]), set()).add(len(words))

    def find(self, text: str) -> Iterator[tuple[str, int, int]]:
        """Yield the key, start and end of each name in the text. Of names that overlap, the longest is taken."""
        folded = fold(text)
        between = _BETWEEN_ASCII if folded.isascii() else _BETWEEN
        pieces = between.split(folded)  # words and what lies between them, in turn
        words = pieces[::2]
        first_free = 0
        counted_pieces = 0
        start = 0
        for index in self._possible_starts(words):
            if index < first_free:
                continue
            lengths = sorted(self._lengths.get(tuple(words[index : index + 2]), ()), reverse=True)
            for length in (*lengths, 1):
                if index + length > len(words):
                    continue
                key = " ".join(words[index : index + length])
                if key in self.nodes:
                    first_free = index + length
                    start += sum(map(len, pieces[counted_pieces : 2 * index]))
                    counted_pieces = 2 * index
                    end = start + sum(map(len, pieces[counted_pieces : 2 * first_free - 1]))
                    yield key, start, end
                    break

    def _possible_starts(self, words: list[str]) -> list[int]:
        """Return the index of each word that is a name, or that begins one together with the next word."""
        # Nearly every word starts no name, and these two lines pass over those without a step of Python's.
        singles = compress(count(), map(self.nodes.__contains__, words))
        pairs = compress(count(), map(self._lengths.__contains__, pairwise(words)))
        return sorted({*singles, *pairs})
