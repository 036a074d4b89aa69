"""Turn the words after `trailbench run` into Snakemake's command line."""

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
TARGETS = ("all", "pages", "trees", "forests", "retrieval", *(experiment.target for experiment in EXPERIMENTS.values()))
ASK_AGAIN = "--ask-again"
# These flags of Snakemake's take a list of NAME=VALUE, though their help does not say so.
_ASSIGNMENTS = ("groups", "group_components")

# This parses the flags that trailbench handles itself, before Snakemake sees them.
_OUR_PARSER = ArgumentParser("trailbench run", add_help=False, allow_abbrev=False)
_OUR_PARSER.add_argument("--configfile", "--configfiles", nargs="+", action="extend", default=[])
_OUR_PARSER.add_argument("--profile", action="append", default=[])
_OUR_PARSER.add_argument("--directory", "-d")
_OUR_PARSER.add_argument(ASK_AGAIN, action="store_true")


def snakemake_arguments(words: list[str], parser: ArgumentParser, find_profile: Callable[[str], object]) -> list[str]:
    """Return the arguments for Snakemake: the targets first, and then every flag.

    `parser` is Snakemake's own parser, and `find_profile` is its way of looking up a profile by name.
    """
    targets, flags = _split_off_targets(words, parser)
    our_options, other_flags = _OUR_PARSER.parse_known_args(flags)
    given_configs = [Path(name) for name in our_options.configfile]
    # With no config given, the default is looked for in the run's folder, and then in the current one.
    configs = config_files(given_configs, Path(our_options.directory or "")) or config_files(None)
    for path in configs:
        read_config(path)  # called for its plain error if the file is missing or is not YAML

    # A flag that the user gives comes after ours, and wins.
    arguments = [*targets, "--snakefile", str(PROJECT / "Snakefile"), "--workflow-profile", str(PROFILES / "default")]
    arguments += other_flags
    for name in our_options.profile:
        profile = name if find_profile(name) else _packaged_profile(name)
        arguments.append(f"--profile={profile}")
    if our_options.directory:
        arguments += ["--directory", our_options.directory]
    if configs:
        arguments += ["--configfile", *map(str, configs)]
    return arguments


def working_folder(words: list[str]) -> Path:
    """Return the folder that this command line would run in."""
    our_options, _ = _OUR_PARSER.parse_known_args(words)
    return Path(our_options.directory or "")


def _split_off_targets(words: list[str], parser: ArgumentParser) -> tuple[list[str], list[str]]:
    """Return the targets, and then the flags with their values. Snakemake wants all targets in one place."""
    end_of_flags = words.index("--") if "--" in words else len(words)
    targets, *flag_groups = _split_at_flags(words[:end_of_flags])

    actions = {action.dest: action for action in parser._actions if action.option_strings}
    counting = _counting_parser(parser)
    flags = []
    for flag, *following in flag_groups:
        parsed, left_over = counting.parse_known_args([flag, *following])
        if flag in left_over and flag != ASK_AGAIN:  # Snakemake will say that it does not know the flag
            flags += [flag, *following]
            continue
        flags.append(flag)

        unused_words = [word for word in left_over if word != flag]
        taken = max(0, len(following) - len(unused_words))
        for position, word in enumerate(following[:taken]):
            # In a cluster such as `-nc 4`, the words belong to the last flag.
            last_flag = list(vars(parsed))[-1]
            if _may_be_value(word, actions[last_flag], position):
                flags.append(word)
            else:
                targets.append(word)
        targets += following[taken:]
    return targets + words[end_of_flags + 1 :], flags


def _split_at_flags(words: list[str]) -> list[list[str]]:
    """Split words into groups that each start with a flag, after a first group of the words before any flag."""
    groups: list[list[str]] = [[]]
    for word in words:
        if word.startswith("-"):
            groups.append([])
        groups[-1].append(word)
    return groups


def _counting_parser(parser: ArgumentParser) -> ArgumentParser:
    """Copy a parser's flags and the number of words that each takes, but not its checks or its actions."""
    counting = ArgumentParser("trailbench run", add_help=False)
    for action in parser._actions:
        if not action.option_strings:
            continue
        if action.nargs == 0:
            counting.add_argument(*action.option_strings, dest=action.dest, action="store_true", default=SUPPRESS)
        else:
            counting.add_argument(*action.option_strings, dest=action.dest, nargs=action.nargs, default=SUPPRESS)
    return counting


def _may_be_value(word: str, action: Action, position: int) -> bool:
    """Say whether a word that Snakemake would give to this flag should stay with the flag, or else is a target.

    Snakemake gives a flag that takes a list all the words that follow, even those that were meant as targets.
    """
    is_required = action.nargs not in ("?", "*") and position == 0
    looks_like_target = word in TARGETS or word.startswith(f"{RESULTS}/")
    if is_required or not looks_like_target:
        return True
    if action.choices:
        return word in map(str, action.choices)
    if action.dest == "configfile":
        return word.endswith((".yaml", ".yml"))
    takes_assignments = "=" in str(action.metavar) or action.dest in _ASSIGNMENTS
    return not takes_assignments


def _packaged_profile(name: str) -> str:
    """Return the folder of a profile that comes with trailbench. `none` is Snakemake's word for no profile."""
    if name == "none":
        return name
    packaged = sorted(path.name for path in PROFILES.iterdir())
    short_name = name.removeprefix("profiles/").rstrip("/")
    if short_name not in packaged:
        raise TrailbenchError(f"There is no profile `{name}`. Give a folder, or one of: {', '.join(packaged)}.")
    return str(PROFILES / short_name)
