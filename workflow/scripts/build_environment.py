"""Builds a program's own environment."""

from trailbench.models.environments import build_environment
from trailbench.pipeline.job import run


def main(cache: str, name: str) -> None:
    build_environment(cache, name)


if __name__ == "__main__":
    run(main)
