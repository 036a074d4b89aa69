"""How telling a question's words are, and which documents they name."""

import math

from trailbench.indexes.forest.catalogue import Forest
from trailbench.records.forests import Passport
from trailbench.text.terms import terms


def rarities(forest: Forest, text: str) -> dict[str, float]:
    """Of each term, by how few passports have it."""
    total, words = forest.node(0).last + 1, forest.search_words(text)
    return {
        stem: math.log(1 + total / (1 + forest.frequency(word)))
        for word, stems in zip(words, terms(words, forest.language), strict=True)
        for stem in stems
    }


def named_documents(forest: Forest, text: str, scope: Passport, rarity: dict[str, float]) -> dict[int, float]:
    """Each worth how surely those words make a name."""
    found = forest.named(text, scope)
    names = {name for name, _ in found}
    sure = math.log(1 + (forest.node(0).last + 1) / 2)
    worth: dict[int, float] = {}
    for name, number in found:
        if not any(f" {name} " in f" {other} " for other in names - {name}):
            namesakes = sum(other == name for other, _ in found)
            weight = sum(rarity.get(term, 0.0) for term in sorted(set(terms([name], forest.language)[0])))
            worth[number] = min(1.0, weight / sure) ** 2 / math.sqrt(namesakes)
    return worth
