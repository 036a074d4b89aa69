"""Question files as people save them, and OfficeQA's."""

import csv
import json
import os
import re
from datetime import datetime
from pathlib import Path

import pytest

from support.corpora import write_workbook
from support.project import write_pdf
from trailbench.config.corpora import FolderCorpus, OfficeQACorpus
from trailbench.datasets import lengths
from trailbench.datasets.contents import list_contents
from trailbench.datasets.question_sets import as_query, load_questions
from trailbench.datasets.questions.validation import read_questions
from trailbench.errors import TrailbenchError
from trailbench.records.documents import Listed, Manifest, Page
from trailbench.records.gold import Question

DOCUMENTS = {"a/Report", "notes.md", "notes.pdf", "annex"}
CLEAN = [
    Question("1", "How much, net?\nIn %.", "12.5%", "a/Report", [Page("a/Report", n) for n in (5, 6, 7, 12)]),
    Question("2", "Which code?", "1101", "notes.pdf", [Page("notes.pdf", 3)], labelled_by="model"),
]
AS_JSON = [
    {"id": 1, "question": CLEAN[0].question, "answer": "12.5%", "document": "a/Report", "pages": [5, "6-7", 12]},
    {"ID": 2, "question": "Which code?", "answer": 1101, "doc": "notes.pdf", "page": 3, "labelled_by": "model"},
]


def saved(name, text):
    Path(name).write_bytes(text.encode())
    return read_questions(Path(name), DOCUMENTS)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("q.jsonl", "\n".join(map(json.dumps, AS_JSON))),
        ("q.json", "\n".join(map(json.dumps, AS_JSON))),
        ("q.json", json.dumps(AS_JSON, indent=2)),
        ("q.JSON", "\ufeff" + json.dumps({"name": "Mine", "questions": AS_JSON})),
        (
            "q.csv",
            'id,question,answer,document,pages,labelled_by\n1,"How much, net?\nIn %.",12.5%,a/Report,"5-7,12"\n'
            "2,Which code?,1101,notes.pdf,3,model",
        ),
        (
            "q.CSV",
            "\ufeffSet, May;;\r\n;;\r\nNo.; QUESTION ;Expected answer;File name;Page(s);Evidence;Labelled by;;\r\n"
            '1;"How much, net?\r\nIn %.";12.5%;report.PDF;pp. 5–7 and 12;As it says;;;\r\n\r\n;;;;\r\n'
            "2;Which\xa0code?;1101;notes.pdf;3.0;;model;;\r\n",
        ),
    ],
)
def test_a_saved_file_gives_what_a_clean_one_does(name, text):
    assert saved(name, text) == CLEAN


def test_a_workbook_gives_what_a_clean_file_does():
    header = ["ID", "Question", "Answer", "Document", "Pages", "Labelled by"]
    sheets = {
        "First": [
            ["Our questions"],
            [],
            header,
            [1.0, "How much, net?_x000D_\nIn %.", 0.125, "a\\Report.pdf", "5-7,12"],
        ],
        "How to fill in": [["Question", "What to ask"], ["Answer", "What is right"]],
        "Second": [header, [], [2, "Which code?", 1101.0, "notes.pdf", 3, "model"]],
    }
    assert read_questions(write_workbook("q.xlsx", sheets, {"C4": "0.0%", "K9": "0"}, ["A1:E1"]), DOCUMENTS) == CLEAN


def test_ids_that_are_left_out_do_not_follow_the_order():
    rows = ["Why?,annex", "Why?,notes.md", "How?,annex"]
    forwards, backwards = (saved("q.csv", "\n".join(["question,document", *each])) for each in (rows, rows[::-1]))
    assert forwards == backwards[::-1] and len({question.id for question in forwards}) == 3


