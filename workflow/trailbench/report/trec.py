"""Rankings and gold pages as TREC files, for trec_eval and ir_measures."""

import re
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import quote

from trailbench.config.settings import Settings
from trailbench.errors import TrailbenchError
from trailbench.layout import CorpusFiles
from trailbench.ownership import refuse_to_overwrite
from trailbench.records.answers import Retrieval
from trailbench.records.documents import Page
from trailbench.records.gold import Question
from trailbench.storage import read_lines, write_bytes

_LINE = re.compile(rb"\S+ 0 \S+#\d+ 1|\S+ Q0 \S+#\d+ \d+ [01]\.\d{6} \S+")


def export_trec(settings: Settings, folder: Path) -> list[Path]:
    """`CORPUS.qrels`, and `CORPUS.SYSTEM.run` for each retriever."""
    files = {
        folder / name: lines for corpus in settings.evaluate for name, lines in _files(CorpusFiles(corpus), settings)
    }
    if not files:
        raise TrailbenchError("There is no ranking to export. Run `trailbench run retrieval` first.")
    refuse_to_overwrite([path for path in files if not _is_export(path)], "Name another folder.")
    for path, lines in files.items():
        write_bytes(path, "".join(f"{line}\n" for line in lines).encode())
    return list(files)


def _is_export(path: Path) -> bool:
    """Say whether every line of a file is as this module writes it. A publisher's qrels name no pages."""
    return path.is_file() and all(_LINE.fullmatch(line) for line in path.read_bytes().splitlines())


def _files(files: CorpusFiles, settings: Settings) -> Iterator[tuple[str, list[str]]]:
    systems = [system for system in settings.systems if files.retrieval(system).exists()]
    questions = {each.id: each for each in read_lines(files.questions, Question)} if systems else {}
    if systems:
        yield (
            f"{files.corpus}.qrels",
            [f"{quote(each.id)} 0 {_name(page)} 1" for each in questions.values() for page in each.evidence or []],
        )
    for system in systems:
        lines = read_lines(files.retrieval(system), Retrieval)
        if any(line.read and not line.ranked for line in lines):
            raise TrailbenchError(
                f"{files.retrieval(system)} is from an earlier release. Run `trailbench run retrieval`."
            )
        ranks = (
            (line, rank, page) for line in lines for rank, page in enumerate(questions[line.id].as_gold(line.ranked), 1)
        )
        yield (
            f"{files.corpus}.{system}.run",
            [f"{quote(line.id)} Q0 {_name(page)} {rank} {1 / rank:.6f} {system}" for line, rank, page in ranks],
        )


def _name(page: Page) -> str:
    """TREC's fields can hold no space."""
    return f"{quote(page.document)}#{page.page}"
