"""Chunks, BM25, vectors and fusion."""
