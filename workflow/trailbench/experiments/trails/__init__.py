"""Whether trails make hunts shorter, and at what cost to other questions."""
