"""Which questions are learned from, and how the others stand to them. Systems never see this."""

import random
from collections.abc import Sequence

from trailbench.experiments.trails.records import Split
from trailbench.records.documents import Page
from trailbench.records.gold import Question


def draw_splits(questions: Sequence[Question], seed: int) -> dict[str, Split]:
    """`related` shares a gold page with a question that is learned from, and `unrelated` shares none."""
    learned: set[Page] = set()
    kept_apart: set[Page] = set()
    by_wording: dict[tuple[str, str | None], Split] = {}
    fresh = sharing = 0
    for question in random.Random(seed).sample(questions, len(questions)):
        pages, wording = set(question.evidence or []), (question.question.casefold(), question.document)
        if wording in by_wording:
            continue  # the same question under another id is not held out
        split: Split
        if pages & learned:
            split = "related" if pages & kept_apart or (sharing := sharing + 1) % 3 else "repeated"
        else:
            split = "repeated" if not pages & kept_apart and (fresh := fresh + 1) % 3 else "unrelated"
        by_wording[wording] = split
        learned |= pages if split == "repeated" else set()
        kept_apart |= pages if split == "unrelated" else set()
    return {question.id: by_wording[question.question.casefold(), question.document] for question in questions}
