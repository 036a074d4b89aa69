"""Runs one step of an experiment."""

from collections.abc import Iterable
from pkgutil import resolve_name
from typing import Any

from trailbench.pipeline.job import call, run


def main(function: str, arguments: dict[str, Any]) -> Iterable[str] | None:
    statuses: Iterable[str] | None = call(resolve_name(function), arguments)
    return statuses


if __name__ == "__main__":
    run(main)
