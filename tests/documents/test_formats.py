"""Users' own files: web pages, Word and Excel files, scans, and PDFs that are locked or harmful."""

import mmap
import os
import re
import signal
import time
import unicodedata
import zipfile
from datetime import datetime, timedelta
from pathlib import Path
from types import SimpleNamespace

import pypdfium2
import pytest
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from support.corpora import grow, links_of, write_workbook
from support.files import paragraph, read, write_word
from support.project import SHARED, needs_shared, write_pdf
from trailbench.analysis.documents import document_failures
from trailbench.config.corpora import FolderCorpus
from trailbench.datasets.contents import list_contents
from trailbench.documents import isolation
from trailbench.documents.extraction import extract
from trailbench.documents.folder import find_documents
from trailbench.documents.incremental import PerFile
from trailbench.documents.library import Library
from trailbench.documents.pdf import fallbacks, layout
from trailbench.documents.pdf import text as pdf
from trailbench.documents.readers import collection
from trailbench.documents.tables.cell_formats import shown
from trailbench.documents.tables.database import Database
from trailbench.indexes.tree.building import build_tree
from trailbench.layout import STAGES, CorpusFiles
from trailbench.records.documents import Reading, Source
from trailbench.records.trees import walk

both_extractors = pytest.mark.parametrize("extractor", ["pypdfium2", "pypdf"])


def outline(path, **reading):
    return build_tree(Source("a", str(path)), Reading(**reading))


def titles(path):
    return [(node.title, [child.title for child in node.children]) for node in outline(path).nodes]


def failures(documents, ocr=True):
    grow(documents)
    library = Library(CorpusFiles("mine"))
    corpus = SimpleNamespace(ocr=ocr)
    run = SimpleNamespace(name="mine", manifest=library.manifest, library=library, corpus=corpus, questions={})
    return {(row.kind, row.subject): row.detail for row in document_failures(run)}


def html(text):
    Path("a.html").write_text(f"<meta charset=utf-8>{text}")
    return read("a.html").pages[0]


def write_scan(path, text):
    """A typed page, a picture of one, and a blank one."""
    picture = pypdfium2.PdfDocument(write_pdf(Path("typed.pdf"), [text]))[0].render(scale=3).to_pil()
    canvas = Canvas(str(path))
    canvas.drawString(50, 800, "Cover")
    canvas.showPage()
    canvas.setPageSize((595, 100))
    canvas.drawImage(ImageReader(picture.crop((0, 0, picture.width, 300))), 0, 0, 595, 100)
    canvas.showPage()
    canvas.showPage()
    canvas.save()


def test_a_web_page_keeps_its_headings_and_words_and_loses_its_code():
    page = (
        "<meta charset=windows-1252><title>Café</title><style>p {color: red}</style><script>var x</script><!-- no -->"
        "<h2>Prices</h2><p>A <b>flat</b>&nbsp;white_2 is 3*<p># of cups<p hidden>Old<h2>Hours</h2><p>Nine"
    )
    Path("a.HTM").write_bytes(page.encode("cp1252"))
    assert read("a.HTM").pages == ["# Café\n\n## Prices\n\nA flat white_2 is 3*\n\n\\# of cups\n\n## Hours\n\nNine"]
    assert titles("a.HTM") == [("Café", ["Prices", "Hours"])]


@pytest.mark.parametrize(
    ("rows", "text"),
    [
        ("<tr><td>Item<td>Qty<tr><td>Wand<td>5", "Item: Wand; Qty: 5"),
        ("<tr><td><td>2023<tr><td>Sales<td>5", "Sales; 2023: 5"),
        ("<tr><th>Born<td>1950<tr><th>Died<td>2001", "Born: 1950\nDied: 2001"),
        ("<tr><td colspan=2>Stock<tr><td>Item<td>Qty<tr><td>Wand<td>5", "Stock\nItem: Wand; Qty: 5"),
        (
            "<caption>Sold</caption><tr><th rowspan=2>Shop<th colspan=2>Units<tr><th>2022<th>2023"
            "<tr><td rowspan=2>Oslo<td>1<td>2<tr><td><td>4",
            "Sold\nShop: Oslo; Units 2022: 1; Units 2023: 2\nShop: Oslo; Units 2023: 4",
        ),
        ("<tr><td><h2>News</h2><tr><td><table><tr><th>A<th>B<tr><td>1<td>2</table>", "## News\n\nA: 1; B: 2"),
    ],
)
def test_each_row_of_a_web_table_carries_its_header(rows, text):
    assert html(f"<table>{rows}</table>") == text


