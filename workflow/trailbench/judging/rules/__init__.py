"""Grading by rule, ahead of the model judge. The entry point is `deciding.decide`."""
