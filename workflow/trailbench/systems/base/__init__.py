"""The shapes that a system can take, and answering from passages in one call."""
