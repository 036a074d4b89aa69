"""A bundle as files: `bundle.json`, `config.yaml` and `tables/*.csv`, in a zip archive or a folder."""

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

_TableName = Annotated[str, msgspec.Meta(pattern=r"^\w+$")]
# zipfile raises the last three for an archive that is cut short, encrypted or packed in a way that it does not know.
_DAMAGE = (ValueError, KeyError, csv.Error, yaml.YAMLError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError)


def pack(provenance: Provenance, config: dict[str, Any], tables: dict[str, list[Row]]) -> bytes:
    files = {MANIFEST: _manifest(provenance)}
    files["config.yaml"] = as_yaml(config)
    for name, rows in tables.items():
        text = io.StringIO()
        csv.writer(text, lineterminator="\n").writerows([rows[0], *(map(cell, row.values()) for row in rows)])
        files[f"tables/{name}.csv"] = text.getvalue()
    return _zipped(files)


def _manifest(provenance: Provenance) -> str:
    return msgspec.json.format(msgspec.json.encode(provenance)).decode() + "\n"


def _zipped(files: dict[str, str]) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, written in files.items():
            entry = zipfile.ZipInfo(name)  # with no date, so that equal runs give equal bytes
            entry.external_attr = 0o644 << 16
            archive.writestr(entry, written, zipfile.ZIP_DEFLATED)
    return content.getvalue()


def export_bundle(folder: Path, output: Path | None, outdated: bool = False) -> str:
    """Write a run's bundle, and return what to tell the user. An outdated one is marked, so that it passes no gate."""
    source = _of_run(folder)
    provenance, content = read_bundle(source).provenance, source.read_bytes()
    if outdated:
        provenance.outdated = "it was packed after a later run had failed, or its inputs had changed"
        with zipfile.ZipFile(source) as archive:
            files = {name: archive.read(name).decode() for name in archive.namelist()}
        content = _zipped(files | {MANIFEST: _manifest(provenance)})
    name = f"trailbench-{hashlib.sha256(content).hexdigest()[:8]}.zip"
    output = output / name if output and output.is_dir() else output or Path(name)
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
    """From a working folder, a results folder, an archive or an unpacked one. Nothing is extracted."""
    try:
        if (path / MANIFEST).is_file():
            return _parse(path, lambda name: (path / name).read_bytes())
        path = _of_run(path) if path.is_dir() else path
        with zipfile.ZipFile(path) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > MOST_BYTES:
                raise ValueError(f"it unpacks to over {MOST_BYTES // 2**20} MiB")
            # One that was unpacked and packed again has gained a folder.
            found = (name for name in archive.namelist() if PurePosixPath(name).name == MANIFEST)
            folder = min(found, key=len, default=MANIFEST).removesuffix(MANIFEST)
            return _parse(path, lambda name: archive.read(folder + name))
    except OSError as error:
        raise TrailbenchError(f"{error.filename or path} cannot be read: {error.strerror}.") from error
    except (*_DAMAGE, msgspec.MsgspecError) as error:
        raise TrailbenchError(f"{path} is not a trailbench bundle, or is damaged: {error}") from error


def _of_run(folder: Path) -> Path:
    for path in (folder / RUN_BUNDLE, folder / RUN_BUNDLE.relative_to(RESULTS)):
        if path.is_file():
            return path
    raise TrailbenchError(f"{folder} holds no record of a finished run. `trailbench run` writes one with the tables.")


def _parse(path: Path, read: Callable[[str], bytes]) -> Bundle:
    def text(name: str) -> str:
        return read(name).decode("utf-8-sig")

    manifest = msgspec.convert(json.loads(text(MANIFEST)), dict[str, Any])
    if isinstance(version := manifest.get("version"), int) and version > VERSION:
        raise TrailbenchError(
            f"{path} is a bundle of version {version}, and this trailbench reads version {VERSION}. Update trailbench."
        )
    provenance = msgspec.convert(manifest, Provenance)
    tables = {name: _rows(text(f"tables/{name}.csv")) for name in msgspec.convert(provenance.tables, list[_TableName])}
    filled = [{key: value for key, value in row.items() if value} for row in tables.get("verdicts", [])]
    results = msgspec.convert(filled, list[BundledResult], strict=False)
    for result in results:
        if result.corpus not in provenance.corpora or result.id not in provenance.corpora[result.corpus].questions:
            raise ValueError(f"it has a verdict on `{result.id}`, which is not among its questions")
    if any(isinstance(event, yaml.AliasEvent) for event in yaml.parse(text("config.yaml"))):
        raise ValueError("its config has an alias, which could expand without end")
    return Bundle(provenance, msgspec.convert(yaml.safe_load(text("config.yaml")), dict[str, Any]), tables, results)


def _rows(text: str) -> list[Row]:
    header, *rows = filter(None, csv.reader(io.StringIO(text, newline="")))
    return [dict(zip(header, row, strict=True)) for row in rows]
