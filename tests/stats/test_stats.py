from collections import defaultdict

import numpy as np
import pytest
from scipy import stats as scipy_stats
from statsmodels.stats.contingency_tables import mcnemar as reference_mcnemar
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.proportion import proportion_confint

from simulated_studies import Design
from trailbench.stats import (
    Sample,
    compare,
    components,
    holm,
    mcnemar,
    mean_interval,
    quantile_interval,
    share_interval,
    wilson,
)
from trailbench.stats.independent import smallest_significant_lead
from trailbench.stats.power import detectable_difference
from trailbench.stats.prediction_powered import rectified, slack
from trailbench.stats.ranking import compare_pairs


def test_wilson_agrees_with_statsmodels():
    for trials in (1, 2, 7, 46, 150):
        for successes in range(trials + 1):
            expected = proportion_confint(successes, trials, method="wilson")
            assert wilson(successes, trials) == pytest.approx(expected, abs=1e-12)


def test_mcnemar_gives_the_worked_values():
    assert (mcnemar(3, 0), mcnemar(4, 0), mcnemar(0, 0)) == (0.25, 0.125, 1.0)


def test_mcnemar_agrees_with_statsmodels():
    for first, second in [(a, b) for a in range(12) for b in range(12)] + [(700, 600)]:
        assert mcnemar(first, second) == pytest.approx(reference_mcnemar([[5, first], [second, 5]], exact=True).pvalue)


def test_holm_agrees_with_statsmodels():
    random = np.random.default_rng(0)
    for size in range(1, 8):
        p_values = list(np.round(random.uniform(0, 0.4, size), 2))
        assert holm(p_values) == pytest.approx(multipletests(p_values, method="holm")[1])


@pytest.mark.parametrize(("discordant", "comparisons", "lead"), [(0, 1, 6), (4, 1, 6), (0, 10, 9), (20, 1, 10)])
def test_smallest_lead_is_significant_and_no_smaller_one_is(discordant, comparisons, lead):
    assert smallest_significant_lead(discordant, comparisons) == lead
    total = max(discordant, lead)
    wins = (total + lead) // 2
    assert scipy_stats.binomtest(wins, total).pvalue * comparisons < 0.05
    assert scipy_stats.binomtest(wins - 1, total).pvalue * comparisons >= 0.05


def test_flipping_single_questions_is_mcnemars_test():
    for won, lost in [(0, 0), (3, 0), (6, 0), (9, 2), (30, 31), (700, 600)]:
        leads = [1] * won + [-1] * lost + [0] * 5
        assert compare([Sample(leads, range(len(leads)))])[0].p == pytest.approx(mcnemar(won, lost))


@pytest.mark.parametrize("whole", [True, False])
@pytest.mark.parametrize(("clusters", "tolerance"), [(9, 1e-9), (16, 0.015)])
def test_flipping_clusters_agrees_with_scipy(clusters, tolerance, whole):
    gaps = np.random.default_rng(2).normal(0.3, 2, (clusters, 3))
    gaps = gaps.round() if whole else gaps
    expected = scipy_stats.permutation_test((gaps.sum(axis=1),), np.sum, permutation_type="samples", n_resamples=np.inf)
    sample = Sample(gaps.ravel(), np.repeat(range(clusters), 3))
    assert compare([sample])[0].p == pytest.approx(expected.pvalue, abs=tolerance)


def test_an_interval_is_what_the_test_does_not_reject():
    generator = np.random.default_rng(1)
    clusters = np.repeat(range(10), generator.integers(1, 6, 10))
    gaps = generator.normal(1, 2, len(clusters))
    low, high = mean_interval(Sample(gaps, clusters))
    shifts = (low - 1e-4, low + 1e-4, high - 1e-4, high + 1e-4)
    assert [compare([Sample(gaps - shift, clusters)])[0].conclusive for shift in shifts] == [True, False, False, True]
    assert mean_interval(Sample([1, 2, 3, 4, 5], range(5))) is None


def test_copies_within_a_cluster_add_no_certainty():
    marks = np.random.default_rng(1).random(20) < 0.6
    copied = Sample(np.repeat(marks, 10), np.repeat(range(20), 10))
    assert share_interval(copied)[1:] == pytest.approx(wilson(marks.sum(), 20))
    assert share_interval(Sample(marks, range(20)))[1:] == pytest.approx(wilson(marks.sum(), 20))


