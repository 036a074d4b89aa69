"""Why an answer was not right, as far as its gold pages and its trace show."""

from typing import Literal

from trailbench.analysis.likeness import words_of
from trailbench.analysis.outcome import Outcome
from trailbench.datasets.questions.evidence import every_gold_page
from trailbench.documents.library import Library
from trailbench.documents.pictures.marking import FIGURE
from trailbench.records.documents import Page
from trailbench.records.gold import Question
from trailbench.systems.base.showing import split_at_headings

Diagnosis = Literal["not_found", "found_in_part", "unreadable", "misread", "not_known"]


def diagnose(outcome: Outcome, library: Library) -> Diagnosis:
    """Say why an answer that was not right failed. It is `misread` only if its evidence is known to have been shown."""
    question = outcome.question
    answer = outcome.answer
    if answer.status == "unreadable_document":
        return "unreadable"
    is_unjudged = question.answer is not None and outcome.judgment.verdict == "unjudged"
    if answer.status != "ok" or is_unjudged or not question.evidence or not outcome.has_pages:
        return "not_known"

    seen_as_images = {page for step in answer.trace for page in step.images}
    # A team's own system has read the files in its own way.
    if not answer.reported and any(
        _is_unreadable(page, question, library, seen_as_images) for page in question.evidence
    ):
        return "unreadable"

    any_read, all_read = outcome.gold_read
    if not any_read:
        return "not_found"
    if not all_read:
        return "found_in_part"
    if answer.reported and not answer.reported.passages:
        return "not_known"
    return _by_what_was_shown(outcome, library, seen_as_images)


def _is_unreadable(page: Page, question: Question, library: Library, seen_as_images: set[Page]) -> bool:
    """Say whether a gold page has no text for any search to find, and was not shown as an image either."""
    if page in seen_as_images or page.document in question.whole:
        return False
    text = library.known_text(page)
    return text is not None and not text.replace(FIGURE, "").strip()


def _by_what_was_shown(outcome: Outcome, library: Library, seen_as_images: set[Page]) -> Diagnosis:
    """Tell a misreading from the reading of some other part of the gold pages."""
    question = outcome.question
    texts = {page: library.known_text(page) or "" for page in every_gold_page(question, library)}
    on_the_pages = words_of("\n".join(texts.values()))
    in_images = [text for page, text in texts.items() if page in seen_as_images]
    shown = words_of("\n".join([*_shown_of_gold_pages(outcome), *in_images]))

    # An answer that is not printed, such as a ratio, may rest on any part of the pages.
    key_words = _key_words(question)
    needed = key_words if key_words and key_words <= on_the_pages else on_the_pages
    if needed <= shown:
        return "misread"
    # A team's own passages may differ from our text only in how the file was read.
    return "not_known" if outcome.answer.reported and needed != key_words else "found_in_part"


def _key_words(question: Question) -> set[str]:
    """Return what marks the evidence: the words of its quotations, or the answer's figures, or the answer's words."""
    if question.quotations:
        return words_of(" ".join(quotation.text for quotation in question.quotations))
    words = words_of(question.answer or "") - words_of(question.question)
    figures = {word for word in words if word[0].isdigit()}
    return figures or words


def _shown_of_gold_pages(outcome: Outcome) -> list[str]:
    """Return the texts that reached the model from gold pages. Where a text names no page, all of it counts."""
    if outcome.answer.reported:
        return outcome.answer.reported.passages or []
    texts = []
    for step in outcome.answer.trace:
        if any(map(outcome.question.is_gold, step.read)):
            for page, text in split_at_headings(step.observation):
                if page is None or outcome.question.is_gold(page):
                    texts.append(text.replace("\\n", " "))  # the PageIndex SDK shows pages as JSON
    return texts
