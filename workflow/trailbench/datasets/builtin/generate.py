"""Writes the built-in corpus: an annual report for each company and year, and questions about them."""

import json
from bisect import bisect_right
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from trailbench.datasets.builtin.annual_report import compose_report
from trailbench.datasets.builtin.chance import stream
from trailbench.datasets.builtin.facts import Company
from trailbench.datasets.builtin.invention import invent_company
from trailbench.datasets.builtin.listing import document_id, report_years, short_names
from trailbench.datasets.builtin.multihop import write_multihop
from trailbench.datasets.builtin.network import Report
from trailbench.datasets.builtin.pagination import Layout, paginate
from trailbench.datasets.builtin.pdf import write_pdf
from trailbench.datasets.builtin.questions import AnnualReportQuestion, pick_questions, questions_per_report
from trailbench.datasets.builtin.roster import name_subjects


def write_corpus(
    folder: Path,
    *,
    seed: int,
    companies: int,
    years: int,
    pages: int,
    questions: int,
    multihop: int = 0,
    short: int = 0,
) -> None:
    """Write `documents/*.pdf` and `questions.jsonl` in `folder`. The same arguments give the same bytes.

    A report has about `pages` pages, and never fewer than its fixed sections need. `multihop` adds that many
    questions of three to five hops, and the notes and tables that they lead through. `short` adds that many
    of one to three hops, about the reports and the notes.
    """
    # These four refuse an impossible size before anything is written.
    names = short_names(seed, companies)
    covered_years = report_years(years)
    shares = _share_out(questions, companies * years)
    subjects = name_subjects(seed, multihop, short)

    documents = folder / "documents"
    documents.mkdir(parents=True, exist_ok=True)
    lines = []
    reports = []
    for name in names:
        company = invent_company(seed, name)
        for year in covered_years:
            document = document_id(name, year)
            layout = _fit_report(seed, company, year, pages)
            write_pdf(layout, documents / f"{document}.pdf")
            picked = pick_questions(company, year, next(shares), stream(seed, document, "questions"))
            lines += [_question_line(question, document, layout) for question in picked]
            reports.append(Report(document, company, year, layout.fact_pages))
    if subjects:
        lines += write_multihop(documents, seed, subjects, reports, multihop, short)
    (folder / "questions.jsonl").write_text("".join(lines), encoding="utf-8", newline="\n")


def _share_out(questions: int, reports: int) -> Iterator[range]:
    """Split the question numbers into one run for each report. The runs' lengths differ by one at most."""
    most = reports * questions_per_report()
    if not 0 <= questions <= most:
        raise ValueError(
            f"{questions} questions were asked for, but this built-in corpus can have 0 to {most} "
            f"({questions_per_report()} for each report). Change the number of questions, companies or years."
        )
    return (range(index * questions // reports, (index + 1) * questions // reports) for index in range(reports))


def _fit_report(seed: int, company: Company, year: int, pages: int) -> Layout:
    """Lay out a report with as many optional sections as fit in `pages`."""

    @cache
    def layout(extras: int) -> Layout:
        return paginate(compose_report(seed, company, year, extras))

    def length(extras: int) -> int:
        return len(layout(extras).pages)

    # Optional sections average more than half a page, which bounds the search.
    too_many = bisect_right(range(2 * pages), pages, key=length)
    return layout(max(0, too_many - 1))


def _question_line(question: AnnualReportQuestion, document: str, layout: Layout) -> str:
    """Return a question's line of questions.jsonl, with the pages of its facts as evidence."""
    pages = sorted({layout.fact_pages[fact] for fact in question.facts})
    record = {
        "id": f"{document}-{question.name}",
        "question": question.text,
        "answer": question.answer,
        "document": document,
        "evidence": [{"document": document, "page": page} for page in pages],
        "kind": question.kind,
    }
    return json.dumps(record) + "\n"
