"""From each system's scores to the claims that a study makes of them."""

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
class SystemScores:
    """Each system's score on each question, such as 0 for not right and 1 for right."""

    of: Mapping[str, Mapping[str, float]]
    clusters: Mapping[str, int]
    slack: float = 0.0

    def sample(self, system: str) -> Sample:
        """Return one system's scores."""
        scores = self.of[system]
        return Sample(list(scores.values()), [self.clusters[name] for name in scores], self.slack)

    def gaps(self, first: str, second: str) -> Sample:
        """Return the first system's lead over the second, on each question that both have."""
        a = self.of[first]
        b = self.of[second]
        shared = [name for name in a if name in b]
        return Sample([a[name] - b[name] for name in shared], [self.clusters[name] for name in shared], self.slack)


def compare_pairs(scores: SystemScores, baseline: str | None, controls: Collection[str] = ()) -> dict[Pair, Comparison]:
    """Test every pair that shares a question. Pairs with the baseline are one family, and those with a control one."""
    every_gap = {pair: scores.gaps(*pair) for pair in combinations(scores.of, 2)}
    gaps = {pair: sample for pair, sample in every_gap.items() if sample.values}

    def test_family(pairs: list[Pair]) -> dict[Pair, Comparison]:
        return dict(zip(pairs, compare([gaps[pair] for pair in pairs]), strict=True))

    other_controls = set(controls) - {baseline}
    with_baseline = test_family([pair for pair in gaps if baseline in pair and other_controls.isdisjoint(pair)])

    # The other pairs may use all of ALPHA only once some system is told from the baseline.
    gate = min((test.adjusted for test in with_baseline.values()), default=0.0)
    without_controls = {}
    for pair, test in test_family([pair for pair in gaps if set(controls).isdisjoint(pair)]).items():
        without_controls[pair] = replace(test, adjusted=min(max(test.adjusted, gate), test.adjusted / SPARE_ALPHA))

    with_controls = test_family([pair for pair in gaps if pair not in without_controls])
    return without_controls | with_controls | with_baseline


def beaten_by(system: str, pairs: Mapping[Pair, Comparison], candidates: Collection[str]) -> list[str]:
    """Return the candidates that are shown to be better than a system. One that nobody beats could be the best."""
    winners = []
    for pair, test in pairs.items():
        ahead, behind = pair if test.gaps.mean > 0 else pair[::-1]
        if test.conclusive and behind == system and ahead in candidates:
            winners.append(ahead)
    return winners


def margin_tail(systems: int) -> float:
    """Return each system's share of ALPHA, since any of them might be wrongly shown to be as good as the best."""
    return ALPHA / max(2, systems - 1)


def largest_loss(system: str, scores: SystemScores, candidates: Collection[str]) -> float:
    """Return an upper bound on how far a system is behind the best of the other candidates."""
    losses = []
    for other in set(candidates) - {system}:
        gaps = scores.gaps(other, system)
        losses.append(difference_interval(gaps, margin_tail(len(candidates)))[1] if gaps.values else 1.0)
    return max(losses)
