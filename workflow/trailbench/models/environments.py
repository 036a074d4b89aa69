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
    """Return the path of the file that says an environment is complete. New requirements get a new environment."""
    requirements_hash = file_digest(REQUIREMENTS / f"{name}.txt")[:12]
    return Path(cache) / "envs" / f"{name}-{requirements_hash}" / "installed.txt"


def program(cache: str | Path, environment: str, name: str) -> str:
    """Return the absolute path of a program in an environment."""
    return str(environment_marker(cache, environment).parent.absolute() / "bin" / name)


def check_python(name: str) -> None:
    """Raise an error if this Python is too new for an environment's pins.

    An environment is built with the Python that runs us. If that is too new, pip says only that it found nothing.
    """
    running = sys.version_info[:2]
    limit = _PYTHON_BELOW.get(name)
    if limit and running >= limit:
        major, minor = limit
        running_major, running_minor = running
        raise TrailbenchError(
            f"envs/{name}.txt needs a Python below {major}.{minor}, and this is {running_major}.{running_minor}. "
            f"Install trailbench on an older one (remove .venv, then `make PYTHON=python{major}.{minor - 1}`), "
            f"or name your own program in `{name}.executable`."
        )


def build_environment(cache: str | Path, name: str) -> None:
    """Create a virtual environment in the cache, and install `envs/NAME.txt` into it."""
    check_python(name)
    marker = environment_marker(cache, name)
    requirements = REQUIREMENTS / f"{name}.txt"
    install = [program(cache, name, "python"), "-I", "-m", "pip", "install", "--requirement", str(requirements)]
    try:
        subprocess.run([sys.executable, "-m", "venv", "--clear", str(marker.parent)], check=True)
        subprocess.run(install, check=True)
    except subprocess.CalledProcessError as error:
        raise TrailbenchError(f"Installing envs/{name}.txt failed, for the reason above.") from error
    write_bytes(marker, requirements.read_bytes())
