"""A seeded, fictional group of companies: its facts, its annual reports as PDFs, and questions about them."""
