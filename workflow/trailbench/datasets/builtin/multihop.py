"""Writes the linked notes and tables, asks about them, and proves the multi-hop questions against the files."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path

import pypdfium2

from trailbench.datasets.builtin.chains import pick_chains
from trailbench.datasets.builtin.network import Report, invent_network
from trailbench.datasets.builtin.notes import compose_note
from trailbench.datasets.builtin.proof import Chain, PageKey, prove
from trailbench.datasets.builtin.registers import as_csv, invent_registers
from trailbench.datasets.builtin.roster import NoteSubject
from trailbench.datasets.builtin.short import pick_short_questions


def write_multihop(
    documents: Path, seed: int, subjects: Sequence[NoteSubject], reports: Sequence[Report], multihop: int, short: int
) -> list[str]:
    """Write notes and tables beside the reports in `documents`, and return their lines of questions.jsonl."""
    network = invent_network(seed, subjects, reports)
    registers = invent_registers(seed, network)
    nodes = [node for of_kind in network.values() for node in of_kind]
    notes = {node.subject.document: compose_note(seed, node, brief=not multihop) for node in nodes}
    chains = pick_chains(seed, network, registers, notes, multihop)

    files = {f"{document}.md": text for document, text in notes.items()}
    files |= {f"{document}.csv": as_csv(rows) for document, rows in registers.items()}
    for name, text in files.items():
        (documents / name).parent.mkdir(exist_ok=True)
        (documents / name).write_text(text, encoding="utf-8", newline="\n")

    report_files = [f"{report.document}.pdf" for report in reports]
    pages = dict(_read_back(documents, [*files, *report_files]))
    prove(chains, pages)

    lines = [_question_line(chain) for chain in chains]
    if short:
        records = pick_short_questions(seed, network, reports, notes, short)
        lines += [json.dumps(record) + "\n" for record in records]
    return lines


def _read_back(documents: Path, names: Sequence[str]) -> Iterator[tuple[PageKey, str]]:
    """Yield the text of each page of these files, as they were written to disk."""
    for name in names:
        document, suffix = name.rsplit(".", 1)
        if suffix == "pdf":
            with pypdfium2.PdfDocument(documents / name) as pdf:
                for number, page in enumerate(pdf, 1):
                    yield (document, number), page.get_textpage().get_text_range()
        else:
            yield (document, 1), (documents / name).read_text(encoding="utf-8")


def _question_line(chain: Chain) -> str:
    """Return a multi-hop question's line of questions.jsonl."""
    pages = dict.fromkeys(page for branch in chain.branches for page in branch.pages)
    record = {
        "id": chain.id,
        "question": chain.question,
        "answer": chain.answer,
        "evidence": [{"document": document, "page": page} for document, page in pages],
        "kind": "forking" if len(chain.branches) > 1 else "multi-hop",
        "hops": max(len(branch.pages) for branch in chain.branches),
    }
    return json.dumps(record) + "\n"