def test_links_between_web_pages_are_in_the_forest():
    cell = "<table><tr><th>Who<th>Age<tr><td><a href='../b (1).html#top'>her</a><td>4</table>"
    components, _ = grow(
        {"site/a.html": f"<h1>First</h1>{cell}", "b (1).html": "<h1>Second</h1><a href='//x.y'>out</a>"}
    )
    assert links_of(components) == {("First", "author", "Second")}


def test_a_word_document_keeps_its_headings_and_tables():
    rows = ("".join(f"<w:tc>{paragraph(cell)}</w:tc>" for cell in row) for row in (("Grade", "Days"), ("Senior", "30")))
    table = f"<w:tbl>{''.join(f'<w:tr>{row}</w:tr>' for row in rows)}</w:tbl>"
    write_word("a.docx", paragraph("Handbook", "T") + paragraph("Leave", "H1") + paragraph("It is paid.") + table)
    assert read("a.docx").pages == ["# Handbook\n\n## Leave\n\nIt is paid.\n\nGrade: Senior; Days: 30"]
    assert titles("a.docx") == [("Handbook", ["Leave"])]


@pytest.mark.parametrize(
    ("value", "code", "text"),
    [
        (1101.0, "General", "1101"),
        (0.1 + 0.2, "General", "0.3"),
        (0.125, "0%", "13%"),
        (-0.07, "0.0%", "-7.0%"),
        (1234.5, '"$"#,##0.00', "$1,234.50"),
        (-1577, "#,##0_);[Red](#,##0)", "(1,577)"),
        (-5, "0.0;[Red]0.0", "-5.0"),
        (3, '_-* #,##0.00\\ [$€-407]_-;\\-* #,##0.00\\ [$€-407]_-;_-* "-"??_-', "3.00 €"),
        (2_500_000, '0.0,,"m"', "2.5m"),
        (2_500_000, '[>=1000000]0.0,,"M";[>=1000]0.0,"K";0', "2.5M"),
        (4200, '[>=1000000]0.0,,"M";[>=1000]0.0,"K";0', "4.2K"),
        (-35, '[>=1000000]0.0,,"M";[>=1000]0.0,"K";0', "-35"),
        (5, '0"%"', "5%"),
        (7, "000", "007"),
        (1310100, "00000\\-000", "01310-100"),
        (datetime(2024, 3, 1), "mm-dd-yy", "2024-03-01"),
        (datetime(2024, 3, 1), "mmm-yy", "2024-03"),
        (datetime(2024, 3, 1, 9, 30), "m/d/yy h:mm", "2024-03-01 09:30"),
        (timedelta(hours=26), "[h]:mm:ss", "26:00:00"),
    ],
)
def test_a_cell_reads_as_it_is_shown(value, code, text):
    assert shown(value, code) == text


def test_every_sheet_is_read_and_can_be_queried():
    sales = [["Sales by shop"], [], ["Shop", "Share", "Sum"], ["Oslo", 0.254, 1.004], [None, 0.5, -2]]
    sheets = {"Sales": sales, "Empty": [], "Staff list": [["# of staff"], [7]]}
    formats = {"B4": "0%", "B5": "0%", "C4": "0.00", "C5": "0.00;(0.00)", "XFD1048576": "0"}
    write_workbook("docs/book.XLSX", sheets, formats, ["A1:C1", "A4:A5"])
    library = grow({})[0].library
    assert library.pages("book") == [
        "# book\n\n## Sales\nSales by shop\nShop: Oslo; Share: 25%; Sum: 1.00\nShop: Oslo; Share: 50%; Sum: (2.00)\n\n",
        "## Staff list\n\\# of staff: 7",
    ]
    assert titles("docs/book.XLSX") == [("book", ["Sales", "Staff list"])] and library.listed["book"].table
    database = Database(library.files.database)
    assert database.query("SELECT sum(share), sum(sum) FROM book_sales", "book").rows == [(75.4, -0.996)]
    assert database.query("SELECT * FROM book_staff_list", "book").rows == [(7,)]


def test_a_formula_gives_its_value_or_is_named():
    path = write_workbook("docs/book.xlsx", {"S": [["a", "b", "c"], [2, "=A2*2", "=A2*3"]]})
    with zipfile.ZipFile(path) as file:
        parts = {name: file.read(name) for name in file.namelist()}
    with zipfile.ZipFile(path, "w") as file:
        for name, content in parts.items():
            file.writestr(name, re.sub(rb"(A2\*2</f>)<v ?(/>|></v>)", rb"\1<v>4</v>", content))
    assert read(path).pages[0].endswith("a: 2; b: 4; c: =A2*3")
    assert failures({})["formulas without values", "book"].startswith("1 cells")


