"""vLLM's own Python environment. It pins a torch and a CUDA that ours cannot share."""

import subprocess
import sys
from pathlib import Path

from trailbench.config.roles import Runtime
from trailbench.errors import TrailbenchError
from trailbench.resources import PROJECT
from trailbench.storage import file_digest, write_bytes

REQUIREMENTS = PROJECT / "envs" / "vllm.txt"


def environment_marker(cache: str | Path, requirements: Path = REQUIREMENTS) -> Path:
    """The file that says an environment is complete. New requirements get a new environment."""
    return Path(cache) / "envs" / f"{requirements.stem}-{file_digest(requirements)[:12]}" / "installed.txt"


def build_environment(cache: str | Path, requirements: Path = REQUIREMENTS) -> None:
    marker = environment_marker(cache, requirements)
    python = str(marker.parent / "bin" / "python")
    try:
        subprocess.run([sys.executable, "-m", "venv", "--clear", str(marker.parent)], check=True)
        subprocess.run([python, "-I", "-m", "pip", "install", "--requirement", str(requirements)], check=True)
    except subprocess.CalledProcessError as error:
        raise TrailbenchError(
            f"Installing {requirements.name} failed, for the reason above. "
            "To use a vLLM that is installed already, set `vllm.executable`."
        ) from error
    write_bytes(marker, requirements.read_bytes())


def executable(runtime: Runtime) -> str:
    return runtime.vllm.executable or str(environment_marker(runtime.cache).parent.absolute() / "bin" / "vllm")
