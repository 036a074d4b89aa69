"""The report, and its tables as CSV."""
