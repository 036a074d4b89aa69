"""Document trees: the outline, the optimiser, summaries and their quality."""
