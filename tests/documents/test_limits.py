"""Input that is too deep, too long or half a character."""

from pathlib import Path

import openpyxl
import pytest

from support.files import read
from trailbench.config.loading import load_settings
from trailbench.documents.jsonl import read_rows
from trailbench.documents.metadata import read_metadata_table
from trailbench.errors import TrailbenchError


def test_a_line_that_is_nested_too_deeply_is_named():
    Path("a.jsonl").write_text('{"id": "a"}\n{"id": ' + "[" * 5000 + "]" * 5000 + "}\n")
    with pytest.raises(TrailbenchError, match="line 2: it is nested too deeply"):
        list(read_rows(Path("a.jsonl")))


def test_half_a_character_is_replaced():
    Path("a.jsonl").write_text('{"text": "cut \\ud83d", "whole": "\\ud83d\\ude00"}\n')
    assert [row for _, row in read_rows(Path("a.jsonl"))] == [{"text": "cut \ufffd", "whole": "😀"}]


def test_max_pages_counts_a_texts_parts():
    Path("a.txt").write_text("A line of plain words that goes on.\n\n" * 2000)
    assert len(read("a.txt").pages) > 2 and "max_pages" in read("a.txt", max_pages=2).error


def test_a_sweep_has_a_cap():
    sweep = {"reading.tokens": list(range(100, 200)), "agent.steps": list(range(1, 12))}
    with pytest.raises(TrailbenchError, match="1,100 variants"):
        load_settings({"preset": "cpu", "systems": [{"use": "bm25", "sweep": sweep}]})


def test_a_comment_on_a_cell_is_not_dropped_without_a_word():
    book = openpyxl.Workbook()
    for row in (["Depot", "Rent"], ["North", 1200]):
        book.active.append(row)
    book.active["B2"].comment = openpyxl.comments.Comment("Waived until May", "")
    book.save("a.xlsx")
    document = read("a.xlsx")
    assert "Waived until May" in document.pages[0] and document.sheets[0].rows == [["North", "1200"]]


@pytest.mark.parametrize("above", ["", "sep=;\n", "Who may see what\n\n"])
def test_a_table_of_metadata_may_have_lines_above_its_header(above):
    Path("teams.csv").write_text(f"{above}document;team\na;legal\n")
    assert read_metadata_table(Path("teams.csv"), {"a"}).rows == {"a": {"team": "legal"}}
