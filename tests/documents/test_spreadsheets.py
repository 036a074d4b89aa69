"""Sheets and CSV files as people fill them in: where a table starts, and what its figures come to."""

from datetime import date
from pathlib import Path
from random import Random

import openpyxl
import pytest
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.styles import Font

from support.files import read
from trailbench.documents.readers.csv import parse_csv
from trailbench.documents.tables.rows import typed_column, unit_of

REVENUE = [["Region", "Revenue"], ["North", 5200], ["South", 4100]]


def sheet(rows, bold=()):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    for place in bold:
        book.active[place].font = Font(b=True)
    book.save("a.xlsx")
    return read("a.xlsx").pages[0]


@pytest.mark.parametrize("row", ["East,TBD,pending", "East,1950,2040", "East,2021,2022", "East,$-,$-"])
def test_an_odd_row_is_no_header(row):
    assert len(parse_csv(f"Site,Q1,Q2\nNorth,1800,1700\nSouth,1850,2200\n{row}\nWest,2300,900\n").sheets) == 1


def test_random_figures_stay_one_table():
    random = Random(1)
    rows = "".join(f"Item {n},{random.randint(1500, 2500)},{random.randint(1500, 2500)}\n" for n in range(5000))
    assert len(parse_csv(f"Item,Sold,Stock\n{rows}").table.rows) == 5000


@pytest.mark.parametrize(
    ("rows", "line"),
    [
        ([["Team", "Heads"], ["Packing", 37]], "Team: Packing; Heads: 37"),
        ([[], ["Heads", date(2024, 1, 31)], ["North", 37]], "\nNorth: 37"),
        ([[], ["Assumptions"], ["Heads", 37], ["Sites", 4]], "\nHeads: 37"),
        ([[], ["Abroad"], ["Spain", 3700], ["France", 900]], "Region: Spain; Revenue: 3700"),
    ],
)
def test_what_stands_under_a_table(rows, line):
    assert line in sheet(REVENUE + rows)


def test_labels_and_values_get_no_header():
    assert sheet([["Tenant", "Quince"], ["Agent", "Ines"]], ["A1", "A2"]).endswith("Tenant: Quince\nAgent: Ines")
    assert parse_csv("Rent,2150\nDeposit,4300\n").pages == ["Rent: 2150\nDeposit: 4300"]


def test_a_part_of_a_cell_may_be_raised_or_struck():
    marked = CellRichText("$350", TextBlock(InlineFont(vertAlign="superscript"), "1"))
    changed = CellRichText(TextBlock(InlineFont(strike=True), "300"), " 275")
    text = sheet([["Item", "Size", "Price"], ["Rope", "long", marked], ["Chain", "short", changed]])
    assert "Price: $350¹" in text and "Price: ~~300~~ 275" in text


@pytest.mark.parametrize(
    ("cells", "values", "unit"),
    [
        (["$350¹", "~~300~~ 275", "~~80~~", "Err:502"], ["350", "275", None, None], ""),
        (["R$ 1.500,50", "-R$ 9,00"], ["1500.50", "-9.00"], "R$"),
        (["1,200 kg", "9 kg"], ["1200", "9"], "kg"),
        (["1 kg", "9 g"], ["1 kg", "9 g"], ""),
        (["３．５", "￥１，２００"], ["3.5", "1200"], ""),
        (["10⁴", "5"], ["10⁴", "5"], ""),
        (["1 May", "2 May"], ["1 May", "2 May"], ""),
    ],
)
def test_the_values_of_a_column(cells, values, unit):
    assert (typed_column(cells)[1], unit_of(cells)) == (values, unit)


def test_numbered_items_do_not_outvote_decimal_commas():
    assert parse_csv("Pos;Menge;Preis\n1.1;1.500;3,50\n1.2;2.000;3,50\n1.3;750;3,50\n").decimal_comma


def test_a_lone_row_under_a_title_is_kept():
    assert parse_csv("Lease,\nRent,2150\n").pages == ["Lease\nRent, 2150"]


def test_an_empty_corner_keeps_its_place():
    Path("a.tsv").write_text("\tQ1\tQ2\nNorth\t2\t3\n")
    assert "Q1: 2; Q2: 3" in read("a.tsv").pages[0]


def test_a_quotation_mark_closed_by_inches_is_an_error():
    Path("a.csv").write_text('item,size,qty\n"Pipe,5 in,3\nRope,long,4\nBolt,6",7\n')
    assert "row 2" in read("a.csv").error
