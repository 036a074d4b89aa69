"""Finding out what hardware this machine has, without importing torch."""

import os
import platform
import shutil
import subprocess
from dataclasses import dataclass

import psutil


@dataclass(frozen=True)
class Card:
    """An NVIDIA graphics card and its memory."""

    name: str
    total_mib: int
    free_mib: int


def cuda_card() -> Card | None:
    """Return the card that CUDA programs started from here will use, or None if there is none."""
    try:
        name, total, free = _ask_driver("name,memory.total,memory.free").rsplit(",", 2)
        return Card(name.strip(), int(total), int(free))
    except ValueError:
        return None


def driver_version() -> str:
    """Return the NVIDIA driver's version, or an empty string if there is no card."""
    return _ask_driver("driver_version").strip()


def _ask_driver(fields: str) -> str:
    """Return nvidia-smi's line of CSV with these fields for the first visible card, or else an empty string."""
    first_visible = os.environ.get("CUDA_VISIBLE_DEVICES", "0").split(",")[0].strip()
    if first_visible in ("", "-1") or shutil.which("nvidia-smi") is None:
        return ""
    query = [f"--query-gpu={fields}", "--format=csv,noheader,nounits", f"--id={first_visible}"]
    try:
        reply = subprocess.run(["nvidia-smi", *query], capture_output=True, text=True, check=True, timeout=30)
    except (subprocess.SubprocessError, OSError):
        return ""
    return reply.stdout.partition("\n")[0]


def describe_machine() -> str:
    """Describe this machine's system, cores, memory and GPU in one line."""
    card = cuda_card()
    gpu = f"{card.name} ({card.total_mib / 1024:.0f} GiB)" if card else "no GPU"
    memory_gib = psutil.virtual_memory().total / 2**30
    return f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, {memory_gib:.0f} GiB, {gpu}"
