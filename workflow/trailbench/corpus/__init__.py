"""Files to pages, and question files to questions."""
