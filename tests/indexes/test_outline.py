"""Each signal by itself, in a PDF that has no other."""

from pathlib import Path

import pytest
from reportlab.pdfgen.canvas import Canvas

from support.project import SHARED, needs_shared, write_pdf
from trailbench.datasets.builtin.generate import write_corpus
from trailbench.documents.pdf.text import read_pdf
from trailbench.indexes.tree.building import build_tree
from trailbench.indexes.tree.keywords import Keywords
from trailbench.indexes.tree.labels import parse_label, references
from trailbench.indexes.tree.optimiser import cost, cover, merge
from trailbench.indexes.tree.quality import blind_pages, pages_over
from trailbench.indexes.tree.view import View
from trailbench.indexes.tree.wording import mend_spaces, squash, vocabulary
from trailbench.records.documents import Source
from trailbench.records.trees import Node, Tree, walk

TITLES = ["Getting started", "Daily care", "When it fails", "Spare parts"]
FILLER = "the machine and all of its parts are kept in good order by whoever has the use of it on day {}"


def tree_of_pdf(pages, bookmarks=(), links=(), printed_number=None):
    """Write a PDF and return its tree.

    A page is a list of lines: text in the body's font, (text, font, size), or None for a paragraph.
    """
    canvas = Canvas("made.pdf")
    for number, lines in enumerate(pages, 1):
        canvas.bookmarkPage(str(number))
        canvas.setFont("Helvetica", 10)
        canvas.drawString(50, 815, "Handbook Of The Machine")
        if printed_number:
            canvas.drawString(290, 20, printed_number(number))
        y = 780
        for index, line in enumerate(lines):
            text, font, size = line if isinstance(line, tuple) else (line, "Helvetica", 10)
            canvas.setFont(font, size)
            if number == 1 and index < len(links):
                canvas.linkAbsolute("", str(links[index]), (50, y - 2, 300, y + 10))
            for part in [text] if text else [FILLER.format("xyz"[n % 3] * (number + n)) for n in range(8)]:
                canvas.drawString(50, y, part)
                y -= 12
            y -= 12
        canvas.showPage()
    for title, page in bookmarks:
        canvas.addOutlineEntry(title, str(page))
    canvas.save()
    return build_tree(Source("made", "made.pdf"))


def chapters(heading, titles=TITLES):
    """A first page, then three pages for each title."""
    return [[None], *(page for title in titles for page in ([heading(title), None], [None], [None]))]


def found(tree):
    return [(node.title, node.start, node.end) for node in tree.nodes if not node.generated]


EXPECTED = [(title, 2 + 3 * index, 4 + 3 * index) for index, title in enumerate(TITLES)]


def test_plain_lines_alone_make_no_sections():
    tree = tree_of_pdf(chapters(str))
    assert [(node.start, node.end, node.generated) for node in tree.nodes] == [(1, 13, True)]
    assert [(node.span, node.source) for node in tree.nodes[0].children] == [(n, "split") for n in (3, 3, 3, 4)]


def test_fonts():
    assert found(tree_of_pdf(chapters(lambda title: (title, "Helvetica-Bold", 10)))) == EXPECTED


def test_bookmarks():
    assert found(tree_of_pdf(chapters(str), bookmarks=[(title, start) for title, start, _ in EXPECTED])) == EXPECTED


def test_bookmarks_of_one_template_are_ignored():
    assert not found(tree_of_pdf(chapters(str), bookmarks=[(f"scan_{page}", page) for page in range(1, 14)]))


def test_printed_contents_whose_numbers_drift():
    def printed_number(page):
        return str(page + (100 if page < 8 else 200))

    pages = chapters(str)
    pages[0] = [f"{title} ...... {printed_number(start)}" for title, start, _ in EXPECTED]
    assert found(tree_of_pdf(pages, printed_number=printed_number)) == EXPECTED


def test_links_that_land_a_page_early():
    pages = [TITLES, *chapters(str)]
    expected = [(title, start + 1, end + 1) for title, start, end in EXPECTED]
    assert found(tree_of_pdf(pages, links=[start - 1 for _, start, _ in expected])) == expected


