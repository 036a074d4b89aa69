"""Keeping the places that a config names, on disk and on the network, out of what gets published."""

import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from trailbench.config.corpora import FINANCEBENCH_URL

Keys = tuple[str, ...]

_PUBLIC = ("https://api.openai.com/v1", "https://openrouter.ai/api/v1", FINANCEBENCH_URL)
_ADDRESS = re.compile(r"\b[a-z][a-z0-9+]*://[^\s\"']+", re.IGNORECASE)
_LOOPBACK = re.compile(r"https?://(127\.0\.0\.1|localhost|\[::1\])(:\d+)?(/|$)")
_ABSOLUTE = re.compile(r"(?<![\w./-])(~\w*|[A-Za-z]:)?[/\\](?=\S)[^\"']*")
_HUB_NAME = re.compile(r"(\w[\w-]*/)?\w[\w.:@+ -]*")


def map_text(value: Any, change: Callable[[str, Keys], str], keys: Keys = ()) -> Any:
    """A config with each of its strings changed. `change` is also given the keys that lead to the string."""
    if isinstance(value, dict):
        return {key: map_text(each, change, (*keys, key)) for key, each in value.items()}
    if isinstance(value, list):
        return [map_text(each, change, keys) for each in value]
    return change(value, keys) if isinstance(value, str) else value


def without_places(text: str, keys: Keys) -> str:
    if keys[-1] == "name" and "extra_body" not in keys:
        return public_model(text)
    if text.rstrip("/") in _PUBLIC:
        return text
    if _ADDRESS.match(text):
        return public_address(text)
    if Path(text).is_relative_to(Path.cwd()):
        return Path(text).relative_to(Path.cwd()).as_posix()
    if text.startswith(("/", "../")):
        return "(a local path)"
    return _ABSOLUTE.sub("(a local path)", _ADDRESS.sub(lambda found: public_address(found[0]), text))


def public_address(url: str) -> str:
    if url.rstrip("/") in _PUBLIC:
        return url.rstrip("/")
    return "(an address on this machine)" if _LOOPBACK.match(url) else "(a private address)"


def public_model(name: str) -> str:
    """A model that is named by a folder, or by its place in a private registry, keeps only the last part."""
    if _HUB_NAME.fullmatch(name) and not ("/" in name and os.access(name, os.F_OK)):
        return name
    return "…/" + re.split(r"[/\\]", name.rstrip("/\\"))[-1] if re.search(r"[/\\]", name) else name
