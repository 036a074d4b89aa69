"""A hash of all the code and resource files that a rule uses. Snakemake by itself sees none of them."""

import ast
import atexit
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from msgspec import Struct, field

from trailbench.errors import TrailbenchError
from trailbench.resources import LIBRARY, PROJECT
from trailbench.storage import digest, file_digest, read_json, write_json

WORKFLOW = PROJECT / "workflow"
SCRIPTS = WORKFLOW / "scripts"
_RESOURCE_READERS = {"resource": "{}", "prompt": "prompts/{}.md"}


class _Scan(Struct):
    """What one file's own text says: a hash of its syntax tree, what it imports, and the resources that it names."""

    code: str
    modules: list[str] = field(default_factory=list)
    relative: list[tuple[int, str]] = field(default_factory=list)
    resources: list[str] = field(default_factory=list)


_scans: dict[str, _Scan] = {}


@cache
def fingerprint(script: str, *modules: str) -> str:
    """Hash a script, the named modules, and all that they import or read. Comments and layout do not count."""
    return _hash(*dependencies(script, *modules))


@cache
def module_fingerprint(module: str) -> str:
    """Hash one module, and all that it imports or reads."""
    return _hash(*_with_resources(set(_files(module))))


def dependencies(script: str, *modules: str) -> tuple[set[Path], set[Path]]:
    """Return the code files, and the resource files, that a script and these modules use."""
    files = {SCRIPTS / f"{script}.py"}
    for module in modules:
        files.update(_files(module))
    return _with_resources(files)


def users_files(module: str) -> set[Path]:
    """Return the user's own files that a system is made of. One of the library's has none."""
    return {path for path in _with_imports(set(_files(module))) if not _is_ours(path)}


def _with_resources(files: set[Path]) -> tuple[set[Path], set[Path]]:
    """Return these files with all that they import, and the resource files that those name."""
    code = _with_imports(files)
    resources: set[Path] = set()
    for path in filter(_is_ours, code):
        for name in _scan(path).resources:
            named = PROJECT / "resources" / name
            resources.update(named.iterdir() if named.is_dir() else [named])
    return code, resources


def _hash(code: set[Path], resources: set[Path]) -> str:
    hashes = [(_name(path), _scan(path).code) for path in code]
    hashes += [(_name(path), _resource_digest(path)) for path in resources]
    return digest(sorted(hashes))[:16]


_resource_digest = cache(file_digest)


def _with_imports(waiting: set[Path]) -> set[Path]:
    """Return these files and all that they import, however indirectly."""
    code: set[Path] = set()
    while waiting:
        code |= waiting
        waiting = {imported for path in waiting for imported in _imports(path)} - code
    return code


@cache
def _is_ours(path: Path) -> bool:
    return path.is_relative_to(LIBRARY) or path.is_relative_to(SCRIPTS)


@cache
def _name(path: Path) -> str:
    """Name a file in the same way wherever trailbench and the working folder lie, in a checkout or installed."""
    for root in (PROJECT / "resources", SCRIPTS, LIBRARY):
        if path.is_relative_to(root):
            return path.relative_to(root.parent).as_posix()
    return path.name


@cache
def _imports(path: Path) -> set[Path]:
    """Return the files that one file imports, other than installed libraries."""
    scan = _scan(path)
    files: set[Path] = set()
    for module in scan.modules:
        if _is_followed(module, path):
            files.update(_files(module))
    for levels_up, module in scan.relative:
        if levels_up <= len(path.parents):
            files.update(_below(path.parents[levels_up - 1], module))
    return files


def remember_scans(path: Path) -> None:
    """Keep what was parsed in a file between runs. Parsing the library takes most of a second."""
    with suppress(OSError, TrailbenchError):
        _scans.update(read_json(path, dict[str, _Scan]))
    known = set(_scans)

    @atexit.register
    def save() -> None:
        if _scans.keys() - known and path.parent.exists():
            with suppress(TrailbenchError):
                write_json(path, _scans)


@cache
def _scan(path: Path) -> _Scan:
    """Return what a file says, parsing it only if this text has not been parsed before."""
    key = digest([file_digest(path), _resource_digest(Path(__file__)), sys.version])[:32]
    if key not in _scans:
        _scans[key] = _parse(path)
    return _scans[key]


def _parse(path: Path) -> _Scan:
    try:
        tree = ast.parse(path.read_bytes(), filename=path)
    except SyntaxError:  # Python will say so, if the module is ever imported
        return _Scan(file_digest(path))
    scan = _Scan(digest(ast.dump(tree)))
    for node in _run_nodes(tree):
        match node:
            case ast.Import(names):
                scan.modules += [alias.name for alias in names]
            case ast.ImportFrom(str(module), names, 0):
                scan.modules += [f"{module}.{alias.name}" for alias in names]
            case ast.ImportFrom(module, names, level):
                scan.relative += [(level, f"{module or ''}.{alias.name}") for alias in names]
            case ast.Call(ast.Name(reader), [ast.Constant(str(name)), *_]) if reader in _RESOURCE_READERS:
                scan.resources.append(_RESOURCE_READERS[reader].format(name))
    return scan


def _run_nodes(tree: ast.Module) -> Iterator[ast.AST]:
    """Yield a module's nodes, without the imports that only a type checker makes."""
    for statement in tree.body:
        if isinstance(statement, ast.If) and ast.unparse(statement.test) == "TYPE_CHECKING" and not statement.orelse:
            continue
        yield from ast.walk(statement)


def _is_followed(module: str, importer: Path) -> bool:
    """Say whether an import counts: ours do, and of a user's, its own package and all that is not installed."""
    top = module.partition(".")[0]
    if top == "trailbench" or _is_ours(importer) or top in sys.stdlib_module_names:
        return top == "trailbench"
    return any(
        importer.is_relative_to(root) or not {"site-packages", "dist-packages"} & set(root.parts)
        for root in _roots(top)
    )


@cache
def _files(module: str) -> list[Path]:
    """Return the files that run when a dotted name is imported."""
    top, _, rest = module.partition(".")
    files = []
    for root in _roots(top):
        files += _below(root, rest) if root.is_dir() else [root]
    return files


@cache
def _roots(top: str) -> list[Path]:
    """Return a top-level package's folders, or a top-level module's file."""
    if top == "trailbench":
        return [LIBRARY]
    spec = None if top == "__main__" else find_spec(top)
    if spec is None:
        return []
    if spec.submodule_search_locations:
        return [Path(folder) for folder in spec.submodule_search_locations]
    file = Path(spec.origin or "")
    return [file] if file.suffix == ".py" else []


def _below(package: Path, module: str) -> list[Path]:
    """Return the files that run when a dotted name within a package is imported."""
    parts = [part for part in module.split(".") if part]
    stems = [package.joinpath(*parts[:depth]) for depth in range(1, len(parts) + 1)]
    files = [file for stem in stems for file in (stem / "__init__.py", stem.with_suffix(".py"))]
    return [file for file in (package / "__init__.py", *files) if file.is_file()]
