"""Write and read a bundle's files: `bundle.json`, `config.yaml` and `tables/*.csv`, in a zip archive or a folder."""

import csv
import hashlib
import io
import json
import zipfile
import zlib
from collections.abc import Callable
from pathlib import Path, PurePosixPath
from typing import Annotated, Any

import msgspec
import yaml

from trailbench.errors import TrailbenchError
from trailbench.layout import RESULTS
from trailbench.report.bundles.contents import RUN_BUNDLE, Bundle, BundledResult, Provenance, Row
from trailbench.report.provenance import as_yaml
from trailbench.report.spreadsheets import cell

MANIFEST = "bundle.json"
VERSION = 1
MOST_BYTES = 256 * 2**20

# A table's name becomes part of a path, so it may hold no slash or dot.
_TableName = Annotated[str, msgspec.Meta(pattern=r"^\w+$")]
# zipfile raises the last three for an archive that is cut short, encrypted or packed in a way that it does not know.
_DAMAGE = (ValueError, KeyError, csv.Error, yaml.YAMLError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError)


def pack(provenance: Provenance, config: dict[str, Any], tables: dict[str, list[Row]]) -> bytes:
    """Return a bundle as the bytes of a zip archive."""
    files = {MANIFEST: _manifest_text(provenance), "config.yaml": as_yaml(config)}
    for name, rows in tables.items():
        files[f"tables/{name}.csv"] = _csv_text(rows)
    return _zipped(files)


def _manifest_text(provenance: Provenance) -> str:
    return msgspec.json.format(msgspec.json.encode(provenance)).decode() + "\n"


def _csv_text(rows: list[Row]) -> str:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(rows[0].keys())
    for row in rows:
        writer.writerow([cell(value) for value in row.values()])
    return text.getvalue()


def _zipped(files: dict[str, str]) -> bytes:
    """Return a zip archive of these texts, by their file names."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, text in files.items():
            entry = zipfile.ZipInfo(name)  # with no date, so that equal runs give equal bytes
            entry.external_attr = 0o644 << 16  # the upper half holds the Unix permissions
            archive.writestr(entry, text, zipfile.ZIP_DEFLATED)
    return content.getvalue()


def export_bundle(folder: Path, output: Path | None, outdated: bool = False) -> str:
    """Write a run's bundle, and return what to tell the user. An outdated one is marked, so that it passes no gate."""
    source = _find_run_bundle(folder)
    provenance = read_bundle(source).provenance
    content = source.read_bytes()
    if outdated:
        provenance.outdated = "it was packed after a later run had failed, or its inputs had changed"
        with zipfile.ZipFile(source) as archive:
            files = {name: archive.read(name).decode() for name in archive.namelist()}
        content = _zipped(files | {MANIFEST: _manifest_text(provenance)})

    default_name = f"trailbench-{hashlib.sha256(content).hexdigest()[:8]}.zip"
    if output is None:
        output = Path(default_name)
    elif output.is_dir():
        output = output / default_name
    try:
        if output.exists() and output.read_bytes() != content:
            raise TrailbenchError(f"{output} exists, and was left as it is. Name another file with --output.")
        output.write_bytes(content)
    except OSError as error:
        raise TrailbenchError(f"{output} cannot be written: {error.strerror}.") from error
    return (
        f"Wrote {output} ({len(content) / 1000:,.0f} kB): {len(provenance.tables)} tables of the run of "
        f"{provenance.date}, its config and its provenance.\n"
        "It names your corpora, systems and models, and gives the ids of your questions."
    )


def read_bundle(path: Path) -> Bundle:
    """Read a bundle from a working folder, a results folder, an archive or an unpacked one. Nothing is extracted."""
    try:
        if (path / MANIFEST).is_file():
            return _parse(path, lambda name: (path / name).read_bytes())
        if path.is_dir():
            path = _find_run_bundle(path)
        return _read_archive(path)
    except OSError as error:
        raise TrailbenchError(f"{error.filename or path} cannot be read: {error.strerror}.") from error
    except (*_DAMAGE, msgspec.MsgspecError) as error:
        raise TrailbenchError(f"{path} is not a trailbench bundle, or is damaged: {error}") from error


def _read_archive(path: Path) -> Bundle:
    with zipfile.ZipFile(path) as archive:
        if sum(entry.file_size for entry in archive.infolist()) > MOST_BYTES:
            raise ValueError(f"it unpacks to over {MOST_BYTES // 2**20} MiB")
        # A bundle that was unpacked and packed again has its files inside a folder.
        manifests = [name for name in archive.namelist() if PurePosixPath(name).name == MANIFEST]
        folder = min(manifests, key=len, default=MANIFEST).removesuffix(MANIFEST)
        return _parse(path, lambda name: archive.read(folder + name))


def _find_run_bundle(folder: Path) -> Path:
    """Return the path of the bundle that a run left in this working folder or results folder."""
    for path in (folder / RUN_BUNDLE, folder / RUN_BUNDLE.relative_to(RESULTS)):
        if path.is_file():
            return path
    raise TrailbenchError(f"{folder} holds no record of a finished run. `trailbench run` writes one with the tables.")


def _parse(path: Path, read: Callable[[str], bytes]) -> Bundle:
    """Parse and check the bundle at `path`, whose files `read` returns by name."""

    def read_text(name: str) -> str:
        return read(name).decode("utf-8-sig")

    provenance = _parse_manifest(path, read_text(MANIFEST))
    table_names = msgspec.convert(provenance.tables, list[_TableName])
    tables = {name: _parse_csv(read_text(f"tables/{name}.csv")) for name in table_names}
    results = _parse_verdicts(tables.get("verdicts", []), provenance)
    config = _parse_config(read_text("config.yaml"))
    return Bundle(provenance, config, tables, results)


def _parse_manifest(path: Path, text: str) -> Provenance:
    """Parse `bundle.json`. The version is checked first, since a later one may have other fields."""
    manifest = msgspec.convert(json.loads(text), dict[str, Any])
    version = manifest.get("version")
    if isinstance(version, int) and version > VERSION:
        raise TrailbenchError(
            f"{path} is a bundle of version {version}, and this trailbench reads version {VERSION}. Update trailbench."
        )
    return msgspec.convert(manifest, Provenance)


def _parse_csv(text: str) -> list[Row]:
    lines = csv.reader(io.StringIO(text, newline=""))
    header, *rows = [line for line in lines if line]
    return [dict(zip(header, row, strict=True)) for row in rows]


def _parse_verdicts(rows: list[Row], provenance: Provenance) -> list[BundledResult]:
    """Convert the rows of `verdicts.csv`, and check that each is about one of the bundle's questions."""
    # Empty cells are dropped, so that their fields take their defaults.
    filled = [{column: value for column, value in row.items() if value} for row in rows]
    results = msgspec.convert(filled, list[BundledResult], strict=False)
    for result in results:
        hashes = provenance.corpora.get(result.corpus)
        if hashes is None or result.id not in hashes.questions:
            raise ValueError(f"it has a verdict on `{result.id}`, which is not among its questions")
    return results


def _parse_config(text: str) -> dict[str, Any]:
    if any(isinstance(event, yaml.AliasEvent) for event in yaml.parse(text)):
        raise ValueError("its config has an alias, which could expand without end")
    return msgspec.convert(yaml.safe_load(text), dict[str, Any])
