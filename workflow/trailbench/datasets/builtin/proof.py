"""Proves, from the text of the pages, that a multi-hop question has no shortcut."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

PageKey = tuple[str, int]  # A document's id, and a page from 1.


@dataclass(frozen=True)
class Branch:
    """The pages from the clue to one part of the answer.

    `bridges` holds, for each step, the names of what joins its two pages. `value` is the answer as a page would print
    it, and `computed` says that it is a sum or a count, which no page need print.
    """

    pages: tuple[PageKey, ...]
    bridges: tuple[tuple[str, ...], ...]
    value: str
    computed: bool


@dataclass(frozen=True)
class Chain:
    """A multi-hop question, with a branch for each part of its answer. `clues` holds each wording of its clue."""

    id: str
    question: str
    answer: str
    clues: tuple[str, ...]
    branches: tuple[Branch, ...]


def prove(chains: Iterable[Chain], pages: Mapping[PageKey, str]) -> None:
    """Raise ValueError at the first question that has a shortcut, or whose pages do not lead to its answer."""
    flattened = {page: _flatten(text) for page, text in pages.items()}
    for chain in chains:
        flaw = _flaw(chain, flattened)
        if flaw:
            raise ValueError(f"The multi-hop question {chain.id} is unsound: {flaw}.")


def holds(text: str, phrases: Iterable[str]) -> bool:
    """Say whether any phrase is in the text as whole words, whatever the case and the line breaks."""
    return _holds_flattened(_flatten(text), [_flatten(phrase) for phrase in phrases])


def _flaw(chain: Chain, texts: Mapping[PageKey, str]) -> str | None:
    """Describe the first thing that is wrong with a question, if any. `texts` holds each page, flattened."""
    clues = [_flatten(clue) for clue in chain.clues]
    if not holds(chain.question, clues):
        return "it does not give its clue"
    clue_pages = [page for page, text in texts.items() if _holds_flattened(text, clues)]
    for branch in chain.branches:
        flaw = _branch_flaw(branch, chain.question, clue_pages, texts)
        if flaw:
            return flaw
    return None


def _branch_flaw(branch: Branch, question: str, clue_pages: list[PageKey], texts: Mapping[PageKey, str]) -> str | None:
    """Describe the first shortcut or gap in one branch of a question, if any."""
    first_page = branch.pages[0]
    last_page = branch.pages[-1]
    for page in clue_pages:
        if holds(texts[page], [branch.value]):
            return f"{page} holds both its clue and its answer"
    if clue_pages != [first_page]:
        return f"its clue should be on {first_page} alone, but is on {clue_pages}"
    if any(holds(question, bridge) for bridge in branch.bridges):
        return "it names a middle link"
    if holds(question, [branch.value]):
        return "it gives its own answer"
    for (page, next_page), bridge in zip(pairwise(branch.pages), branch.bridges, strict=True):
        if not holds(texts[page], bridge) or not holds(texts[next_page], bridge):
            return f"nothing leads from {page} to {next_page}"
    if not branch.computed and not holds(texts[last_page], [branch.value]):
        return f"its answer is not on {last_page}"
    return None


def _holds_flattened(text: str, phrases: Sequence[str]) -> bool:
    """Do as `holds` does, for a text and phrases that are already flattened."""
    # The plain search first, since it rules out nearly every page far sooner than the pattern does.
    return any(phrase in text and re.search(rf"(?<!\w){re.escape(phrase)}(?!\w)", text) for phrase in phrases)


def _flatten(text: str) -> str:
    """Put a text in lower case, on one line, with single spaces."""
    return " ".join(text.lower().split())
