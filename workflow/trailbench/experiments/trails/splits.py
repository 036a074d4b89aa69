"""Splitting the questions into those that are learned from and those held out. Systems never see the splits."""

import random
from collections.abc import Sequence

from trailbench.experiments.trails.records import Split
from trailbench.records.documents import Page
from trailbench.records.gold import Question

# Where either split would be valid, every third question takes the rarer one.
RARER_SPLIT_EVERY = 3


def draw_splits(questions: Sequence[Question], seed: int) -> dict[str, Split]:
    """Assign each question to a split, and return the splits by question id.

    `repeated` questions are learned from. A `related` question shares a gold page with one of those, and an
    `unrelated` question shares none.
    """
    repeated_pages: set[Page] = set()
    unrelated_pages: set[Page] = set()
    by_wording: dict[tuple[str, str | None], Split] = {}
    on_repeated_pages = 0
    on_new_pages = 0
    for question in random.Random(seed).sample(questions, len(questions)):
        if _wording(question) in by_wording:
            continue  # the same question under another id is not held out
        pages = set(question.evidence or [])
        split: Split
        if pages & unrelated_pages:
            # Learning from this question would make an `unrelated` one related.
            split = "related" if pages & repeated_pages else "unrelated"
        elif pages & repeated_pages:
            on_repeated_pages += 1
            split = "repeated" if on_repeated_pages % RARER_SPLIT_EVERY == 0 else "related"
        else:
            on_new_pages += 1
            split = "unrelated" if on_new_pages % RARER_SPLIT_EVERY == 0 else "repeated"
        by_wording[_wording(question)] = split
        if split == "repeated":
            repeated_pages |= pages
        elif split == "unrelated":
            unrelated_pages |= pages
    return {question.id: by_wording[_wording(question)] for question in questions}


def _wording(question: Question) -> tuple[str, str | None]:
    """Return a key that is equal for the same question under two ids."""
    return question.question.casefold(), question.document
