"""How telling a question's words are, and which documents they name."""

import math
from collections import Counter

from trailbench.indexes.forest.catalogue import Forest
from trailbench.records.forests import Passport
from trailbench.text.terms import terms


def rarities(forest: Forest, text: str) -> dict[str, float]:
    """Return the rarity of each of the text's terms, by how few passports have it."""
    words = forest.search_words(text)
    rarity = {}
    for word, word_terms in zip(words, terms(words, forest.language), strict=True):
        for term in word_terms:
            rarity[term] = word_rarity(forest, word)
    return rarity


def word_rarity(forest: Forest, word: str) -> float:
    """Return a word's inverse document frequency among the passports."""
    node_count = forest.node(0).last + 1
    return math.log(1 + node_count / (1 + forest.frequency(word)))


def named_documents(forest: Forest, text: str, scope: Passport, rarity: dict[str, float]) -> dict[int, float]:
    """Score the documents whose names are in the text, from 0 to 1, by how surely those words are meant as a name."""
    matches = forest.named(text, scope)
    namesakes = Counter(name for name, _ in matches)
    # A name is certain if it is as rare as a word that only one passport has.
    certain_rarity = math.log(1 + (forest.node(0).last + 1) / 2)
    worth: dict[int, float] = {}
    for name, number in matches:
        is_part_of_longer_name = any(longer != name and f" {name} " in f" {longer} " for longer in namesakes)
        if is_part_of_longer_name:
            continue
        (name_terms,) = terms([name], forest.language)
        name_rarity = sum(rarity.get(term, 0.0) for term in sorted(set(name_terms)))
        worth[number] = min(1.0, name_rarity / certain_rarity) ** 2 / math.sqrt(namesakes[name])
    return worth
