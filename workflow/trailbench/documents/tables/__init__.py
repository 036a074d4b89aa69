"""Rows and cells, from any format, and their database."""