def test_what_is_odd_in_a_folder_is_named():
    Path("docs").mkdir()
    Path("docs/locked.xlsx").write_bytes(b"\xd0\xcf\x11\xe0" + bytes(600))
    Path("docs/gone.md").symlink_to("nowhere")
    os.mkfifo("docs/pipe.txt")
    files = dict.fromkeys(["a.md", "copy {1}.md", "~$x.docx", ".draft.md", "old.doc", "bad.docx", "bad too.xlsx"], "x")
    found = failures(files | {"quiz.csv": "Question,Answer\nWhy?,So\n"})
    expected = {
        ("duplicate document", "copy {1}"): "same as a.",
        ("file not read", "~$x.docx"): "lock that Office",
        ("file not read", ".draft.md"): "hidden",
        ("file not read", "old.doc"): "Save it as .docx",
        ("file not read", "pipe.txt"): "not a regular file",
        ("unreadable document", "bad"): "damaged",
        ("unreadable document", "bad too"): "damaged",
        ("unreadable document", "gone"): "No such file",
        ("unreadable document", "locked"): "password",
        ("document of questions and answers", "quiz"): "move it",
    }
    assert found.keys() == expected.keys() and all(words in found[key] for key, words in expected.items())


def test_ids_stay_distinct():
    for name in ("a.pdf", "a.md", "a.pdf.txt", "B.md", "b.txt", "é.md", unicodedata.normalize("NFD", "é.md"), "c.md"):
        Path(name).touch()
    ids = [source.id for source in find_documents(Path())[0]]
    assert sorted(ids) == ["B.md", "a.md", "a.pdf", "a.pdf.txt", "b.txt", "c", "é.md", "é.md~"]


def test_neither_the_questions_nor_the_results_are_documents():
    STAGES.mkdir(parents=True)
    for name in ("set.csv", "set.txt", "results/report.md"):
        Path(name).touch()
    Path("link.csv").symlink_to("set.csv")
    contents = list_contents("mine", FolderCorpus(documents=".", questions=Path("set.csv").absolute()), Path("c"))
    assert (contents.documents(), contents.ignored, contents.has_tables) == (["set"], [], False)


def test_a_collection_is_parsed_once_to_list_it(monkeypatch):
    calls, real = [], collection.read_collection
    monkeypatch.setattr(collection, "read_collection", lambda path: calls.append(path) or real(path))
    corpus = FolderCorpus(documents=".", questions="q.csv")
    for name in ("a", "a", "bb"):
        if name == "bb" or not calls:
            Path("many.jsonl").write_text(f'{{"_id": "{name}", "text": "x"}}')
        assert list_contents("mine", corpus, Path("c")).documents() == [name]
    assert len(calls) == 2


@both_extractors
def test_any_of_the_passwords_opens_a_file(monkeypatch, extractor):
    path, names = write_pdf(Path("a.pdf"), ["Inside"], password="sesame"), ("FIRST", "SECOND")
    monkeypatch.setenv("FIRST", "wrong")
    assert "password_env" in read(path, extractor).error
    assert "is not set" in read(path, extractor, password_env=names).error
    assert "none from password_env opens" in read(path, extractor, password_env=names[:1]).error
    monkeypatch.setenv("SECOND", "sesame")
    assert read(path, extractor, password_env=names).pages == ["Inside"]
    assert outline(path, password_env=names).nodes[0].summary == "Inside"


def test_a_new_password_rereads_only_the_locked_file_and_is_written_nowhere(project):
    write_pdf(Path("docs/safe.pdf"), ["Inside"], password="sesame-42")
    project.config["corpora"]["mine"]["password_env"] = "WORD"
    project.run("pages", "trees")
    ran = project.run("pages", "trees", "-p", env={"WORD": "sesame-42"})
    assert (ran["extract_pages"], ran["outline_document"]) == (1, 1)
    assert all("Inside" in Path(f"results/mine/{stage}/safe.json").read_text() for stage in ("pages", "trees"))
    assert not any(b"sesame-42" in file.read_bytes() for file in Path().rglob("*") if file.is_file())
    assert not project.run("pages", "trees", env={"WORD": "sesame-42"})


def test_only_files_that_wanted_ocr_or_a_password_are_read_again(monkeypatch):
    reading = Reading(password_env=("WORD",))
    write_scan(Path("b"), "Words")
    files = [
        write_pdf(Path("a"), ["x"]),
        Path("b"),
        write_pdf(Path("c"), ["x"], password="y"),
    ]
    pages, sources = PerFile(CorpusFiles("mine"), "pages", reading), [Source(file.name, str(file)) for file in files]
    for source in sources:
        pages.update(extract, "", source)

    def stale():
        return [source.id for source in sources if pages.prerequisites_changed(source)]

    assert stale() == []
    monkeypatch.setattr("trailbench.documents.prerequisites.ocr_version", lambda: "3")
    assert stale() == ["b"]
    monkeypatch.setenv("WORD", "y")
    assert stale() == ["b", "c"]


