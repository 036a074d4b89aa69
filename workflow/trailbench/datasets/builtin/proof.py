"""Proves, from the text of the pages, that a multi-hop question has no shortcut."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

Place = tuple[str, int]  # A document's id, and a page from 1.


@dataclass(frozen=True)
class Branch:
    """The pages from the clue to one part of the answer.

    `bridges` holds, for each step, the names of what joins its two pages. `value` is the answer as a page would print
    it, and `computed` says that it is a sum or a count, which no page need print.
    """

    places: tuple[Place, ...]
    bridges: tuple[tuple[str, ...], ...]
    value: str
    computed: bool


@dataclass(frozen=True)
class Chain:
    """A question. `clues` holds each wording of its clue."""

    id: str
    question: str
    answer: str
    clues: tuple[str, ...]
    branches: tuple[Branch, ...]


def prove(chains: Iterable[Chain], pages: Mapping[Place, str]) -> None:
    """Raise ValueError at the first question that has a shortcut, or whose pages do not lead to its answer."""
    flat = {place: _flat(text) for place, text in pages.items()}
    for chain in chains:
        if flaw := _flaw(chain, flat):
            raise ValueError(f"The multi-hop question {chain.id} is unsound: {flaw}.")


def holds(text: str, phrases: Iterable[str]) -> bool:
    """Whether any phrase is in the text as whole words, whatever the case and the line breaks."""
    return _holds(_flat(text), [_flat(phrase) for phrase in phrases])


def _flaw(chain: Chain, pages: Mapping[Place, str]) -> str | None:
    clues = [_flat(clue) for clue in chain.clues]
    starts = [place for place, text in pages.items() if _holds(text, clues)]
    if not holds(chain.question, clues):
        return "it does not give its clue"
    for branch in chain.branches:
        if both := [place for place in starts if holds(pages[place], [branch.value])]:
            return f"{both[0]} holds both its clue and its answer"
        if starts != [branch.places[0]]:
            return f"its clue should be on {branch.places[0]} alone, but is on {starts}"
        if holds(chain.question, [name for bridge in branch.bridges for name in bridge]):
            return "it names a middle link"
        if holds(chain.question, [branch.value]):
            return "it gives its own answer"
        for step, bridge in zip(pairwise(branch.places), branch.bridges, strict=True):
            if not all(holds(pages[place], bridge) for place in step):
                return f"nothing leads from {step[0]} to {step[1]}"
        if not branch.computed and not holds(pages[branch.places[-1]], [branch.value]):
            return f"its answer is not on {branch.places[-1]}"
    return None


def _holds(text: str, phrases: Sequence[str]) -> bool:
    # The plain search first, since it rules out nearly every page far sooner than the pattern does.
    return any(phrase in text and re.search(rf"(?<!\w){re.escape(phrase)}(?!\w)", text) for phrase in phrases)


def _flat(text: str) -> str:
    return " ".join(text.lower().split())