def test_numbering_nests_and_a_cross_reference_is_no_heading():
    pages = chapters(str, ["Article I. Terms", "Section 1.1 Rent", "Section 1.2 Repairs", "Article II. Ending"])
    pages[2] = [None, "Article II. Ending", None]
    pages[10][0] = ("Article II. Ending", "Helvetica-Bold", 10)
    tree = tree_of_pdf(pages)
    assert found(tree) == [("Article I. Terms", 2, 10), ("Article II. Ending", 11, 13)]
    assert [node.title for node in tree.nodes[1].children] == [
        "Article I. Terms (opening)",
        "Section 1.1 Rent",
        "Section 1.2 Repairs",
    ]


@pytest.mark.parametrize(
    ("text", "number"),
    [
        ("ITEM 7A. Risk", (7, 65)),
        ("Part IV", (4,)),
        ("2.4.1 Setup", (2, 4, 1)),
        ("Chapter Two: Go", (2,)),
        ("ARTİCLE 1 Scope", (1,)),
        ("Art. 5º Do objeto", (5,)),
        ("Artigo 12.º-A", (12, 65)),
        ("CLÁUSULA TERCEIRA - DO PREÇO", (3,)),
        ("Article 1er", (1,)),
        ("§ 12a Kündigung", (12, 65)),
    ],
)
def test_labels(text, number):
    assert parse_label(text).number == number


@pytest.mark.parametrize(
    "text",
    ["Item 8 of this report", "Notes payable", "3.5 million people", "Parties", "NOTES", "PARTE", "Art e cultura"],
)
def test_not_labels(text):
    assert parse_label(text) is None


@pytest.mark.parametrize("word", ["Capítulo", "SEÇÃO", "Artículo", "Chapitre", "Abschnitt", "§", "Capo", "Hoofdstuk"])
def test_labels_alone_divide_a_document_in_each_language(word):
    titles = [f"{word} {number} {title}" for number, title in enumerate(TITLES, 1)]
    tree = tree_of_pdf(chapters(str, titles))
    assert [(node.title, node.source) for node in tree.nodes[1:]] == [(title, "label") for title in titles]


def test_references_are_found_in_each_language():
    text = "See Note 12, nos termos do artigo 5.º, nach § 7 und Anlage B, but not a note 3 or Part a."
    found = [(label.series, label.number) for label, _ in references(text)]
    assert found == [("note", (12,)), ("article", (5,)), ("§", (7,)), ("annex", (66,))]


def test_a_title_that_breaks_off_is_finished_or_dropped_and_a_forms_label_is_no_title():
    def bold(text):
        return (text, "Helvetica-Bold", 10)

    pages = chapters(bold)
    pages[2] = [None, bold("In the"), None]
    pages[4] = [bold("Daily care of the"), bold("Machine"), None]
    for page in pages[5:]:
        page += [bold("Signed here"), None, bold("Signed here"), None]
    titles = [title for node in walk(tree_of_pdf(pages).nodes) for title in (node.title, *node.key_items)]
    assert "Daily care of the Machine" in titles
    assert not {"In the", "Signed here", "Machine"} & set(titles)


def test_defined_terms_divide_a_long_stretch_that_has_no_other_heading():
    words = ["Affiliate", "Business Day", "Closing", "Deposit", "Escrow", "Fee", "Goods", "Holder"]
    pages = [[None, f'"{word}" means what the parties have agreed that it shall mean', None, None] for word in words]
    assert [title for title, _, _ in found(tree_of_pdf(pages))] == words


def test_the_entries_of_a_reference_manual_divide_it():
    names = [f"class shapes.{name}" for name in ("Arc", "Box", "Cone", "Disc", "Edge", "Fan")]
    pages = [[None, f"{name}(size, colour)", None, None] for name in names]
    assert [title for title, _, _ in found(tree_of_pdf(pages))] == names


def test_a_gap_inside_a_word_is_closed():
    words = vocabulary("sheet " * 9 + "Shee t, in come and go; come in, income")
    assert mend_spaces("Balance Shee t in come", words) == "Balance Sheet in come"


def test_markdown_headings():
    text = "---\ntitle: x\n---\nIntro.\n\n# One\nText.\n```\n# not one\n```\n### Deep\nMore.\n\nTwo\n===\nEnd."
    Path("a.md").write_bytes(b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode())
    nodes = build_tree(Source("a", "a.md")).nodes
    assert [node.title for node in nodes] == ["Preface", "One", "Two"]
    (deep,) = nodes[1].children
    assert text[deep.offset :].startswith("### Deep") and deep.summary == "More."


