"""Question synthesis: writing questions from a corpus, and keeping those that survive every check."""
