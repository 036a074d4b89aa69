"""Writes out, as plain runs, what mammoth does not read in a Word file, before mammoth is given the file."""
