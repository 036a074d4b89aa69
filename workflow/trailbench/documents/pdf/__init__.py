"""A PDF's text, layout and tables, and OCR."""
