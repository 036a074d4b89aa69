"""From each system's marks to the claims that a study makes of them."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from itertools import combinations

from trailbench.stats.clustered import Sample
from trailbench.stats.independent import ALPHA
from trailbench.stats.paired import Comparison, compare, difference_interval

Pair = tuple[str, str]

# Until some system is told from the baseline, the other pairs get this share of ALPHA.
SPARE_ALPHA = 0.2


@dataclass(frozen=True)
class Marks:
    """Each system's mark on each question, from 0 for not right to 1 for right."""

    of: Mapping[str, Mapping[str, float]]
    clusters: Mapping[str, int]
    slack: float = 0.0

    def sample(self, system: str) -> Sample:
        marks = self.of[system]
        return Sample(list(marks.values()), [self.clusters[name] for name in marks], self.slack)

    def gaps(self, first: str, second: str) -> Sample:
        a, b = self.of[first], self.of[second]
        shared = [name for name in a if name in b]
        return Sample([a[name] - b[name] for name in shared], [self.clusters[name] for name in shared], self.slack)


def compare_pairs(marks: Marks, baseline: str | None, controls: Collection[str] = ()) -> dict[Pair, Comparison]:
    """Every pair that shares a question. Pairs with the baseline are one family, and so are pairs with a control."""
    gaps = {pair: sample for pair in combinations(marks.of, 2) if (sample := marks.gaps(*pair)).values}

    def family(pairs: list[Pair]) -> dict[Pair, Comparison]:
        return dict(zip(pairs, compare([gaps[pair] for pair in pairs]), strict=True))

    competing = [pair for pair in gaps if not set(pair) & set(controls)]
    first = family([pair for pair in gaps if baseline in pair and set(pair) & set(controls) <= {baseline}])
    gate = min((each.adjusted for each in first.values()), default=0.0)
    others = {
        pair: replace(each, adjusted=min(max(each.adjusted, gate), each.adjusted / SPARE_ALPHA))
        for pair, each in family(competing).items()
    }
    return others | family([pair for pair in gaps if pair not in others]) | first


def beaten_by(system: str, pairs: Mapping[Pair, Comparison], rivals: Collection[str]) -> list[str]:
    """The systems that nobody beats are those that could be the best."""
    shown = (pair if each.gaps.mean > 0 else pair[::-1] for pair, each in pairs.items() if each.conclusive)
    return [ahead for ahead, behind in shown if behind == system and ahead in rivals]


def margin_tail(systems: int) -> float:
    """Any of the others might be wrongly shown to be as good as the best, and they share ALPHA."""
    return ALPHA / max(2, systems - 1)


def largest_loss(system: str, marks: Marks, rivals: Collection[str]) -> float:
    """An upper bound on how far it is behind the best of the others."""
    gaps = (marks.gaps(other, system) for other in rivals if other != system)
    return max(difference_interval(each, margin_tail(len(rivals)))[1] if each.values else 1.0 for each in gaps)
