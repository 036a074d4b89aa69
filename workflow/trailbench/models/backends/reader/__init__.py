"""The `reader` backend: a small model that gives a short answer from passages, on the CPU, in 8 bits."""
