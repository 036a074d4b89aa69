"""Builds vLLM's environment."""

from trailbench.models.vllm.environment import build_environment
from trailbench.pipeline.job import run


def main(cache: str) -> None:
    build_environment(cache)


if __name__ == "__main__":
    run(main)