def test_a_file_with_no_text_is_blind_and_a_locked_one_has_no_tree():
    assert blind_pages(build_tree(Source("a", str(write_pdf(Path("a.pdf"), ["", ""]))))) == {1, 2}
    assert "password" in build_tree(Source("a", str(write_pdf(Path("a.pdf"), ["x"], password="p")))).error


def test_cost_and_merge():
    small = Node("small", 1, 2, children=[Node("a", 1, 1), Node("b", 2, 2)])
    large = Node("large", 3, 12, children=[Node("c", 7, 9), Node("d", 10, 12)])
    named = Node(
        "named", 13, 14, children=[Node("Note 1", 13, 13, source="label"), Node("Note 2", 14, 14, source="label")]
    )
    assert (cost(small), cost(large)) == (2, 1 + 4)
    merge([small, large, named])
    assert (small.children, small.key_items, len(large.children), len(named.children)) == ([], ["a", "b"], 2, 2)
    cover([large], 3, 12, "Preface", lambda first, last: "text")
    assert cost(large) == 1 + 4 and (large.children[0].start, large.children[0].end) == (3, 6)


def test_blind_pages():
    tree = Tree(
        [Node("long", 1, 21, "s", [Node("part", 3, 21, "s")]), Node("mute", 22, 22), Node("ok", 23, 42, "s")], 42
    )
    assert blind_pages(tree) == {1, 2, 22}


def check_sound(path):
    tree, pages = build_tree(Source("a", str(path))), read_pdf(path, "pypdfium2")
    assert not pages_over(tree, len(pages)), "every page has a node"
    for node in walk(tree.nodes):
        assert 1 <= node.start <= node.end <= len(pages)
        assert node.generated or squash(node.title) in squash(pages[node.start - 1])
        assert all(node.start <= child.start and child.end <= node.end for child in node.children)
    return tree


def test_a_generated_report():
    write_corpus(Path(), seed=3, companies=1, years=1, pages=60, questions=1)
    tree = check_sound(next(Path("documents").iterdir()))
    assert not pages_over(tree, 5) and sum(node.title.startswith("Note ") for node in walk(tree.nodes)) >= 7


@needs_shared
@pytest.mark.parametrize(
    "name",
    [
        "financebench/pdfs/BESTBUY_2023_10K",
        "mixed-pdfs/documents/User_Manual_1500S_Classic_EN",
        "awkward-pdfs/habibi-rotated",
        "awkward-pdfs/imagemagick-images",
        "awkward-pdfs/multicolumn",
    ],
)
def test_real_documents(name):
    assert not pages_over(check_sound(SHARED / f"{name}.pdf"), 20)


def test_whole_page_tables_leave_the_prose_before_them_and_stay_in_the_outline():
    def table(title):
        return [
            (title, "Helvetica-Bold", 11),
            *(f"Line {name} {n},100 {n},200" for n, name in enumerate("abcdefgh", 1)),
        ]

    def prose(title, *more):
        return [(title, "Helvetica-Bold", 15), None, *more]

    signed = ["/s/ Ann Lee", ("Ann Lee", "Helvetica-Bold", 10), None]
    pages = [prose("Auditors Opinion", *signed), table("Balance Sheet"), table("Cash Flows")]
    tree = tree_of_pdf([prose("Overview"), [None], *pages, *(prose(f"Pension Rule {letter}") for letter in "PQRSTU")])
    assert [node.title for node in tree.nodes[1:4]] == ["Auditors Opinion", "Balance Sheet", "Cash Flows"]
    assert "Ann Lee" not in str(tree.nodes[1].children + tree.nodes[1].key_items)
    outline = View(tree).top(50)
    assert "Balance Sheet" in outline and "Cash Flows" in outline and "Pension" not in outline


def test_keywords_set_pages_apart():
    pages = ["the plan pays the crew"] * 6 + ["the plan pays a dental benefit and the dental benefit is taxed"]
    assert Keywords(pages).of(7, 7, 2) == ["dental benefit"]
