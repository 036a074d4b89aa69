"""Finding the sentences of some passages that bear on a claim, and what of the claim they plainly lack."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from decimal import Decimal
from itertools import pairwise

from trailbench.judging.rules.figures import Figure, find_figures
from trailbench.judging.rules.words import normalise, tokens, words_of
from trailbench.text.figures import possible_sizes
from trailbench.text.folding import fold
from trailbench.text.languages import Language
from trailbench.text.sentences import sentence_spans
from trailbench.text.terms import common_terms, word_terms

# A premise has up to this many sentences and words. Entailment models are trained on short ones.
PREMISE_SENTENCES = 4
PREMISE_WORDS = 110
# A longer stretch with no full stop, such as a table, is cut into pieces of this many words.
LONGEST_SENTENCE = 60
# A claim is a copy of a sentence if this share of its terms stand in that sentence.
COPIED_SHARE = 0.75
# A word with a capital, such as "Lisbon" or "NASA".
_NAME = re.compile(r"(?<![\w'’-])[^\W\d_a-zà-ÿ][^\W\d_]{2,}")
# A few words before a colon, as they begin an item of a list.
_LABEL = re.compile(r"(?:[^\s:]+ ){0,4}[^\s:]+: +")


class Passages:
    """The sentences of the passages that one answer rests on."""

    def __init__(self, texts: Sequence[str], asked: str, language: Language) -> None:
        """`asked` is the question and the turns before it. An answer may repeat their words without evidence."""
        self._language = language
        self._words = words_of(language)
        self.sentences = list(dict.fromkeys(piece for text in texts for piece in _short_sentences(text)))
        self._terms = [set(self.terms_of(sentence)) for sentence in self.sentences]
        self._sentences_with = Counter(term for terms in self._terms for term in terms)

        whole = " ".join(self.sentences)
        self._known_terms = set(self._sentences_with) | set(self.terms_of(asked))
        self._pairs = set(pairwise(self.terms_of(whole)))
        self._folded = fold(f"{whole} {asked}")
        self._asked = asked
        self._figures = _Figures(f"{whole}\n{asked}", language)

    def terms_of(self, text: str) -> list[str]:
        """Return the stems of a text's content words, in order."""
        common = common_terms(self._language)
        return [term for term in word_terms(text, self._language) if term not in common]

    def premise(self, claim: str) -> str:
        """Return the few sentences that between them have most of a claim's terms, in the passages' order."""
        uncovered = set(self.terms_of(claim))
        chosen: list[int] = []
        length = 0
        while self.sentences and len(chosen) < PREMISE_SENTENCES:
            best = self._best_sentence(uncovered)
            length += len(self.sentences[best].split())
            if chosen and (not uncovered & self._terms[best] or length > PREMISE_WORDS):
                break
            chosen.append(best)
            uncovered -= self._terms[best]
        return " ".join(self.sentences[number] for number in sorted(chosen))

    def term_share(self, claim: str) -> float:
        """Return the share of a claim's terms that the passages or the question have."""
        terms = self.terms_of(claim)
        if not terms:
            return float(fold(claim).strip(" .") in self._folded)
        return sum(term in self._known_terms for term in terms) / len(terms)

    def phrase_share(self, claim: str) -> float:
        """Return the share of a claim's neighbouring terms that are also neighbours in the passages."""
        pairs = list(pairwise(self.terms_of(claim)))
        return sum(pair in self._pairs for pair in pairs) / len(pairs) if pairs else self.term_share(claim)

    def fault(self, claim: str) -> str | None:
        """Name a figure, a name or a negation of a claim that the passages do not bear out, if there is one."""
        source = self._copied_from(claim)
        figures = self._figures if source is None else _Figures(f"{source}\n{self._asked}", self._language)
        where = "the passages" if source is None else "the sentence that it copies"
        for figure in find_figures(normalise(claim), self._words):
            if not figures.has(figure):
                return f"{figure.digits} is not in {where}"

        for name in _names(claim):
            if fold(name) not in self._folded and not set(self.terms_of(name)) <= self._known_terms:
                return f"{name} is not in the passages"
        if source is not None:
            added = _capitalised_only_in(claim, source, self._language)
            removed = _capitalised_only_in(source, claim, self._language)
            if added and removed:
                return f"the sentence that it copies has {removed[0]} for {added[0]}"
        if source is not None and self._negations(claim) != self._negations(source):
            return "the sentence that it copies says the opposite"
        return None

    def is_nearly_copied(self, claim: str) -> bool:
        """Say whether a claim has most of the words of one sentence, and few others."""
        return self._copied_from(claim) is not None

    def _best_sentence(self, terms: set[str]) -> int:
        """Return the number of the sentence with most of these terms. Rare ones count more; of equals, the shortest."""

        def worth(number: int) -> tuple[float, int]:
            shared = terms & self._terms[number]
            return math.fsum(1 / math.sqrt(self._sentences_with[term]) for term in shared), -len(self._terms[number])

        return max(range(len(self.sentences)), key=worth)

    def _copied_from(self, claim: str) -> str | None:
        """Return the sentence of which a claim is a near copy, word for word, if there is one."""
        words = Counter(tokens(normalise(claim)))
        best_share = 0.0
        source = None
        for sentence in self.sentences if words.total() >= 4 else []:
            its_words = Counter(tokens(normalise(sentence)))
            share = (words & its_words).total() / max(words.total(), its_words.total())
            if share > best_share:
                best_share = share
                source = sentence
        return source if best_share >= COPIED_SHARE else None

    def _negations(self, text: str) -> bool:
        """Say whether a text has an odd number of negations."""
        return len(self._words["negation"].findall(normalise(text))) % 2 == 1