def test_the_same_comparison_twice_costs_no_power_and_different_ones_do():
    generator = np.random.default_rng(0)
    lead = Sample([1] * 22 + [-1] * 9 + [0] * 29, range(60))
    noise = [Sample(generator.integers(-1, 2, 60), range(60)) for _ in range(5)]
    twice, among_others = compare([lead, lead])[0], compare([lead, *noise])[0]
    assert twice.adjusted == pytest.approx(twice.p, abs=0.006) and twice.conclusive and twice.interval[0] > 0
    assert not among_others.conclusive and among_others.interval[0] < 0


def test_groups_are_joined_by_what_they_share():
    assert components({"a": "x", "b": "y", "c": "", "d": "yz", "e": "zx", "f": "w"}) == dict(
        zip("abcdef", [0, 0, 1, 0, 0, 2], strict=True)
    )


def test_false_positives_and_coverage_hold_where_a_test_of_single_questions_fails():
    """The quick version of benchmarks/statistics_by_simulation.py."""
    generator, seen = np.random.default_rng(0), defaultdict(list)
    for design in [Design(5, 4), Design(6, 12), Design(12, 4), Design(18, 4), Design(40, 4)] * 100 + [
        Design(200, 4)
    ] * 40:
        equal, led = design.draw([0.55] * 3, generator), design.draw([0.55, 0.7], generator)
        seen["false"].append(any(each.conclusive for each in compare_pairs(equal, "0").values()))
        leads = list(equal.gaps("0", "1").values)
        seen["by question"].append(mcnemar(leads.count(1), leads.count(-1)) < 0.05)
        (lead,), accuracy = compare([led.gaps("1", "0")]), share_interval(led.sample("1"))
        seen["difference"].append(lead.interval[0] <= 0.15 <= lead.interval[1])
        seen["accuracy"].append(accuracy.low <= 0.7 <= accuracy.high)
        seen["power"] += [lead.conclusive] * (design.documents == 200)
    rates = {name: np.mean(each) for name, each in seen.items()}
    assert rates["false"] <= 0.06 and rates["by question"] > 0.1
    assert min(rates["difference"], rates["accuracy"], rates["power"]) >= 0.93


def test_the_detectable_difference_is_detected_about_four_times_in_five():
    gap, generator = detectable_difference([1] * 150, 1, 0.25, 0.1), np.random.default_rng(0)
    leads = generator.choice([1, -1, 0], (300, 150), p=[(0.25 + gap) / 2, (0.25 - gap) / 2, 0.75])
    assert 0.72 < np.mean([compare([Sample(each, range(150))])[0].conclusive for each in leads]) < 0.88
    assert detectable_difference([30] * 5, 1, 0.25, 0.1) is None
    assert gap < detectable_difference([1] * 150, 9, 0.25, 0.1) < detectable_difference([10] * 15, 9, 0.25, 0.1)


def test_a_quantile_is_covered_or_has_no_interval():
    draws = np.random.default_rng(0).exponential(size=(300, 100))
    for level in (0.5, 0.9):
        intervals = [quantile_interval(Sample(each, range(100)), level) for each in draws]
        assert np.mean([low <= -np.log(1 - level) <= high for low, high in intervals]) >= 0.93
    assert quantile_interval(Sample(draws[0, :20], range(20)), 0.95) is None


def test_a_lenient_judge_is_corrected_and_still_narrows_the_interval():
    generator, covered, widths = np.random.default_rng(0), [], []
    for _ in range(300):
        people = generator.random(200) < 0.5
        judge, seen = people | (generator.random(200) < 0.25), [*people[:40], *[None] * 160]
        _, low, high = share_interval(Sample(rectified(judge, seen), range(200), slack(40, 200)))
        covered.append(low <= 0.5 <= high)
        widths.append(high - low)
    assert np.mean(covered) >= 0.93 and np.mean(widths) < 0.9 * np.ptp(wilson(20, 40))
    assert rectified(judge, people) == people.tolist() and slack(200, 200) == 0
