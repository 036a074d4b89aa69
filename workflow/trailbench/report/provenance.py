"""Describe what a run was made from, and what it left out."""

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
from trailbench.report.privacy import hide_paths_and_addresses, map_text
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
# The report mentions each of these settings that is lower than its default.
_LIMITS = ("tokens", "top_k", "rerank_pool", "steps", "observation_tokens", "context", "max_tokens")


def facts() -> dict[str, str]:
    """Return the commit, hardware, software and spending, by the labels that the report gives them."""
    return {
        "Commit": commit(),
        "Hardware that wrote this report": describe_machine(),
        "Software": ", ".join(f"{name} {number}" for name, number in software().items()),
        "Spent, by the ledger": f"{Ledger().total():.4f} USD",
    }


def software() -> dict[str, str]:
    """Return the versions of Python and of the packages that bear on results."""
    return {"Python": platform.python_version()} | {package: _version(package) for package in _PACKAGES}


def resolved_config(settings: Settings) -> str:
    """Return the full config as YAML, with no absolute path or private address, since reports go into issues."""
    return as_yaml(map_text(full_config(settings), hide_paths_and_addresses))


def full_config(settings: Settings) -> dict[str, Any]:
    """Return every setting of a run, including defaults, as plain data. Only evaluated corpora are kept."""
    config = settings.model_dump(mode="json", exclude_none=True)
    config["corpora"] = {name: config["corpora"][name] for name in settings.evaluate}
    # A null that overrides a default is a setting like any other.
    for role, model in settings.models:
        for key in sorted(model.model_fields_set):
            if getattr(model, key) is None:
                config["models"][role][key] = None
    # This is written even if it is null. Otherwise, a run from this config would use `search.top_k` for it.
    config["reading"]["passages"] = settings.reading.passages
    return config


def as_yaml(config: dict[str, Any]) -> str:
    """Return a config as compact YAML, with its keys in their own order."""
    return yaml.safe_dump(config, sort_keys=False, default_flow_style=None, allow_unicode=True, width=110)


def left_out(settings: Settings) -> list[str]:
    """Return a note on each way in which this run does less than trailbench's defaults."""
    notes = []
    used = {*settings.systems, *(variant.use for variant in settings.variants.values())}
    not_run = [name for name in system_names() if name not in used]
    if not_run:
        notes.append(f"not run: {', '.join(not_run)}")
    if settings.sample is not None:
        notes.append(f"a sample of at most {settings.sample} questions a corpus")
    notes += _below_default({"chunks": settings.chunks, "models.answer": settings.models.answer})
    notes += lowered_limits(settings)
    if settings.models.answer.max_chars:
        notes.append(f"each field of a reply ends at {settings.models.answer.max_chars} characters")
    return notes


def lowered_limits(settings: Settings) -> list[str]:
    """Return a note on each limit that is below its default, among the limits that bind only some systems."""
    return _below_default({"search": settings.search, "reading": settings.reading, "agent": settings.agent})


def _below_default(sections: dict[str, Strict]) -> list[str]:
    """Return a note on each limit in these sections of the config that is below its default."""
    notes = []
    for heading, section in sections.items():
        fields = type(section).model_fields
        for key in _LIMITS:
            if key not in fields:
                continue
            value = getattr(section, key)
            default = fields[key].default
            if value < default:
                notes.append(f"{heading}.{key} is {value} (default {default})")
    return notes


def commit() -> str:
    """Return the git commit of this copy of trailbench, or else a few words on why it is not known."""
    if INSTALLED:
        # An installer notes where it fetched a package from (PEP 610). Only the commit is public.
        origin = json.loads(distribution("trailbench").read_text("direct_url.json") or "{}")
        commit_id: str | None = origin.get("vcs_info", {}).get("commit_id")
        return commit_id or f"none: installed as version {_version('trailbench')}"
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
