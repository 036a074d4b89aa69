"""A team's answers, as they are exported."""

from pathlib import Path

import pytest
from openpyxl import Workbook

from support.corpora import write_workbook
from trailbench.datasets.own.answers import Importer
from trailbench.errors import TrailbenchError
from trailbench.records.answers import Query, Reported
from trailbench.records.documents import Page
from trailbench.records.gold import Question

QUESTIONS = [Question("1", "Who signed?", "x", "a/Deed"), Question("2", "When (exactly)?", "y", "b")]
ASKED = [Query(each.id, each.question, each.document) for each in QUESTIONS]


def imported(name, text=None):
    if text:
        Path(name).write_text(text)
    importer = Importer(QUESTIONS, ["a/Deed", "b"])
    answers = importer.from_file(Path(name), ASKED)
    return answers, importer.notes(answers)


def test_csv_jsonl_and_excel_give_the_same_answers():
    book = Workbook()
    for row in (
        ["ID", "Gold answer", "Answer", "Pages", "Cost"],
        [1, "x", "Ann", "deed.pdf: 5", 0.00001],
        [2, "y", 1999],
    ):
        book.active.append(row)
    book.save("a.xlsx")
    lines = '{"id": 1, "answer": "Ann", "pages": [5], "cost": 1e-05}\n{"id": "2", "answer": 1999}\n'
    answers, notes = imported("a.xlsx")
    assert (
        answers
        == imported("a.jsonl", lines)[0]
        == imported("a.csv", "id,answer,response,pages,cost\n1,x,Ann,5,$0.00001\n2,y,1999,,\n")[0]
    )
    assert not notes and [(each.answer, each.read) for each in answers] == [("Ann", [Page("a/Deed", 5)]), ("1999", [])]
    assert [each.reported for each in answers] == [Reported(1e-5, None, True), Reported()]


def test_words_count_before_an_exports_own_numbers_and_what_is_not_understood_is_named():
    answers, notes = imported(
        "a.csv", "id,question,answer,pages,cost\n1,when (exactly),May,gone.pdf: 1,cheap\n2,Who signed?,,,\n"
    )
    assert [(each.status, each.answer) for each in answers] == [("no_answer", ""), ("ok", "May")]
    assert [note.subject for note in notes] == ["2", "2"] and "gone.pdf" in notes[0].detail


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,answer\n1,a\n1,b\n", "answered twice"),
        ("id,reply text\n1,a\n", "column named `answer`"),
        ("answer\na\n", "`id` or `question`"),
    ],
)
def test_a_bad_file_is_refused(text, message):
    with pytest.raises(TrailbenchError, match=message):
        imported("a.csv", text)


def test_amounts_are_read_as_the_file_means_them():
    answers, _ = imported("a.csv", "id;answer;seconds\n1;Ann;2,345\n2;May;1,5\n")
    assert [each.reported.seconds for each in answers] == [2.345, 1.5]
    write_workbook("a.xlsx", {"Answers": [["id", "answer", "cost"], [1, "Ann", 0.0024]]}, {"C2": '"$"0.00'})
    assert imported("a.xlsx")[0][0].reported.usd == 0.0024


def test_other_words_under_an_id_are_noted_and_sources_need_no_page():
    answers, notes = imported("a.csv", "id,question,answer,sources\n1,Who paid?,Ann,deed.pdf\n")
    assert [(note.kind, note.subject) for note in notes] == [("answer to other words", "1")]
    assert answers[0].reported == Reported(documents=["a/Deed"])
