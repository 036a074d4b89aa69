"""Experiments beside the main comparison: trail learning, and the synthesis of questions."""
