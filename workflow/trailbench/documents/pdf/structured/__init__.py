"""Finds the tables on a PDF's pages from where their words stand."""
