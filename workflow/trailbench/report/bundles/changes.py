"""What changed from one run to another, and whether that is a loss."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import NamedTuple

import msgspec

from trailbench.layout import RESULTS, CorpusFiles
from trailbench.records.gold import Question
from trailbench.records.stored import Stored
from trailbench.report.bundles.allowed import label
from trailbench.report.bundles.contents import Bundle, BundledResult
from trailbench.report.bundles.figures import Figure, Sides, line_up, paired_figures
from trailbench.report.bundles.inputs import differing_inputs
from trailbench.report.formatting import MISSING
from trailbench.storage import read_lines

Lined = dict[tuple[str, str], Sides]
Texts = dict[tuple[str, str], str]


class Flip(NamedTuple):
    corpus: str
    system: str
    id: str
    question: str | None
    a: str
    b: str
    gold_page_read: str


class RunComparison:
    def __init__(self, a: Bundle, b: Bundle, systems: Sequence[str] = (), texts: Texts | None = None) -> None:
        """`texts` are the questions' own words, by corpus and id, where they are at hand."""
        self.a, self.b, self.sides = a, b, line_up(a, b, systems)
        self.inputs, self.figures = list(differing_inputs(a, b)), paired_figures(self.sides)
        self.flips = list(_flips(self.sides, texts or {}))

    @property
    def regressions(self) -> list[Figure]:
        return [each for each in self.figures if each.measure == "accuracy" and each.moved and each.b < each.a]

    def as_json(self) -> str:
        return msgspec.json.encode(
            {
                "version": Stored().version,
                "inputs": [dict(zip(("input", "a", "b"), each, strict=True)) for each in self.inputs],
                "figures": [asdict(each) | {"moved": each.moved} for each in self.figures],
                "regressions": self.regressions,
                "flips": [each._asdict() for each in self.flips],
            }
        ).decode()


def _flips(sides: Lined, texts: Texts) -> Iterator[Flip]:
    def outcome(result: BundledResult) -> str:
        return result.verdict if result.status == "ok" else f"error: {result.status}"

    for (corpus, system), both in sides.items():
        for a, b in both.pairs:
            if (
                (a.graded or b.graded)
                and not (a.left_out or b.left_out)
                and (a.verdict == "correct") != (b.verdict == "correct")
            ):
                read = {(True, True): "in both", (True, False): "in A", (False, True): "in B"}
                gold = MISSING if a.any_gold is None else read.get((a.any_gold, bool(b.any_gold)), "in neither")
                text = texts.get((corpus, a.id)) or texts.get((b.corpus, b.id))
                yield Flip(corpus, system, a.id, text, outcome(a), outcome(b), gold)


def question_texts(path: Path, bundle: Bundle) -> Texts:
    """A bundle has none, but a run's own folder does."""
    texts: Texts = {}
    for corpus in bundle.provenance.corpora:
        for file in (CorpusFiles(corpus, folder / corpus).questions for folder in (path, path / RESULTS)):
            if file.is_file() and file.resolve().is_relative_to(path.resolve()):
                texts |= {(corpus, label(each.id)): each.question for each in read_lines(file, Question)}
    return texts
