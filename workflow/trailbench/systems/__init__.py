"""One file a system, each with a `SYSTEM`. What they share is in `kit`."""
