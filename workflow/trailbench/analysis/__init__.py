"""From answers and verdicts to metrics, comparisons and failures."""
