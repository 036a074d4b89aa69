"""Searching for a question in the light of the conversation before it. Every retriever does it in this way."""

from collections import defaultdict
from collections.abc import Callable, Sequence

from trailbench.records.answers import Query
from trailbench.records.documents import Passage
from trailbench.text.follow_ups import content_terms, dependence, spelled_out
from trailbench.text.languages import Language

# The two rankings are compared to this depth.
DEPTH = 20
# The constant of reciprocal rank fusion. It is small, since only the first few results are read.
RANK_OFFSET = 2
# How much the search with the conversation counts, where the question's own counts as 1.
CONTEXT_WEIGHT = {"short": 1.5, "refers": 0.5, "whole": 0.5}
# The subject is the same if something found for a question has this share of the last question's words.
SAME_SUBJECT = 0.5


def standalone_question(query: Query, language: Language) -> str:
    """Return a question with the earlier ones that it needs, for a model or a rule that cannot be shown the turns."""
    if not query.history or dependence(query.text, language) == "whole":
        return query.text
    return _with_context(query, language)


def search_in_conversation(
    search: Callable[[str, int], Sequence[Passage]], query: Query, count: int, language: Language
) -> list[Passage]:
    """Return the best passages for a question. `search` takes a text and a count.

    A follow-up is searched for alone and joined to the earlier question, and the two rankings are fused. After a
    change of subject, the question is only searched for alone.
    """
    with_context = _with_context(query, language)
    if with_context == query.text:
        return list(search(query.text, count))
    leaning = dependence(query.text, language)
    if leaning == "fragment":
        return list(search(with_context, count))

    alone = search(query.text, max(count, DEPTH))
    if leaning == "whole" and not _keeps_the_subject(query, alone[:DEPTH], language):
        return list(alone[:count])
    in_context = search(with_context, max(count, DEPTH))

    scores: dict[Passage, float] = defaultdict(float)
    for weight, ranking in [(1.0, alone), (CONTEXT_WEIGHT[leaning], in_context)]:
        for rank, passage in enumerate(ranking[:DEPTH]):
            scores[passage] += weight / (RANK_OFFSET + rank)
    fused = sorted(scores, key=lambda passage: -scores[passage])
    further = in_context if leaning == "short" else alone
    return list(dict.fromkeys([*fused, *further]))[:count]


def _keeps_the_subject(query: Query, found: Sequence[Passage], language: Language) -> bool:
    """Say whether what a question finds by itself is also about the question before it."""
    earlier = content_terms(_earlier_questions(query)[-1], language)
    shared = (len(earlier & content_terms(passage.text, language)) for passage in found)
    return bool(earlier) and any(count >= SAME_SUBJECT * len(earlier) for count in shared)


def _with_context(query: Query, language: Language) -> str:
    return spelled_out(query.text, _earlier_questions(query), language)


def _earlier_questions(query: Query) -> list[str]:
    return [turn.content for turn in query.history if turn.role == "user"]
