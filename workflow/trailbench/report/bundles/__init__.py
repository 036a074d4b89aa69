"""Bundles of a run that are safe to publish, and the comparison of two."""
