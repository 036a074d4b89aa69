"""The built-in corpus, checked against the text of its PDFs and never against the generator's own facts."""

import json
import os
import re
import subprocess
import sys
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import pypdfium2
import pytest

from trailbench.datasets.builtin.generate import write_corpus
from trailbench.datasets.builtin.listing import document_files

KINDS = ("lookup", "calculation", "none", "unanswerable")
PER_REPORT = 33
ROW = re.compile(r"^(.+?)(?: \(Note \d+\))? (\(?[\d,]+\)?) (\(?[\d,]+\)?)$", re.MULTILINE)


@dataclass
class Corpus:
    folder: Path
    pages: int
    reports: dict[str, list[str]]
    questions: list[dict]

    def of_kind(self, kind):
        found = [question for question in self.questions if question["kind"] == kind]
        assert found
        return found

    def evidence(self, question):
        return [self.reports[place["document"]][place["page"] - 1] for place in question["evidence"]]


def generate(folder, **settings):
    write_corpus(folder, **{"seed": 3, "companies": 1, "years": 1, "pages": 12, "questions": 4, **settings})
    return [json.loads(line) for line in (folder / "questions.jsonl").read_text().splitlines()]


def extract(path):
    with pypdfium2.PdfDocument(path) as pdf:
        assert not list(pdf.get_toc())
        return ["\n".join(page.get_textpage().get_text_range().splitlines()) for page in pdf]


def flat(text):
    return " ".join(text.split())


def rows(text, column=0):
    def amount(cell):
        return int(cell.replace(",", "").replace("(", "-").rstrip(")"))

    return {label: amount(cells[column]) for label, *cells in ROW.findall(text) if label != "In thousands of dollars"}


def tables(pages, column):
    """Each table of amounts, as a dict that ends at its last adjacent row."""
    bodies = re.findall(r"In thousands of dollars \d+ \d+\n((?:.+ \(?[\d,]+\)? \(?[\d,]+\)?\n)+)", "\n".join(pages))
    return [rows(body, column) for body in bodies]


def template(question):
    return question["id"].rsplit("-", 1)[1]


