"""Claims stated in advance, and how each came out."""
