"""From the words after `trailbench run` to Snakemake's command line."""

from argparse import Action
from collections import deque
from collections.abc import Callable, Mapping
from pathlib import Path

from trailbench.cli.defaults import config_files
from trailbench.config.loading import read_config
from trailbench.errors import TrailbenchError
from trailbench.layout import RESULTS
from trailbench.resources import PROJECT

PROFILES = PROJECT / "profiles"


def snakemake_arguments(
    words: list[str], flags: Mapping[str, Action], find_profile: Callable[[str], object]
) -> list[str]:
    """Snakemake wants its targets in one run, and takes any that follow a list, such as `--config`'s, as part of it."""
    waiting = deque(words)
    targets: list[str] = []
    configs: list[Path] = []
    folder = Path()
    # A flag that the user gives comes later, and wins.
    passed = ["--snakefile", str(PROJECT / "Snakefile"), "--workflow-profile", str(PROFILES / "default")]
    while waiting:
        word = waiting.popleft()
        if word == "--":
            targets += waiting
            break
        if not word.startswith("-"):
            targets.append(word)
            continue
        flag, values = _flag(word, flags)
        attached = len(values)
        while flag and waiting and _takes(flag, values, waiting[0]):
            values.append(waiting.popleft())
        match flag.dest if flag and values else None:
            case "configfile":
                configs += map(Path, values)
            case "profile":
                passed += ["--profile", values[0] if find_profile(values[0]) else _packaged(values[0])]
            case name:
                folder = Path(values[0]) if name == "directory" else folder
                passed += [word, *values[attached:]]
    configs = config_files(configs, folder) or config_files(None)
    for path in configs:
        read_config(path)  # for its plain account of a file that is missing or is not YAML
    return [*targets, *passed, *["--configfile"] * bool(configs), *map(str, configs)]


def _flag(word: str, flags: Mapping[str, Action]) -> tuple[Action | None, list[str]]:
    """The flag that a word ends in, as argparse reads it, and any value that is joined to it."""
    name, equals, value = word.partition("=")
    if name in flags or word.startswith("--"):
        meant = [flags[name]] if name in flags else [flag for each, flag in flags.items() if each.startswith(name)]
        return meant[0] if len(set(meant)) == 1 else None, [value] * bool(equals)
    for end, letter in enumerate(word[1:], 2):
        if (flag := flags.get(f"-{letter}")) and flag.nargs != 0:
            return flag, [word[end:]] * bool(word[end:])
    return None, []


def _takes(flag: Action, values: list[str], word: str) -> bool:
    if word.startswith("-") and not word[1:].isdigit():
        return False
    if flag.nargs is None or isinstance(flag.nargs, int):
        return len(values) < (1 if flag.nargs is None else flag.nargs)
    if not values and flag.nargs == "+":
        return True
    if values and flag.nargs == "?":
        return False
    if flag.choices:
        return word in flag.choices
    if flag.dest == "configfile":
        return word.lower().endswith((".yaml", ".yml", ".json")) and not Path(word).is_relative_to(RESULTS)
    takes_pairs = "=" in str(flag.metavar) or (values and "=" in values[0])
    return "=" in word or not takes_pairs


def _packaged(name: str) -> str:
    if name == "none":
        return name
    packaged = sorted(path.name for path in PROFILES.iterdir())
    if (short := name.removeprefix("profiles/").rstrip("/")) not in packaged:
        raise TrailbenchError(f"There is no profile `{name}`. Give a folder, or one of: {', '.join(packaged)}.")
    return str(PROFILES / short)
