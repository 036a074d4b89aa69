"""The trail experiment: whether trails make hunts shorter, and at what cost to other questions."""
