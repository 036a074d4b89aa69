"""The config that a command uses when it is given none."""

from pathlib import Path

from trailbench.layout import CONFIG


def config_files(given: list[Path] | None, folder: Path = Path()) -> list[Path]:
    """Return the config files that were given, or else the folder's default config file if it has one."""
    if given:
        return given
    default = folder / CONFIG
    # A broken link counts, so that it is reported and not silently ignored.
    if default.exists() or default.is_symlink():
        return [default]
    return []
