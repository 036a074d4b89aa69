"""A hash of all the code and resource files that a rule uses. Snakemake by itself sees none of them."""

import ast
import sys
from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from trailbench.resources import LIBRARY, PROJECT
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
    return digest(sorted((_name(path), content) for path, content in hashes.items()))[:16]


def dependencies(script: str, *modules: str) -> tuple[set[Path], set[Path]]:
    code = _with_imports({SCRIPTS / f"{script}.py", *(path for module in modules for path in _files(module))})
    named = {resource for path in code for resource in _scan(path).resources}
    return code, {file for path in named for file in (path.iterdir() if path.is_dir() else [path])}


def users_files(module: str) -> set[Path]:
    """The user's own files that a system is made of. One of the library's has none."""
    return {path for path in _with_imports(set(_files(module))) if not _is_ours(path)}


def _with_imports(waiting: set[Path]) -> set[Path]:
    code: set[Path] = set()
    while waiting:
        code |= waiting
        waiting = {imported for path in waiting for imported in _scan(path).imports} - code
    return code


def _is_ours(path: Path) -> bool:
    return path.is_relative_to(LIBRARY) or path.is_relative_to(SCRIPTS)


def _name(path: Path) -> str:
    """The same wherever trailbench and the working folder lie, in a checkout or installed."""
    for root in (PROJECT / "resources", SCRIPTS, LIBRARY):
        if path.is_relative_to(root):
            return path.relative_to(root.parent).as_posix()
    return path.name


@cache
def _scan(path: Path) -> _Scan:
    ours = _is_ours(path)
    try:
        tree = ast.parse(path.read_bytes(), filename=path)
    except SyntaxError:  # Python will say so, if the module is ever imported
        return _Scan(file_digest(path), frozenset(), frozenset())
    modules: list[str] = []
    imports, resources = set(), set()
    for node in ast.walk(tree):
        match node:
            case ast.Import(names):
                modules += [alias.name for alias in names]
            case ast.ImportFrom(str(module), names, 0):
                modules += [f"{module}.{alias.name}" for alias in names]
            case ast.ImportFrom(module, names, level) if level <= len(path.parents):
                for alias in names:
                    imports.update(_below(path.parents[level - 1], f"{module or ''}.{alias.name}"))
            case ast.Call(ast.Name(reader), [ast.Constant(str(name)), *_]) if ours and reader in _RESOURCE_READERS:
                resources.add(PROJECT / "resources" / _RESOURCE_READERS[reader].format(name))
    imports.update(file for module in modules if _is_followed(module, path) for file in _files(module))
    return _Scan(digest(ast.dump(tree)), frozenset(imports), frozenset(resources))


def _is_followed(module: str, importer: Path) -> bool:
    """A user's module is followed through its own package, and into any code that is not an installed library."""
    top = module.partition(".")[0]
    if top == "trailbench" or _is_ours(importer) or top in sys.stdlib_module_names:
        return top == "trailbench"
    return any(
        importer.is_relative_to(root) or not {"site-packages", "dist-packages"} & set(root.parts)
        for root in _roots(top)
    )


@cache
def _files(module: str) -> list[Path]:
    """The files that run when a dotted name is imported."""
    top, _, rest = module.partition(".")
    return [file for root in _roots(top) for file in (_below(root, rest) if root.is_dir() else [root])]


@cache
def _roots(top: str) -> list[Path]:
    """A top-level package's folders, or a top-level module's file."""
    if top == "trailbench":
        return [LIBRARY]
    if top == "__main__" or not (spec := find_spec(top)):
        return []
    places = spec.submodule_search_locations or [spec.origin or ""]
    return [path for path in map(Path, places) if path.suffix == ".py" or spec.submodule_search_locations]


def _below(package: Path, module: str) -> list[Path]:
    parts = [part for part in module.split(".") if part]
    stems = [package.joinpath(*parts[:depth]) for depth in range(1, len(parts) + 1)]
    files = [file for stem in stems for file in (stem / "__init__.py", stem.with_suffix(".py"))]
    return [file for file in (package / "__init__.py", *files) if file.is_file()]
