"""Where a model runs: at an endpoint, on a vLLM of our own, or in this process."""