def test_empty_pages_point_to_ocr_only_where_it_is_off():
    Path("docs").mkdir()
    write_scan("docs/scan.pdf", "Words")
    assert re.fullmatch(r"1 of 3 pages .*ocr: false.*: 3", failures({}, ocr=False)["empty pages", "scan"])
    assert "ocr:" not in failures({})["empty pages", "scan"]


def test_a_scan_is_read_once_with_no_network(monkeypatch):
    text = "A produção de café cresceu 12%\nO código é 4471"
    write_scan("scan.pdf", text)
    monkeypatch.setattr("socket.socket.connect", lambda *_: os._exit(3))
    document = read("scan.pdf", cache="cache")
    assert (document.pages, document.ocr_pages) == (["Cover", text, ""], [2, 3])
    monkeypatch.setattr("trailbench.documents.pictures.ocr._engine", None)
    assert any("café cresceu" in node.summary for node in walk(outline("scan.pdf", cache="cache").nodes))
    assert read("scan.pdf", ocr=False).pages == ["Cover", "", ""]


def test_pages_read_by_ocr_are_named(monkeypatch):
    monkeypatch.setattr("trailbench.documents.pdf.fallbacks.read_scans", lambda *_: {1: "Found", 2: ""})
    write_pdf(Path("docs/scan.pdf"), ["", ""])
    found = failures({})
    assert found["pages read by OCR", "scan"].endswith(": 1") and found["empty pages", "scan"].endswith("find: 2")


def hoard():
    # Fresh pages, since the allocator may hand out memory that an earlier test has freed but the process still holds.
    kept = mmap.mmap(-1, 60_000_000, flags=mmap.MAP_PRIVATE | mmap.MAP_ANONYMOUS)
    kept.write(b"x" * len(kept))
    time.sleep(5)
    return kept


@pytest.mark.parametrize(
    ("harm", "limits", "cause"),
    [
        (lambda: os.kill(os.getpid(), signal.SIGSEGV), {}, "crashed the parser"),
        (lambda: os.kill(os.getpid(), signal.SIGKILL), {}, "memory"),
        (lambda: sum(range(10**10)), {"max_seconds": 0.2}, "timed out"),
        (lambda: time.sleep(60), {"max_seconds": 0.01}, "timed out"),
        (hoard, {"max_memory_mb": 5}, "max_memory_mb is 5"),
        (lambda: 1 / 0, {}, "ZeroDivisionError"),
    ],
)
def test_a_file_that_harms_the_parser_costs_only_itself(monkeypatch, harm, limits, cause):
    path = write_pdf(Path("a.pdf"), ["Text"])
    with monkeypatch.context() as patch:
        patch.setattr(pdf, "tidy", lambda text: harm())
        patch.setattr(layout, "tidy", lambda text: harm())
        assert cause in read(path, **limits).error and cause in outline(path, **limits).error
    assert read(path).pages == ["Text"]


def test_waiting_is_not_counted_as_work():
    assert isolation.isolated(lambda: time.sleep(0.3) or "done", Reading(max_seconds=0.2)) == "done"


@both_extractors
def test_a_file_beyond_a_limit_is_refused(extractor):
    path = write_pdf(Path("a.pdf"), ["1", "2", "3"])
    assert not read(path, extractor, max_pages=3).error
    for limit, cause in ({"max_pages": 2}, "3 pages, and max_pages is 2"), ({"max_file_mb": 0.001}, "max_file_mb"):
        assert cause in read(path, extractor, **limit).error and cause in outline(path, **limit).error


def test_an_archive_that_inflates_hugely_is_refused():
    write_word("a.docx", " " * 51_000_000)
    assert "times its size" in read("a.docx").error
    assert "unpacks to 51.0 MB, and max_file_mb is 1" in read("a.docx", max_file_mb=1).error


def test_right_to_left_text_is_swapped_only_where_it_is_backwards(monkeypatch):
    monkeypatch.setattr(fallbacks, "with_pypdf", lambda *_: ["שלום 7", "עולם7"])
    assert fallbacks.reread_right_to_left(Path("a.pdf"), ["x", "םולש 7", "7 עולם"], Reading()) == {2: "שלום 7"}


@needs_shared
def test_arabic_is_in_logical_order_however_the_page_is_turned():
    path = SHARED / "awkward-pdfs" / "habibi-rotated.pdf"
    document = read(path)
    assert document.pages == read(path, "pypdf").pages and len(set(document.pages)) == 1
    assert document.pages[0] in outline(path).nodes[0].summary and "right-to-left text" in document.caveats
