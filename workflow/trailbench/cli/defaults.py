"""The config that a command uses when it is given none."""

from pathlib import Path

from trailbench.layout import CONFIG


def config_files(given: list[Path] | None, folder: Path = Path()) -> list[Path]:
    return given or [path for path in [folder / CONFIG] if path.exists() or path.is_symlink()]
