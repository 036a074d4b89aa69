"""Python environments for programs whose pins ours cannot share. Each is built from `envs/NAME.txt`."""

import subprocess
import sys
from pathlib import Path

from trailbench.errors import TrailbenchError
from trailbench.resources import PROJECT
from trailbench.storage import file_digest, write_bytes

REQUIREMENTS = PROJECT / "envs"
# The first Python that an environment's pins refuse.
_PYTHON_BELOW = {"vllm": (3, 15)}


def environment_marker(cache: str | Path, name: str) -> Path:
    """The file that says an environment is complete. New requirements get a new environment."""
    return Path(cache) / "envs" / f"{name}-{file_digest(REQUIREMENTS / f'{name}.txt')[:12]}" / "installed.txt"


def program(cache: str | Path, environment: str, name: str) -> str:
    return str(environment_marker(cache, environment).parent.absolute() / "bin" / name)


def check_python(name: str) -> None:
    """An environment is built with the Python that runs us. If that is too new, pip says only that it found nothing."""
    running, below = sys.version_info[:2], _PYTHON_BELOW.get(name)
    if below and running >= below:
        raise TrailbenchError(
            f"envs/{name}.txt needs a Python below {below[0]}.{below[1]}, and this is {running[0]}.{running[1]}. "
            f"Install trailbench on an older one (remove .venv, then `make PYTHON=python{below[0]}.{below[1] - 1}`), "
            f"or name your own program in `{name}.executable`."
        )


def build_environment(cache: str | Path, name: str) -> None:
    check_python(name)
    marker, requirements = environment_marker(cache, name), REQUIREMENTS / f"{name}.txt"
    install = [program(cache, name, "python"), "-I", "-m", "pip", "install", "--requirement", str(requirements)]
    try:
        subprocess.run([sys.executable, "-m", "venv", "--clear", str(marker.parent)], check=True)
        subprocess.run(install, check=True)
    except subprocess.CalledProcessError as error:
        raise TrailbenchError(f"Installing envs/{name}.txt failed, for the reason above.") from error
    write_bytes(marker, requirements.read_bytes())
