"""The tools that agents call, with one file for each set of tools."""
