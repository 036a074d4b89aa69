import numpy as np
import pytest
from scipy import stats as scipy_stats
from statsmodels.stats.contingency_tables import mcnemar as reference_mcnemar
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.proportion import proportion_confint

from trailbench.stats import clustered_bootstrap, holm, mcnemar, smallest_significant_lead, wilson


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


def test_bootstrap_of_singletons_agrees_with_scipy():
    gaps = np.random.default_rng(1).normal(1, 2, 200)
    expected = scipy_stats.bootstrap((gaps,), np.mean, method="percentile", rng=0).confidence_interval
    assert clustered_bootstrap(gaps, range(200)) == pytest.approx(expected, abs=0.02)


def test_copies_within_a_cluster_add_no_certainty():
    gaps = np.random.default_rng(1).normal(1, 2, 20)
    copied = clustered_bootstrap(np.repeat(gaps, 10), list(np.repeat(range(20), 10)))
    assert copied == pytest.approx(clustered_bootstrap(gaps, range(20)))
    assert clustered_bootstrap([1, 2, 3], "aaa") is None
