"""A hash of all the code and resource files that a rule uses. Snakemake by itself sees none of them."""

import ast
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from trailbench.resources import PROJECT
from trailbench.storage import digest, file_digest

WORKFLOW = PROJECT / "workflow"
SCRIPTS = WORKFLOW / "scripts"
_RESOURCE_READERS = {"resource": "{}", "prompt": "prompts/{}.md"}


@dataclass(frozen=True)
class _Scan:
    code: str
    imports: frozenset[Path]
    resources: frozenset[Path]


@cache
def fingerprint(script: str, *modules: str) -> str:
    """Covers the script, the named modules, and all that they import or read. Comments and layout do not count."""
    code, resources = dependencies(script, *modules)
    hashes = {path: _scan(path).code for path in code} | {path: file_digest(path) for path in resources}
    return digest({path.relative_to(PROJECT).as_posix(): hashes[path] for path in sorted(hashes)})[:16]


def dependencies(script: str, *modules: str) -> tuple[set[Path], set[Path]]:
    waiting = {SCRIPTS / f"{script}.py", *(path for module in modules for path in _files(module))}
    code: set[Path] = set()
    while waiting:
        code |= waiting
        waiting = {imported for path in waiting for imported in _scan(path).imports} - code
    named = {resource for path in code for resource in _scan(path).resources}
    return code, {file for path in named for file in (path.iterdir() if path.is_dir() else [path])}


@cache
def _scan(path: Path) -> _Scan:
    tree = ast.parse(path.read_bytes(), filename=path)
    modules: list[str] = []
    resources = set()
    for node in ast.walk(tree):
        match node:
            case ast.Import(names):
                modules += [alias.name for alias in names]
            case ast.ImportFrom(str(module), names):
                modules += [f"{module}.{alias.name}" for alias in names]
            case ast.Call(ast.Name(reader), [ast.Constant(str(name)), *_]) if reader in _RESOURCE_READERS:
                resources.add(PROJECT / "resources" / _RESOURCE_READERS[reader].format(name))
    imports = frozenset(file for module in modules for file in _files(module))
    return _Scan(digest(ast.dump(tree)), imports, frozenset(resources))


@cache
def _files(module: str) -> list[Path]:
    """The library's files that run when a dotted name is imported."""
    parts = module.split(".")
    if parts[0] != "trailbench":
        return []
    stems = [WORKFLOW.joinpath(*parts[:depth]) for depth in range(1, len(parts) + 1)]
    return [file for stem in stems for file in (stem / "__init__.py", stem.with_suffix(".py")) if file.is_file()]
