"""Tracks what reading a file may need beyond the file and the settings: passwords, and a version of OCR."""

import hashlib
import os
from functools import cache
from pathlib import Path
from typing import Literal

from trailbench.records.documents import Reading

Prerequisite = Literal["passwords", "ocr"]

relied_on: set[Prerequisite] = set()
"""The prerequisites that this process has wanted, whether or not it had them."""


def rely_on(prerequisite: Prerequisite) -> None:
    """Record that the file being read wanted a prerequisite."""
    relied_on.add(prerequisite)


def passwords(reading: Reading) -> tuple[str, ...]:
    """Return the passwords in those variables of `password_env` that are set."""
    return tuple(os.environ[name] for name in reading.password_env if os.environ.get(name))


def why_locked(reading: Reading) -> str:
    """Explain why a locked file could not be opened."""
    if not reading.password_env:
        return "it is locked with a password; name a variable that holds it in the corpus's password_env"
    # No name is given back: somebody will have written the password itself there.
    if len(passwords(reading)) < len(reading.password_env):
        return "it is locked with a password, and a variable that password_env names is not set"
    return "it is locked with a password, and none from password_env opens it"


@cache
def ocr_version() -> str:
    """Return RapidOCR's version."""
    from importlib.metadata import version

    return version("rapidocr")


def state_of(prerequisite: Prerequisite, reading: Reading) -> str:
    """Return a string that changes when a prerequisite does."""
    return ocr_version() if prerequisite == "ocr" else _slow_hash(passwords(reading))


@cache
def _slow_hash(secrets: tuple[str, ...]) -> str:
    """Hash passwords slowly and briefly. The hash is written down, so it must be of little help in guessing them."""
    if not secrets:
        return ""
    return hashlib.scrypt(os.fsencode("\0".join(secrets)), salt=bytes(Path.cwd()), n=2**14, r=8, p=1).hex()[:8]
