"""Documents without pages: their text, their parts, their tables, and evidence that points into them."""

import json
from pathlib import Path
from random import Random

import openpyxl
import pytest

from support.corpora import grow, write_workbook
from support.files import read
from trailbench.analysis.outcome import gold_read
from trailbench.datasets.questions.evidence import every_gold_page, settle_evidence
from trailbench.datasets.questions.validation import read_questions
from trailbench.documents.parts import LONGEST_PART, SHORTEST_PART, parted
from trailbench.documents.tables.database import Database
from trailbench.errors import TrailbenchError
from trailbench.indexes.tree.store import Trees
from trailbench.records.documents import Page
from trailbench.records.trees import walk

FILLER = "Nothing of note is said in this sentence. " * 50
BOOK = f"# Book\n\n## Leave\n\n{FILLER}\n\n## Pay\n\n{FILLER}\n\n## Bonus\n\nThe [bonus](x.md) is 4,200 crowns.\n\n"
BOOK += "| Grade | Days |\n|--|--|\n| A | 30 |\n| B | 12 |\n"


def saved(name, text, encoding="utf-8"):
    Path(name).write_bytes(text.encode(encoding))
    return read(name)


def rows_of(documents, sql):
    return Database(grow(documents)[0].library.files.database).query(sql, None).rows


def test_parts_begin_at_headings_and_the_tree_and_tables_use_them():
    library = grow({"book.md": BOOK})[0].library
    assert [part.split("\n")[0] for part in library.pages("book")] == ["# Book", "## Pay", "## Bonus"]
    spans = [(node.title, node.start, node.end) for node in walk(Trees(library.files).of("book").nodes)]
    assert spans == [("Book", 1, 3), ("Leave", 1, 1), ("Pay", 2, 2), ("Bonus", 3, 3)]
    result = Database(library.files.database).query("SELECT sum(days) FROM book_p3", "book")
    assert (result.rows, result.pages) == ([(42,)], [Page("book", 3)])


def test_parts_lose_nothing_and_none_is_long():
    random = Random(0)
    for _ in range(50):
        text = "".join(random.choices(["\n# A\n", "\n\n", "word " * 99, "x" * 900, "```\n", "Is it. "], k=60))
        parts = parted(text).pages
        assert (
            "".join(parts) == text and 0 < min(map(len, parts)) <= max(map(len, parts)) <= LONGEST_PART + SHORTEST_PART
        )


def settled(evidence):
    library = grow({"book.md": BOOK})[0].library
    Path("q.jsonl").write_text(json.dumps({"id": "q", "question": "?", "document": "book", "evidence": evidence}))
    return settle_evidence(read_questions(Path("q.jsonl"), ["book"]), library)[0], library


@pytest.mark.parametrize(
    "evidence", ["The bonus is 4,200  crowns", '"4,200"', "book.md: “4,200”", [{"quote": "4,200"}], 3]
)
def test_a_quotation_is_found_in_its_part(evidence):
    question, _ = settled(evidence)
    assert question.evidence == [Page("book", 3)] and gold_read(question, [Page("book", 1)]) == (False, False)


@pytest.mark.parametrize(
    ("evidence", "cause"), [("It is not there", "nowhere in book"), ("Nothing of note", "2 places")]
)
def test_a_quotation_must_stand_in_one_place(evidence, cause):
    with pytest.raises(TrailbenchError, match=cause):
        settled(evidence)


@pytest.mark.parametrize("quote", ["fee of $350 is due", "Notice is 45 days", "Senior 30 4,200", "1.5%", "fee … due"])
def test_a_quotation_may_be_as_the_reader_saw_it(quote):
    table = "<table><tr><th>Grade<th>Days<th>Bonus<tr><td>Senior<td>30<td>4,200</table>"
    terms = f"A fee of $350<sup>1</sup> is due, at 1.5%. Notice is <s>30</s> 45 days.{table}"
    library = grow({"a.html": f"<h1>A</h1>15% {FILLER}<h1>B</h1>{terms}{FILLER}"})[0].library
    Path("q.jsonl").write_text(json.dumps({"id": "q", "question": "?", "document": "a", "evidence": f'"{quote}"'}))
    assert settle_evidence(read_questions(Path("q.jsonl"), ["a"]), library)[0].evidence == [Page("a", 2)]


def test_page_1_means_the_whole_document():
    question, library = settled([{"page": 1}])
    assert gold_read(question, [Page("book", 2)]) == (True, True)
    assert [page.page for page in every_gold_page(question, library)] == [1, 2, 3]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-8-sig"])
@pytest.mark.parametrize(("suffix", "delimiter"), [(".csv", ";"), (".tsv", "\t")])
def test_files_as_windows_saves_them(encoding, suffix, delimiter):
    document = saved(f"a{suffix}", f"Question{delimiter}Answer\r\nSão João’s fee?{delimiter}5 €\r\n", encoding)
    assert document.pages == ["Question: São João’s fee?; Answer: 5 €"]
    assert read_questions(Path(f"a{suffix}"), [])[0].question == "São João’s fee?"


def test_another_script_s_code_page_is_refused():
    assert "save it as UTF-8" in saved("a.txt", "Аренда склада", "cp1251").error
    Path("a.txt").write_bytes("The café in São João, near Zürich".encode() + b"\xff")
    assert "save it as UTF-8" in read("a.txt").error


def test_a_csv_file_s_figures():
    assert rows_of(
        {"a.csv": "item;sum;price\nx;1.500;3,50\ny;2.000;#DIV/0!\n"}, "SELECT sum(sum), sum(price) FROM a"
    ) == [(3500, 3.5)]
    assert rows_of({"a.csv": "item;sum;price\nx;1.500;3.25\n"}, "SELECT sum FROM a") == [(1.5,)]
    assert "row 2" in saved("b.csv", 'item,sum\n"5 inch pipe,3\nrope,4\n').error