class _Figures:
    """The figures of a text, to look a claim's figures up in."""

    def __init__(self, text: str, language: Language) -> None:
        words = words_of(language)
        plain = normalise(text)
        self._figures = find_figures(plain, words)
        self._sizes = {Decimal(str(size)) for size in possible_sizes(text, language)}
        self._sizes |= {Decimal(words.counts[word]) for word in tokens(plain) if word in words.counts}

    def has(self, figure: Figure) -> bool:
        """Say whether the text has this figure, or one that gives it when rounded or written at another scale."""
        if figure.size in self._sizes:
            alike = [stated for stated in self._figures if stated.size == figure.size]
            has_other_scale = figure.scale and alike and all(other.scale not in (None, figure.scale) for other in alike)
            return not has_other_scale
        half_a_step = Decimal(1).scaleb(int(figure.size.as_tuple().exponent)) / 2
        # A table in thousands or millions prints its figures with no scale.
        shifts = (0, 3, 6, 9) if figure.scale else (0,)
        for size in self._sizes:
            if any(abs(size.scaleb(-shift) - figure.size) <= half_a_step for shift in shifts):
                return True
        amount = figure.size.scaleb(figure.scale or 0)
        return any(stated.size.scaleb(stated.scale or 0) == amount for stated in self._figures)


def _names(claim: str) -> list[str]:
    """Return the words with a capital that their place does not explain, as in a label or after a colon."""
    label = _LABEL.match(claim)
    text = claim[label.end() :] if label else claim
    return [name[0] for name in _NAME.finditer(text, 1) if not text[: name.start()].rstrip().endswith(tuple('.:"“'))]


def _capitalised_only_in(text: str, other: str, language: Language) -> list[str]:
    """Return the uncommon words with a capital that one text has, and the other lacks in any form."""
    known = set(word_terms(other, language)) | common_terms(language)
    return [name for name in _NAME.findall(text) if not set(word_terms(name, language)) <= known]


def _short_sentences(text: str) -> list[str]:
    """Cut a passage into sentences. A line that only wraps, as in a PDF, does not end one."""
    unwrapped = re.sub(r"(?<=[^\s.!?:])[ \t]*\n(?=[a-zà-ÿ])", " ", text)
    sentences = []
    for start, end in sentence_spans(unwrapped):
        words = unwrapped[start:end].split()
        sentences += [
            " ".join(words[first : first + LONGEST_SENTENCE]) for first in range(0, len(words), LONGEST_SENTENCE)
        ]
    return sentences
