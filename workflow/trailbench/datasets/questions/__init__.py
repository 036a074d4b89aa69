"""Question files as people write them."""