@pytest.mark.parametrize(
    ("typed", "pages"),
    [
        ("", None),
        ("none", []),
        ("[]", []),
        ("2; 4", [("annex", 2), ("annex", 4)]),
        ("notes.pdf: 1-2; 4\na/Report p. 9", [("notes.pdf", 1), ("notes.pdf", 2), ("notes.pdf", 4), ("a/Report", 9)]),
        ('[{"Document": "notes.md", "Page": 1}]', [("notes.md", 1)]),
    ],
)
def test_evidence_as_people_type_it(typed, pages):
    (question,) = saved("q.csv", 'question,document,evidence\nWhy?,annex,"{}"'.format(typed.replace('"', '""')))
    assert question.evidence == (pages and [Page(*page) for page in pages])


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("1,How?,annex,1", "the id `1` is used twice. The first is at q.csv, row 3"),
        ("2,,annex,1", "the question is empty"),
        ("2,How?,notes,1", "`notes` could be any of `notes.md`, `notes.pdf`"),
        ("2,How?,anex,1", "there is no document `anex`. Did you mean `annex`?"),
        ("2,How?,annex,7-May", "the pages `7-May` are a date"),
        ("2,How?,annex,5/7/2024", "the pages `5/7/2024` are a date"),
        ("2,How?,annex,5.12", "`5.12` is not a list of pages"),
        ("2,How?,annex,7-5", "`7-5` is not a page or a range"),
        ("2,How?,annex,1-99999999999", "`1-99999999999` is not a page or a range"),
        ("2,How?,annex,5,12", "it has more cells than the header"),
        ('2,"How?,annex,1\n3,When?,annex,1', "not CSV"),
        ("2,How?,,1", "evidence needs a `document`"),
    ],
)
def test_a_bad_row_is_named(row, message):
    with pytest.raises(TrailbenchError, match=re.escape(f"q.csv, row 4: {message}")):
        saved("q.csv", f"id,question,document,pages\n\n1,Why?,annex,1\n{row}")


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([["question", "pages"], ["Why?", datetime(2024, 5, 7)]], ", sheet S, row 2: the pages `2024-05-07.*a date"),
        ([["question", "answer"], ["Why?", "=1+1"]], ", sheet S, row 2: the answer is `=1.1`, a formula with no"),
        ([["question", "anwser"], ["Why?", "So"]], ", sheet S, row 1: unknown field `anwser`"),
        ([["question", "answer", "Answer"], ["Why?", "So", "No"]], ", sheet S, row 1: `Answer` is there twice"),
        ([["question"], ["Why?"], ["Why?"]], ", sheet S, row 3: this question is asked twice"),
        ([["Why?", "So"]], ": no row is a header"),
    ],
)
def test_a_bad_workbook_is_named(rows, message):
    with pytest.raises(TrailbenchError, match=f"q.xlsx{message}"):
        read_questions(write_workbook("q.xlsx", {"S": rows}), DOCUMENTS)


@pytest.mark.parametrize(("document", "length"), [("a", 2), ("b", 1)])
def test_a_page_beyond_the_end_is_named_before_any_work(document, length):
    write_pdf(Path("docs/a.pdf"), ["One", "Two"])
    Path("docs/b.md").write_text("One")
    Path("q.csv").write_text(f"question,document,page\nWhy?,a,2\nHow?,{document},3")
    with pytest.raises(TrailbenchError, match=f"q.csv, row 3: .* page 3 of {document}, which has {length}"):
        load_questions("mine", FolderCorpus(documents="docs", questions="q.csv"), Path("cache"))


def test_pages_that_could_not_be_counted_early_are_checked_after_extraction(monkeypatch):
    write_pdf(Path("docs/a.pdf"), ["One"])
    Path("q.csv").write_text("question,document,page\nWhy?,a,2")
    monkeypatch.setattr(lengths, "opened", lambda *_: os._exit(1))
    arguments = "mine", FolderCorpus(documents="docs", questions="q.csv"), Path("cache")
    assert len(load_questions(*arguments)) == 1
    with pytest.raises(TrailbenchError, match=r"q.csv, row 2: .* which has 1"):
        load_questions(*arguments, Manifest([Listed("a", "", 1, [], None, 0)], []))


def officeqa(*rows):
    for name in ("ledger_1950", "ledger_1951", "ledger_1952"):
        write_pdf(Path(f"copy/pdfs/{name}.pdf"), ["Cover", "Outlays"])
    with Path("copy/set.csv").open("w", newline="") as file:
        csv.writer(file).writerows([["uid", "question", "answer", "source_docs", "source_files", "difficulty"], *rows])
    return OfficeQACorpus(source="copy")


def test_officeqa_is_asked_of_every_pdf():
    records = (
        "corpus_file=ledger_1950.txt | pdf_page_number=2 | year=1950 | description=Outlays; by month; "
        "corpus_file=ledger_1951.txt | pdf_page_number=1 | year=1951 | month=May | description=Cover"
    )
    corpus = officeqa(
        ["U1", "How much?", "[Ohio, 0.50]", records, "ledger_1950.txt;ledger_1951.txt"],
        ["U2", "How many?", "$7,000.10", "https://example.org/1950?page=2", "ledger_1950.txt", "hard"],
    )
    questions = load_questions("o", corpus, Path("cache"))
    assert questions == [
        Question("U1", "How much?", "[Ohio, 0.50]", None, [Page("ledger_1950", 2), Page("ledger_1951", 1)]),
        Question("U2", "How many?", "$7,000.10", kind="hard"),
    ]
    assert as_query(questions[0], corpus.scope).document is None
    assert len(list_contents("o", corpus, Path("cache")).sources) == 3


@pytest.mark.parametrize(
    ("name", "page", "message"), [("ledger_1949", 1, "there is no document"), ("ledger_1950", 3, "which has 2")]
)
def test_a_bad_officeqa_row_is_named(name, page, message):
    corpus = officeqa(["U1", "How much?", "1", f"corpus_file={name}.txt | pdf_page_number={page}", f"{name}.txt"])
    with pytest.raises(TrailbenchError, match=f"set.csv, row 2: .*{message}"):
        load_questions("o", corpus, Path("cache"))


def test_officeqa_does_not_guess_between_two_files():
    corpus = officeqa(["U1", "How much?", "1", "", ""])
    Path("copy/more.csv").touch()
    with pytest.raises(TrailbenchError, match=r"more.csv, set.csv. Give the path"):
        load_questions("o", corpus, Path("cache"))
    assert load_questions("o", OfficeQACorpus(source="copy", questions="copy/set.csv"), Path("cache"))[0].id == "U1"
