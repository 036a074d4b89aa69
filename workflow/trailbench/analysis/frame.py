"""A study's outcomes as one tidy DataFrame, with a row for each corpus, system, question and repeat.

docs/report.md explains some columns. pandas is imported only when a frame is made, since planning a run needs none.
"""

from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from typing import TYPE_CHECKING

from trailbench.analysis.costs import Costs
from trailbench.analysis.outcome import Outcome, compared, hops_of, unaffordable
from trailbench.analysis.success import Success

if TYPE_CHECKING:
    from pandas import DataFrame

COLUMN_TYPES = {
    "corpus": "str",
    "system": "str",
    "id": "str",
    "repeat": "int64",
    "question": "object",
    "gold_answer": "object",
    "answer": "object",
    "status": "str",
    "verdict": "str",
    "decided_by": "str",
    "reason": "object",
    "correctness": "float64",
    "success": "float64",
    "control": "bool",
    "compared": "bool",
    "cluster": "int64",
    "any_gold": "boolean",
    "all_gold": "boolean",
    "pages_read": "Int64",
    "tokens_read": "Int64",
    "hops_taken": "Int64",
    "calls": "Int64",
    "prompt_tokens": "Int64",
    "cached_tokens": "Int64",
    "completion_tokens": "Int64",
    "tokens": "Int64",
    "usd": "float64",
    "usd_discounted": "float64",
    "seconds": "float64",
    "search_seconds": "float64",
    "model_seconds": "float64",
    "busy_seconds": "float64",
    "document": "object",
    "kind": "object",
    "hops": "Int64",
    "conversation": "object",
}


def outcomes_frame(
    corpus: str,
    by_system: Mapping[str, list[Outcome]],
    clusters: Mapping[str, int],
    costs: Costs,
    scorers: Sequence[str],
) -> "DataFrame":
    """Return the frame of one corpus. After the fixed columns come one for each scorer, and the question file's."""
    import pandas

    unpaid = unaffordable(by_system)
    success = Success.among(chain(*compared(by_system).values()))
    rows = []
    for outcomes in by_system.values():
        for outcome in outcomes:
            question = outcome.question
            row: dict[str, object] = {
                "corpus": corpus,
                "compared": question.id not in unpaid and not outcome.left_out,
                "cluster": clusters[question.id],
                "success": success.of(outcome),
            }
            row |= _answer_columns(outcome) | _reading_columns(outcome) | _usage_columns(outcome, costs)
            row |= {scorer: score.value for scorer, score in outcome.scores.items()}
            row |= {_free_name(name, scorers): value for name, value in question.columns.items()}
            rows.append(row)

    types = COLUMN_TYPES | dict.fromkeys(scorers, "float64")
    columns = dict.fromkeys([*types, *(name for row in rows for name in row)])
    return pandas.DataFrame(rows, columns=list(columns)).astype(types)


def _answer_columns(outcome: Outcome) -> dict[str, object]:
    """Return what was asked and answered, and the verdict."""
    question = outcome.question
    return {
        "system": outcome.system,
        "id": question.id,
        "repeat": outcome.answer.repeat,
        "question": question.question,
        "gold_answer": question.answer,
        "answer": outcome.answer.answer,
        "status": outcome.answer.status,
        "verdict": outcome.judgment.verdict,
        "decided_by": outcome.judgment.by,
        "reason": outcome.judgment.reason,
        "correctness": None if question.answer is None else float(outcome.correct),
        "control": outcome.is_control,
        "document": question.document,
        "kind": question.kind,
        "hops": hops_of(question),
        "conversation": question.conversation,
    }


def _reading_columns(outcome: Outcome) -> dict[str, object]:
    """Return which pages were read, if that is known."""
    if not outcome.has_pages:
        return {}
    any_gold, all_gold = outcome.gold_read
    return {"any_gold": any_gold, "all_gold": all_gold, "pages_read": len(outcome.answer.read)}


def _usage_columns(outcome: Outcome, costs: Costs) -> dict[str, object]:
    """Return the answer's tokens, cost and time. Of a team's own system, only what it reported is known."""
    known: dict[str, object] = {
        "usd": costs.of_answer(outcome),
        "usd_discounted": costs.of_answer(outcome, discounted=True),
        "seconds": outcome.seconds,
    }
    if outcome.answer.reported:
        return known
    usage = outcome.answer.usage
    return known | {
        "tokens_read": outcome.answer.tokens_read,
        "hops_taken": outcome.hops_taken,
        "calls": usage.calls,
        "prompt_tokens": usage.prompt_tokens,
        "cached_tokens": usage.cached_tokens,
        "completion_tokens": usage.completion_tokens,
        "tokens": outcome.tokens,
        "search_seconds": outcome.search_seconds,
        "model_seconds": usage.seconds,
        "busy_seconds": usage.busy_seconds,
    }


def _free_name(column: str, scorers: Iterable[str]) -> str:
    """Return the name in the frame of a column of the question file, which must not replace one of ours."""
    return f"question.{column}" if column in COLUMN_TYPES or column in scorers else column
