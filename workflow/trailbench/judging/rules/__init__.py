"""Grading by rule, ahead of the model judge. The way in is `deciding.decide`."""
