"""What this machine has, found without importing torch."""

import os
import platform
import shutil
import subprocess
from dataclasses import dataclass

import psutil


@dataclass(frozen=True)
class Card:
    name: str
    total_mib: int
    free_mib: int


def cuda_card() -> Card | None:
    """The card that CUDA programs started from here will use, if there is one."""
    try:
        name, total, free = _ask_driver("name,memory.total,memory.free").rsplit(",", 2)
        return Card(name.strip(), int(total), int(free))
    except ValueError:
        return None


def driver_version() -> str:
    """Empty if there is no card."""
    return _ask_driver("driver_version").strip()


def _ask_driver(fields: str) -> str:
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
    card = cuda_card()
    gpu = f"{card.name} ({card.total_mib / 1024:.0f} GiB)" if card else "no GPU"
    memory = psutil.virtual_memory().total / 2**30
    return f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, {memory:.0f} GiB, {gpu}"
