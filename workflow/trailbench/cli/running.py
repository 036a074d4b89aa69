"""From the words after `trailbench run` to Snakemake's command line."""

import re
from argparse import ArgumentParser
from collections.abc import Callable
from pathlib import Path

from trailbench.cli.defaults import config_files
from trailbench.config.loading import read_config
from trailbench.errors import TrailbenchError
from trailbench.experiments.registry import EXPERIMENTS
from trailbench.layout import RESULTS
from trailbench.resources import PROJECT

PROFILES = PROJECT / "profiles"
TARGETS = ("all", "pages", "trees", "forests", "retrieval", *(each.target for each in EXPERIMENTS.values()))
# The flags whose value may look like a target: those of the first kind take a list, and the others one word.
_TAKES_RULES = re.compile(r"-[a-z]*[RUOP]|--(forcerun|until|omit-from|prioritize|allowed-rules|cleanup-metadata|cm)")
_TAKES_A_NAME = re.compile(r"-d|--(directory|report|profile)")
_QUIET = (("-q", "all"), ("--quiet", "all"))

_OURS = ArgumentParser("trailbench run", add_help=False, allow_abbrev=False)
_OURS.add_argument("--configfile", "--configfiles", nargs="+", action="extend", default=[])
_OURS.add_argument("--profile", action="append", default=[])
_OURS.add_argument("--directory", "-d")


def snakemake_arguments(words: list[str], find_profile: Callable[[str], object]) -> list[str]:
    """Snakemake wants its targets in one run, and takes any that follow a list, such as `--config`'s, as part of it."""
    targets, others, flag = list[str](), list[str](), ""
    end = words.index("--") if "--" in words else len(words)
    for before, word in zip(["", *words], words[:end], strict=False):
        flag = word if word.startswith("-") else flag
        is_value = _TAKES_RULES.fullmatch(flag) or _TAKES_A_NAME.fullmatch(before) or (before, word) in _QUIET
        is_target = not flag or (not is_value and (word in TARGETS or word.startswith(f"{RESULTS}/")))
        (targets if is_target else others).append(word)
    ours, passed = _OURS.parse_known_args(others)
    configs = config_files(list(map(Path, ours.configfile)), Path(ours.directory or "")) or config_files(None)
    for path in configs:
        read_config(path)  # for its plain account of a file that is missing or is not YAML
    return [
        *targets,
        *words[end + 1 :],
        # A flag that the user gives comes later, and wins.
        *("--snakefile", str(PROJECT / "Snakefile"), "--workflow-profile", str(PROFILES / "default")),
        *passed,
        *(f"--profile={name if find_profile(name) else _packaged(name)}" for name in ours.profile),
        *(["--directory", ours.directory] if ours.directory else []),
        *(["--configfile", *map(str, configs)] if configs else []),
    ]


def _packaged(name: str) -> str:
    if name == "none":
        return name
    packaged = sorted(path.name for path in PROFILES.iterdir())
    if (short := name.removeprefix("profiles/").rstrip("/")) not in packaged:
        raise TrailbenchError(f"There is no profile `{name}`. Give a folder, or one of: {', '.join(packaged)}.")
    return str(PROFILES / short)
