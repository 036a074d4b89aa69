"""Measure retrieval against navigation on your own documents, with your own model."""
