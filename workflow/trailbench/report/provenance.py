"""What a run was made from, and what it left out."""

import json
import platform
import subprocess
from importlib.metadata import PackageNotFoundError, distribution, version
from typing import Any

import yaml

from trailbench.config.settings import Settings
from trailbench.config.strict import Strict
from trailbench.hardware import describe_machine
from trailbench.models.billing.ledger import Ledger
from trailbench.report.privacy import map_text, without_places
from trailbench.resources import INSTALLED, PROJECT
from trailbench.systems.base.registry import system_names

_PACKAGES = (
    "trailbench",
    "snakemake",
    "pypdfium2",
    "pypdf",
    "bm25s",
    "torch",
    "transformers",
    "sentence-transformers",
    "ctranslate2",
)


def facts() -> dict[str, str]:
    return {
        "Commit": commit(),
        "Hardware that wrote this report": describe_machine(),
        "Software": ", ".join(f"{name} {number}" for name, number in software().items()),
        "Spent, by the ledger": f"{Ledger().total():.4f} USD",
    }


def software() -> dict[str, str]:
    return {"Python": platform.python_version()} | {package: _version(package) for package in _PACKAGES}


def resolved_config(settings: Settings) -> str:
    """With no absolute path or private address, since a report is pasted into issues."""
    return as_yaml(map_text(full_config(settings), without_places))


def full_config(settings: Settings) -> dict[str, Any]:
    config = settings.model_dump(mode="json", exclude_none=True)
    config["corpora"] = {name: config["corpora"][name] for name in settings.evaluate}
    # A null that overrides a default is a setting like any other.
    for role, model in settings.models:
        config["models"][role] |= {key: None for key in sorted(model.model_fields_set) if getattr(model, key) is None}
    config["reading"]["passages"] = settings.reading.passages  # or `search.top_k` would be taken for it
    return config


def as_yaml(config: dict[str, Any]) -> str:
    return yaml.safe_dump(config, sort_keys=False, default_flow_style=None, allow_unicode=True, width=110)


def left_out(settings: Settings) -> list[str]:
    """Where this run does less than trailbench's defaults."""
    notes, used = [], {*settings.systems, *(variant.use for variant in settings.variants.values())}
    if absent := [name for name in system_names() if name not in used]:
        notes.append(f"not run: {', '.join(absent)}")
    if settings.sample is not None:
        notes.append(f"a sample of at most {settings.sample} questions a corpus")
    notes += _below_default({"chunks": settings.chunks, "models.answer": settings.models.answer}) + lowered_limits(
        settings
    )
    if settings.models.answer.max_chars:
        notes.append(f"each field of a reply ends at {settings.models.answer.max_chars} characters")
    return notes


def lowered_limits(settings: Settings) -> list[str]:
    """Those that bind only some systems."""
    return _below_default({"search": settings.search, "reading": settings.reading, "agent": settings.agent})


def _below_default(sections: dict[str, Strict]) -> list[str]:
    return [
        f"{heading}.{key} is {getattr(section, key)} (default {field.default})"
        for heading, section in sections.items()
        for key in ("tokens", "top_k", "rerank_pool", "steps", "observation_tokens", "context", "max_tokens")
        if (field := type(section).model_fields.get(key)) and getattr(section, key) < field.default
    ]


def commit() -> str:
    if INSTALLED:
        # An installer notes where it fetched a package from (PEP 610). Only the commit is public.
        origin = json.loads(distribution("trailbench").read_text("direct_url.json") or "{}")
        return origin.get("vcs_info", {}).get("commit_id") or f"none: installed as version {_version('trailbench')}"
    if not (PROJECT / ".git").exists():
        return "unknown: not a git checkout"
    command = [
        "git",
        "-C",
        str(PROJECT),
        "describe",
        "--always",
        "--abbrev=40",
        "--exclude=*",
        "--dirty=, with changes",
    ]
    try:
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout.strip()
    except (OSError, subprocess.CalledProcessError):
        return "unknown: git could not say"


def _version(package: str) -> str:
    try:
        return version(package)
    except PackageNotFoundError:
        return "not installed"