def contents_of(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture(scope="module", params=[(2, 12), (1, 70)], ids=["short", "long"])
def corpus(request, tmp_path_factory):
    companies, pages = request.param
    folder = tmp_path_factory.mktemp("builtin")
    questions = generate(folder, companies=companies, years=2, pages=pages, questions=companies * 2 * PER_REPORT)
    reports = {path.stem: extract(path) for path in (folder / "documents").iterdir()}
    assert {f"{name}.pdf" for name in reports} == set(document_files(seed=3, companies=companies, years=2))
    return Corpus(folder, pages, reports, questions)


def test_reports_have_about_the_length_asked_for_in_short_pages(corpus):
    for pages in corpus.reports.values():
        assert corpus.pages - 2 <= len(pages) <= corpus.pages
        assert max(len(re.findall(r"\S*\w\S*", page)) for page in pages) < 260


def test_contents_give_printed_page_numbers_that_differ_from_positions(corpus):
    for pages in corpus.reports.values():
        printed = {page.splitlines()[-1]: page for page in pages[1:]}
        assert pages.index(printed["1"]) >= 2
        entries = re.findall(r"^(.+?)(?: +\.){3,} +(\d+)$", "\n".join(pages), re.MULTILINE)
        assert len(entries) > 20
        for title, number in entries:
            assert title in printed[number].splitlines()


def test_note_references_point_at_the_note_on_their_subject(corpus):
    for pages in corpus.reports.values():
        titles = dict(re.findall(r"^Note (\d+)\. ([A-Za-z -]+)$", "\n".join(pages), re.MULTILINE))
        text = flat(" ".join(pages))
        references = list(re.finditer(r"(?:, see | \(see )Note (\d+)", text))
        assert len(references) == text.count("see Note") >= 3
        for reference in references:
            assert text[: reference.start()].endswith(titles[reference[1]].lower())
        for subject, number in re.findall(r"(\w+) \(Note (\d+)\)", text):
            assert titles[number] == ("Revenue by segment" if subject == "Revenue" else "Borrowings")


@pytest.mark.parametrize("column", [0, 1])
def test_statements_add_up(corpus, column):
    for pages in corpus.reports.values():
        income, balance, cash, *notes = tables(pages, column)
        for table, totals in [(income, (2, 5, 7, 9)), (balance, (3, 5)), (cash, (3, 7, 9))]:
            amounts = list(table.values())
            for total in totals:
                assert amounts[total] == sum(amounts[row] for row in range(total) if row not in totals)
        assert sum(list(balance.values())[6:10]) == balance["Total liabilities and equity"] == balance["Total assets"]
        assert cash["Cash at the end of the year"] == balance["Cash"] > 0
        assert cash["Profit for the year"] == income["Profit for the year"]
        assert all(sum(note.values()) == 2 * note["Total"] for note in notes)
        assert income["Revenue"] in [note["Total"] for note in notes]


def test_comparative_columns_repeat_the_earlier_report(corpus):
    for name in (name for name in corpus.reports if name.endswith("2024")):
        earlier = {tuple(table): table for table in tables(corpus.reports[name.replace("2024", "2023")], 0)}
        shared = [table for table in tables(corpus.reports[name], 1) if tuple(table) in earlier]
        assert len(shared) >= 4
        assert all(table == earlier[tuple(table)] for table in shared)


def test_questions_are_distinct_and_name_their_company_and_year(corpus):
    for field in ("id", "question"):
        assert len({question[field] for question in corpus.questions}) == len(corpus.questions)
    for question in corpus.questions:
        company, year = flat(corpus.reports[question["document"]][0]).split(" Annual Report ")
        assert company in question["question"]
        assert year in question["question"]


def test_a_lookup_is_answered_in_context_on_its_evidence_page(corpus):
    contexts = {
        "headcount": "workforce (numbered|stood at) @",
        "leader": "@ (served|held office) as Chief Executive",
        "auditor": "examined by @",
        "seat": "registered office in @",
        "factory": r"principal works, [\w ]+, extends to @",
        "capex": r"Purchases of plant and equipment \(@\)",
        "payout": r"Dividends paid \(@\)",
        "research": r"include \$@ thousand \S+ \S+ \S+ for research",
        "maturity": "matures in @",
    }
    for question in corpus.of_kind("lookup"):
        [page] = corpus.evidence(question)
        answer = question["answer"].strip("$.").removesuffix(" thousand")
        if subsidiary := re.search(r"\w+ \w+ Ltd", question["question"]):
            answer = f"{subsidiary[0]} {answer}"
        pattern = contexts.get(template(question), "@").replace("@", re.escape(answer))
        assert re.search(pattern, flat(page), re.IGNORECASE), question


def recompute(name, text):
    now, before = rows(text), rows(text, 1)
    match name:
        case "gross_margin":
            return 100 * (now["Revenue"] + now["Cost of sales"]) / now["Revenue"]
        case "current_ratio":
            return now["Total current assets"] / now["Current liabilities"]
        case "overhead_growth":
            return 100 * (now["Operating expenses"] / before["Operating expenses"] - 1)
        case "segment_share":
            *segments, total = tables([text.split("Revenue by segment\n")[1]], 0)[0].values()
            return 100 * max(segments) / total
        case "profit_per_head":
            people = re.search(r"workforce \D+([\d,]+)", flat(text))[1]
            return 1000 * now["Operating profit"] / int(people.replace(",", ""))
        case "inventory_days":
            return 365 * now["Inventories"] / -now["Cost of sales"]
        case "cash_return":
            return 100 * now["Net cash from operating activities"] / now["Total assets"]


def test_calculations_recompute_from_their_evidence_pages_alone(corpus):
    questions = corpus.of_kind("calculation")
    assert {len(question["evidence"]) for question in questions} == {1, 2}
    for question in questions:
        rounding = re.search(r"nearest|one decimal|two decimal", question["question"])[0]
        places = ["nearest", "one decimal", "two decimal"].index(rounding)
        result = recompute(template(question), "\n".join(corpus.evidence(question)))
        assert re.sub(r"[^-\d.]", "", question["answer"]) == f"{result:z.{places}f}", question


def test_a_none_answer_is_stated_and_another_report_has_some(corpus):
    for question in corpus.of_kind("none"):
        [page] = corpus.evidence(question)
        verdict, statement = question["answer"].split(". ", 1)
        assert verdict == "None"
        assert statement in flat(page)
        others = [other for other in corpus.of_kind("lookup") if template(other) == template(question)]
        assert others
        assert all(statement not in flat(" ".join(corpus.reports[other["document"]])) for other in others)


def test_no_report_touches_on_an_unanswerable_question(corpus):
    subjects = re.compile(r"salary|market share|patent|advertis|average age|share price")
    for question in corpus.of_kind("unanswerable"):
        assert (question["answer"], question["evidence"]) == ("The documents do not say.", [])
        assert subjects.search(question["question"])
    assert not any(subjects.search(flat(page).lower()) for pages in corpus.reports.values() for page in pages)


@pytest.mark.parametrize(("companies", "total"), [(1, 4), (2, 4), (3, 4), (5, 4), (3, 26), (2, 40)])
def test_questions_are_spread_evenly(tmp_path, companies, total):
    questions = generate(tmp_path, companies=companies, questions=total)
    assert len(questions) == total
    documents = [path.stem for path in (tmp_path / "documents").iterdir()]
    for field, values in [("kind", KINDS), ("document", documents)]:
        counts = Counter(question[field] for question in questions)
        assert max(counts.values()) - min(counts[value] for value in values) <= 1


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"questions": PER_REPORT + 1}, f"0 to {PER_REPORT}"),
        ({"companies": 2001}, "1 to 2000 companies"),
        ({"companies": 0}, "1 to 2000 companies"),
        ({"years": 11}, "1 to 10 years"),
    ],
)
def test_impossible_sizes_are_refused_before_anything_is_written(tmp_path, settings, message):
    with pytest.raises(ValueError, match=message):
        generate(tmp_path, **settings)
    assert not list(tmp_path.iterdir())


