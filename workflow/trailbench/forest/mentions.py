"""Finding known names in a text, in one pass however many names there are."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from trailbench.forest.folding import fold

_WORD = re.compile(r"\w+")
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
        self._lengths: dict[str, set[int]] = {}
        for key, node in names:
            words = key.split()
            if 0 < len(words) <= LONGEST_NAME:
                self.nodes[key].append(node)
                self._lengths.setdefault(" ".join(words[:2]), set()).add(len(words))
        self._first_words = {opening.partition(" ")[0] for opening in self._lengths}

    def find(self, text: str) -> Iterator[tuple[str, int, int]]:
        """Each name's key with where it starts and ends. Of names that overlap, the longest."""
        folded = fold(text)
        words = _WORD.findall(folded)
        spans: list[tuple[int, int]] = []
        free = 0
        for index in [index for index, word in enumerate(words) if word in self._first_words]:
            if index < free:
                continue
            for length in (*sorted(self._lengths.get(" ".join(words[index : index + 2]), ()), reverse=True), 1):
                if index + length <= len(words) and (key := " ".join(words[index : index + length])) in self.nodes:
                    spans = spans or [match.span() for match in _WORD.finditer(folded)]
                    free = index + length
                    yield key, spans[index][0], spans[free - 1][1]
                    break