@pytest.mark.parametrize("gap", [[[]], [], [[], ["Staff"]]])
def test_a_second_table_has_its_own_header(gap):
    rows = [
        ["Region", "Revenue", "Profit"],
        ["North", 5200, 610],
        *gap,
        ["Team", "Heads", "Vacancies"],
        ["Packing", 37, 4],
    ]
    Path("a.csv").write_text("\n".join(",".join(map(str, row)) for row in rows))
    for document in (read(write_workbook("a.xlsx", {"Sheet": rows})), read("a.csv")):
        assert "Team: Packing; Heads: 37" in document.pages[0]
        assert [table.columns[0] for table in document.sheets] == ["Region", "Team"]


def test_a_blank_row_does_not_end_a_table():
    rows = [["Name", "Role"], ["Ann", "Clerk"], [], ["Rui", "Cook"], ["Eva", "Pilot"]]
    assert "Name: Rui; Role: Cook" in read(write_workbook("a.xlsx", {"Sheet": rows})).pages[0]


def test_hidden_cells_are_left_out_and_named():
    rows = [["Item", "Cost", "Price"], ["Rope", 9, 14], ["Rope", 8, 11], ["Chain", 20, 32]]
    book = openpyxl.load_workbook(write_workbook("a.xlsx", {"Prices": rows, "Old": rows}))
    book["Prices"].row_dimensions[3].hidden = book["Prices"].column_dimensions["B"].hidden = True
    book["Old"].sheet_state = "hidden"
    book.save("a.xlsx")
    document = read("a.xlsx")
    assert document.pages == ["# a\n\n## Prices\nItem: Rope; Price: 14\nItem: Chain; Price: 32"]
    assert "Prices, Old" in document.caveats["hidden text left out"]


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("$24<sup>99</sup> and 3,100<sup><a href=#n>1</a></sup>", "$24⁹⁹ and 3,100¹"),
        ("<strike>300</strike> <b style='text-decoration: line-through'>290</b> 275", "~~300~~ ~~290~~ 275"),
        ("<style>.was{text-decoration:line-through}</style><i class=was>300</i> 275", "~~300~~ 275"),
        ("40<span style='display: none'> or 25</span>", "40"),
        ("<style>/* old */ p #a{text-decoration:line-through}</style><p><i id=a>300</i> 275", "~~300~~ 275"),
        ("<style>.off{display:none}</style><span class=off>300</span>275<div class=off>A tab</div>", "275\n\nA tab"),
        ("<style>@media print{.off{display:none}}</style><span class=off>275</span>", "275"),
        ("$350<span style='position:relative;top:-3.5pt'>1</span> or $12<a href=#n>2</a>", "$350¹ or $12²"),
        ("<math><msup><mn>10</mn><mn>4</mn></msup></math>", "10^4"),
        ("<select><option>Basic<option selected>Gold</select>", "Gold"),
        ("<ol type=a><li>Rent<li value=4>Notice</ol>", "a. Rent\n\nd. Notice"),
        (
            "<table><tr><td>Tenant<td>Quince<tr><td>Rent<td>$2,150<tr><td>Term<td>24 months</table>",
            "Tenant: Quince\nRent: $2,150\nTerm: 24 months",
        ),
        (
            "<table><tr><td>Item<td>2023<tr><td>Sales<td>$5,200<tr><td>Costs<td>4,100</table>",
            "Item: Sales; 2023: $5,200\nItem: Costs; 2023: 4,100",
        ),
        (
            "<table><tr><th>Tenant<td>Quince<th>Agent<td>Ines<tr><th>Rent<td>$2,150<th>Term<td>24</table>",
            "Tenant: Quince\nAgent: Ines\nRent: $2,150\nTerm: 24",
        ),
        (
            "<table><tr><td>Tenant<td>Quince<tr><td>Rent<td>$2,150<tr><td>Agent<td>Ines</table>",
            "Tenant: Quince\nRent: $2,150\nAgent: Ines",
        ),
    ],
)
def test_a_web_page_reads_as_it_is_shown(markup, text):
    assert saved("a.html", markup).pages == [text]


@pytest.mark.parametrize("declared", ["", '<meta charset="iso-8859-1">'])
def test_a_web_page_in_windows_code_page(declared):
    assert saved("a.html", f"{declared}<p>São João’s 5 €", "cp1252").pages == ["São João’s 5 €"]


def test_a_site_s_menus_are_no_broken_links():
    site = {
        f"{n}.html": f"<nav><a href=/in{n}>Log in</a></nav><h1>Page {n}</h1><a href=/shop>Shop</a>" for n in range(3)
    }
    _, forest_stats = grow(site | {"d.html": "<h1>Fees</h1>See <a href=rates.html>the rates</a>."})
    assert [(each.kind, each.detail[:7]) for each in forest_stats.problems] == [
        ("link with no target", "No one "),
        ("navigation links", "6 links"),
    ]


def test_a_trail_from_before_parts_finds_its_section():
    forest = grow({"book.md": BOOK})[0].forest
    assert forest.node(forest.at("book", 1, "Bonus")).start == 3 and forest.at("book", 2, "Bonus") is None


def test_a_long_text_without_headings_has_nodes_of_a_few_parts():
    nodes = grow({"log.txt": FILLER * 12})[0].forest.nodes()
    assert nodes[1].end > 5 and max(node.end - node.start for node in nodes if node.id == node.last) < 5
