"""Running the PageIndex SDK, unmodified, in its own environment."""
