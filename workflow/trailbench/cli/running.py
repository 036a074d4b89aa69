"""From the words after `trailbench run` to Snakemake's command line."""

from argparse import SUPPRESS, Action, ArgumentParser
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
ASK_AGAIN = "--ask-again"
# Snakemake's lists of NAME=VALUE whose help does not say so.
_ASSIGNMENTS = ("groups", "group_components")

_OURS = ArgumentParser("trailbench run", add_help=False, allow_abbrev=False)
_OURS.add_argument("--configfile", "--configfiles", nargs="+", action="extend", default=[])
_OURS.add_argument("--profile", action="append", default=[])
_OURS.add_argument("--directory", "-d")
_OURS.add_argument(ASK_AGAIN, action="store_true")


def snakemake_arguments(words: list[str], parser: ArgumentParser, find_profile: Callable[[str], object]) -> list[str]:
    """Return the arguments for Snakemake, whose own parser is given: the targets first, and then every flag."""
    targets, flags = _split_off_targets(words, parser)
    ours, passed = _OURS.parse_known_args(flags)
    configs = config_files(list(map(Path, ours.configfile)), Path(ours.directory or "")) or config_files(None)
    for path in configs:
        read_config(path)  # for its plain account of a file that is missing or is not YAML

    # A flag that the user gives comes after ours, and wins.
    arguments = [*targets, "--snakefile", str(PROJECT / "Snakefile"), "--workflow-profile", str(PROFILES / "default")]
    arguments += passed
    arguments += [f"--profile={name if find_profile(name) else _packaged(name)}" for name in ours.profile]
    if ours.directory:
        arguments += ["--directory", ours.directory]
    if configs:
        arguments += ["--configfile", *map(str, configs)]
    return arguments


def working_folder(words: list[str]) -> Path:
    """Return the folder that this command line would run in."""
    return Path(_OURS.parse_known_args(words)[0].directory or "")


def _split_off_targets(words: list[str], parser: ArgumentParser) -> tuple[list[str], list[str]]:
    """Return the targets, and then the flags with their values. Snakemake wants all targets in one place."""
    end = words.index("--") if "--" in words else len(words)
    groups: list[list[str]] = [[]]
    for word in words[:end]:
        if word.startswith("-"):
            groups.append([])
        groups[-1].append(word)

    actions = {action.dest: action for action in parser._actions if action.option_strings}
    counting = _counting_parser(parser)
    targets, flags = groups[0], []
    for flag, *following in groups[1:]:
        parsed, left_over = counting.parse_known_args([flag, *following])
        if flag in left_over and flag != ASK_AGAIN:  # Snakemake will say that it does not know the flag
            flags += [flag, *following]
            continue
        taken = len(following) - len([word for word in left_over if word != flag])
        flags.append(flag)
        for place, word in enumerate(following):
            # In a cluster such as `-nc 4`, the words belong to the last flag.
            if place < taken and _may_be_value(word, actions[list(vars(parsed))[-1]], place):
                flags.append(word)
            else:
                targets.append(word)
    return targets + words[end + 1 :], flags


def _counting_parser(parser: ArgumentParser) -> ArgumentParser:
    """Copy a parser's flags and the number of words that each takes, but not its checks or its actions."""
    counting = ArgumentParser("trailbench run", add_help=False)
    for action in parser._actions:
        if action.option_strings and action.nargs == 0:
            counting.add_argument(*action.option_strings, dest=action.dest, action="store_true", default=SUPPRESS)
        elif action.option_strings:
            counting.add_argument(*action.option_strings, dest=action.dest, nargs=action.nargs, default=SUPPRESS)
    return counting


def _may_be_value(word: str, action: Action, place: int) -> bool:
    """Say whether a word that Snakemake would give to this flag should stay with it. A list takes all that follow."""
    is_required = action.nargs not in ("?", "*") and place == 0
    if is_required or not (word in TARGETS or word.startswith(f"{RESULTS}/")):
        return True
    if action.choices:
        return word in map(str, action.choices)
    if action.dest == "configfile":
        return word.endswith((".yaml", ".yml"))
    return "=" not in str(action.metavar) and action.dest not in _ASSIGNMENTS


def _packaged(name: str) -> str:
    if name == "none":
        return name
    packaged = sorted(path.name for path in PROFILES.iterdir())
    if (short := name.removeprefix("profiles/").rstrip("/")) not in packaged:
        raise TrailbenchError(f"There is no profile `{name}`. Give a folder, or one of: {', '.join(packaged)}.")
    return str(PROFILES / short)