def test_output_does_not_depend_on_the_hash_seed(tmp_path):
    script = (
        "import pathlib, sys; from trailbench.datasets.builtin.generate import write_corpus;"
        "write_corpus(pathlib.Path(sys.argv[1]), seed=3, companies=1, years=1, pages=25, questions=20)"
    )
    for name in "12":
        subprocess.run(
            [sys.executable, "-c", script, tmp_path / name], env=os.environ | {"PYTHONHASHSEED": name}, check=True
        )
    assert contents_of(tmp_path / "1") == contents_of(tmp_path / "2") != {}


def test_growing_the_corpus_leaves_earlier_reports_unchanged(tmp_path):
    generate(tmp_path / "small")
    generate(tmp_path / "large", companies=2, years=10)
    generate(tmp_path / "reseeded", seed=4)
    small, large, reseeded = (contents_of(tmp_path / name / "documents") for name in ("small", "large", "reseeded"))
    assert small.items() < large.items()
    assert small != reseeded


def test_the_largest_listing_has_distinct_plain_names():
    files = document_files(seed=0, companies=2000, years=10)
    assert len(set(files)) == 20_000
    assert all(re.fullmatch(r"[A-Za-z0-9_-]+\.pdf", name) for name in files)


def test_listing_does_not_import_reportlab():
    script = "import sys, trailbench.datasets.builtin.listing; sys.exit('reportlab' in sys.modules)"
    subprocess.run([sys.executable, "-c", script], check=True)
