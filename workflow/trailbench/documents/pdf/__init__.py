"""Reads a PDF's text, layout and tables, with OCR for scans."""
