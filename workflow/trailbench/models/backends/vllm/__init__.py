"""A vLLM server that trailbench starts, shares, swaps and stops."""
