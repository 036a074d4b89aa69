"""Pooling what all systems read for a question, so that no system's evidence is favoured."""

from collections.abc import Sequence

from trailbench.judging.passages import passages_of
from trailbench.records.answers import Answer
from trailbench.storage import digest
from trailbench.text.languages import Language
from trailbench.text.terms import word_terms
from trailbench.text.tokens import clip, count_tokens

# Every passage is cut into pieces of this size, so that whole pages get no more room than short chunks.
PIECE_TOKENS = 250


def pool(asked: str, answers: Sequence[Answer], tokens: int, language: Language) -> list[str]:
    """Return up to `tokens` of the answers' passages. Each answer adds its best new piece in turn.

    The order of `answers` makes no difference, nor whose they are.
    """
    rankings = {digest(ranking): ranking for ranking in (_ranked_pieces(asked, answer, language) for answer in answers)}
    waiting = [rankings[key] for key in sorted(rankings)]
    pooled: list[str] = []
    while any(waiting):
        for ranking in filter(None, waiting):
            piece = ranking.pop(0)
            if any(piece in earlier for earlier in pooled):
                continue
            tokens -= count_tokens(piece)
            if tokens < 0:
                return pooled
            pooled.append(piece)
    return pooled


def _ranked_pieces(asked: str, answer: Answer, language: Language) -> list[str]:
    """Return the pieces of an answer's passages, first those with most words of the question and of that answer.

    Their own order would not do: an agent often reads the page that matters last.
    """
    wanted = set(word_terms(f"{asked} {answer.answer}", language))
    pieces = []
    for passage in passages_of(answer):
        rest = " ".join(passage.split())
        while rest:
            pieces.append(clip(rest, PIECE_TOKENS))
            rest = rest[len(pieces[-1]) :].lstrip()
    return sorted(dict.fromkeys(pieces), key=lambda piece: -len(wanted.intersection(word_terms(piece, language))))
