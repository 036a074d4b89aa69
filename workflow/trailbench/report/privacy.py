"""Keep the local paths and private addresses that a config names out of what gets published."""

import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from trailbench.config.corpora import FINANCEBENCH_URL

Keys = tuple[str, ...]
"""The keys that lead to a value in a config, from the outermost."""

_LOCAL_PATH = "(a local path)"
_PUBLIC_ADDRESSES = ("https://api.openai.com/v1", "https://openrouter.ai/api/v1", FINANCEBENCH_URL)
# Matches a URL of any scheme, such as "https://host/v1" or "s3://bucket/key".
_ADDRESS = re.compile(r"\b[a-z][a-z0-9+]*://[^\s\"']+", re.IGNORECASE)
# Matches the start of a URL of this machine, such as "http://localhost:8000/".
_LOOPBACK = re.compile(r"https?://(127\.0\.0\.1|localhost|\[::1\])(:\d+)?(/|$)")
# Matches an absolute path such as "/data/x", "~/x" or "C:\x". A path may hold spaces, so the match runs on to a quote.
_ABSOLUTE_PATH = re.compile(r"(?<![\w./-])(~\w*|[A-Za-z]:)?[/\\](?=\S)[^\"']*")
# Matches a model's name with at most one owner, such as "Qwen/Qwen3-8B" or "llama3:8b".
_HUB_NAME = re.compile(r"(\w[\w-]*/)?\w[\w.:@+ -]*")


def map_text(value: Any, change: Callable[[str, Keys], str], keys: Keys = ()) -> Any:
    """Return a copy of a config with `change` applied to each string. `change` is also given the string's keys."""
    if isinstance(value, dict):
        return {key: map_text(child, change, (*keys, key)) for key, child in value.items()}
    if isinstance(value, list):
        return [map_text(item, change, keys) for item in value]
    if isinstance(value, str):
        return change(value, keys)
    return value


def hide_paths_and_addresses(text: str, keys: Keys) -> str:
    """Return a config's string without private addresses, or paths outside the working folder."""
    is_model_name = keys[-1] == "name" and "extra_body" not in keys
    if is_model_name:
        return public_model(text)
    if text.rstrip("/") in _PUBLIC_ADDRESSES:
        return text
    if _ADDRESS.match(text):
        return public_address(text)
    if Path(text).is_relative_to(Path.cwd()):
        return Path(text).relative_to(Path.cwd()).as_posix()
    if text.startswith(("/", "../")):
        return _LOCAL_PATH
    # Other text, such as a command's argument, may hold addresses and paths anywhere.
    without_addresses = _ADDRESS.sub(lambda match: public_address(match.group()), text)
    return _ABSOLUTE_PATH.sub(_LOCAL_PATH, without_addresses)


def public_address(url: str) -> str:
    """Return a URL if it is a well-known public one, and else a few words on what kind of address it is."""
    trimmed = url.rstrip("/")
    if trimmed in _PUBLIC_ADDRESSES:
        return trimmed
    return "(an address on this machine)" if _LOOPBACK.match(url) else "(a private address)"


def public_model(name: str) -> str:
    """Return a model's name, or only its last part if it is a folder or a path in a private registry."""
    if _HUB_NAME.fullmatch(name):
        is_local_folder = "/" in name and os.access(name, os.F_OK)
        if not is_local_folder:
            return name
    if "/" not in name and "\\" not in name:
        return name
    parts = re.split(r"[/\\]", name.rstrip("/\\"))
    return f"…/{parts[-1]}"
