"""Find what changed from one run to another, and whether accuracy fell."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import NamedTuple

import msgspec

from trailbench.layout import RESULTS, CorpusFiles
from trailbench.records.gold import Question
from trailbench.records.stored import Stored
from trailbench.report.bundles.allowed import public_id
from trailbench.report.bundles.contents import Bundle, BundledResult
from trailbench.report.bundles.figures import MatchedResults, PairedFigure, match_results, paired_figures
from trailbench.report.bundles.inputs import differing_inputs
from trailbench.report.formatting import MISSING
from trailbench.storage import read_lines

QuestionTexts = dict[tuple[str, str], str]
"""The text of each question, by its corpus and id."""


class Flip(NamedTuple):
    """A question that a system answered correctly in only one of two runs."""

    corpus: str
    system: str
    id: str
    question: str | None
    a: str
    """The verdict or the error in run A."""
    b: str
    """The verdict or the error in run B."""
    gold_page_read: str


class RunComparison:
    """The inputs that differ between runs A and B, their paired figures, and the questions that flipped."""

    def __init__(self, a: Bundle, b: Bundle, systems: Sequence[str] = (), texts: QuestionTexts | None = None) -> None:
        """Compare the named systems, or else all. `texts` gives the questions' own words, where they are known."""
        self.a = a
        self.b = b
        self.matched = match_results(a, b, systems)
        self.inputs = list(differing_inputs(a, b))
        self.figures = paired_figures(self.matched)
        self.flips = list(_flips(self.matched, texts or {}))

    @property
    def regressions(self) -> list[PairedFigure]:
        """Return the accuracies that fell by more than chance."""
        accuracies = [figure for figure in self.figures if figure.measure == "accuracy"]
        return [figure for figure in accuracies if figure.moved and figure.b < figure.a]

    def as_json(self) -> str:
        """Return the comparison as `trailbench compare --json` prints it."""
        content = {
            "version": Stored().version,
            "inputs": [difference._asdict() for difference in self.inputs],
            "figures": [asdict(figure) | {"moved": figure.moved} for figure in self.figures],
            "regressions": self.regressions,
            "flips": [flip._asdict() for flip in self.flips],
        }
        return msgspec.json.encode(content).decode()


def _flips(matched: MatchedResults, texts: QuestionTexts) -> Iterator[Flip]:
    for (corpus, system), results in matched.items():
        for a, b in results.pairs:
            if _flipped(a, b):
                text = texts.get((corpus, a.id)) or texts.get((b.corpus, b.id))
                yield Flip(corpus, system, a.id, text, _outcome(a), _outcome(b), _where_gold_was_read(a, b))


def _flipped(a: BundledResult, b: BundledResult) -> bool:
    """Say whether a question counts in both runs, and was answered correctly in only one."""
    if a.left_out or b.left_out:
        return False
    return (a.graded or b.graded) and a.correct != b.correct


def _outcome(result: BundledResult) -> str:
    return result.verdict if result.status == "ok" else f"error: {result.status}"


def _where_gold_was_read(a: BundledResult, b: BundledResult) -> str:
    """Return a few words on which of the runs read a gold page."""
    if a.any_gold is None:
        return MISSING
    if a.any_gold and b.any_gold:
        return "in both"
    if a.any_gold:
        return "in A"
    if b.any_gold:
        return "in B"
    return "in neither"


def question_texts(path: Path, bundle: Bundle) -> QuestionTexts:
    """Return the questions' texts if `path` is a run's working folder or results folder. A bundle holds none."""
    texts: QuestionTexts = {}
    for corpus in bundle.provenance.corpora:
        for folder in (path, path / RESULTS):
            file = CorpusFiles(corpus, folder / corpus).questions
            # The corpus's name comes from the bundle, and must not lead outside the folder.
            if file.is_file() and file.resolve().is_relative_to(path.resolve()):
                for question in read_lines(file, Question):
                    texts[corpus, public_id(question.id)] = question.question
    return texts
