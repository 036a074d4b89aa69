"""Checking an answer against passages, claim by claim."""
