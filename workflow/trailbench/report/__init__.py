"""The report as Markdown and HTML, and its tables as CSV."""
