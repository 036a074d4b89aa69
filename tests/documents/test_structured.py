"""Tables found in PDFs that the tests draw."""

import random
import re
from collections import Counter

import pytest
from reportlab.pdfgen.canvas import Canvas

from trailbench.documents.pdf.structured.pages import structure
from trailbench.documents.pdf.text import opened, read_pdf

RIGHT = (380, 460, 540)


class Paper:
    """Draws line by line down the page, with figures flush right."""

    def __init__(self, path, turns=0, shown=0):
        self.path, self.turns = path, turns
        self.canvas = Canvas(str(path), pagesize=(800, 800))
        self.canvas.setPageRotation(shown)
        self._begin()

    def _begin(self):
        self.canvas.translate(400, 400)
        self.canvas.rotate(90 * self.turns)
        self.canvas.translate(-400, -400)
        self.canvas.setFont("Helvetica", 9)
        self.y = 750

    def row(self, label, *cells, indent=0, right=RIGHT):
        self.canvas.drawString(50 + indent, self.y, label)
        for edge, cell in zip(right, cells, strict=False):
            if cell.startswith("$ "):
                self.canvas.drawString(edge - 60, self.y, "$")
            self.canvas.drawRightString(edge, self.y, cell.removeprefix("$ "))
        self.y -= 12

    def centred(self, *phrases):
        for middle, text in phrases:
            self.canvas.drawCentredString(middle, self.y, text)
        self.y -= 12

    def turn(self):
        self.canvas.showPage()
        self._begin()

    def read(self):
        self.canvas.save()
        self.plain = read_pdf(self.path, "pypdfium2")
        with opened(self.path) as pdf:
            texts, tables = structure(pdf, self.plain)
        for before, after in zip(self.plain, texts, strict=True):
            assert not Counter(re.findall(r"\w+", before)) - Counter(re.findall(r"\w+", after))
        return texts, tables


@pytest.fixture
def paper(tmp_path):
    return Paper(tmp_path / "tables.pdf")


def harvest(paper):
    paper.row("Harvest Accounts")
    paper.row("(In millions)")
    paper.row("", "2031", "2030")
    paper.row("Apples sold", "$ 4,210", "$ 3,905")
    paper.row("Frost damage", "(35)", "—")
    paper.row("Cider pressed", "", "12")


def test_rows_carry_their_headers_and_units_and_the_rest_stays(paper):
    harvest(paper)
    paper.row("The notes belong to these accounts.")
    [text], [table] = paper.read()
    assert text.split("\n") == [
        "Harvest Accounts",
        "(In millions)",
        "2031 2030",
        "Apples sold (in millions) | 2031: $4,210 | 2030: $3,905",
        "Frost damage (in millions) | 2031: (35) | 2030: —",
        "Cider pressed (in millions) | 2030: 12",
        "The notes belong to these accounts.",
    ]
    assert (table.page, table.title, table.columns) == (1, "Harvest Accounts (In millions)", ["label", "2031", "2030"])
    assert table.rows == [
        ["Apples sold", "$4,210", "$3,905"],
        ["Frost damage", "(35)", "—"],
        ["Cider pressed", "", "12"],
    ]


@pytest.mark.parametrize(("turns", "shown"), [(1, 0), (1, 90), (2, 180), (3, 0), (3, 270)])
def test_a_turned_page_gives_the_same_table(tmp_path, paper, turns, shown):
    turned = Paper(tmp_path / "turned.pdf", turns, shown)
    harvest(paper)
    harvest(turned)
    assert turned.read()[1] == paper.read()[1] != []


def test_spanning_headers_join_their_years(paper):
    right = (300, 370, 470, 540)
    paper.centred((322, "Three months ended June 30,"), (492, "Six months ended June 30,"))
    paper.row("", "2031", "2030", "2031", "2030", right=right)
    paper.row("Apples", "11", "12", "23", "24", right=right)
    paper.row("Pears", "5", "6", "9", "13", right=right)
    periods = [f"{months} months ended June 30, {year}" for months in ("Three", "Six") for year in (2031, 2030)]
    assert paper.read()[1][0].columns[1:] == periods


@pytest.mark.parametrize(
    ("ruled", "columns"),
    [(False, ["Cost", "Orchard Upkeep", "Net"]), (True, ["Orchard Cost", "Orchard Upkeep", "Orchard Net"])],
)
def test_a_rule_tells_a_spanning_header_from_a_wrapped_one(paper, ruled, columns):
    if ruled:
        paper.canvas.line(350, paper.y - 3, 542, paper.y - 3)
    paper.centred((446, "Orchard"))
    paper.row("", "Cost", "Upkeep", "Net")
    paper.row("Ladders", "110", "20", "90")
    paper.row("Presses", "510", "60", "450")
    assert paper.read()[1][0].columns[1:] == columns


def test_wrapped_labels_are_whole_and_repeated_ones_name_their_group(paper):
    paper.row("", "2031", "2030")
    for heading, figure in (("Sales:", "70"), ("Costs:", "40")):
        paper.row(heading)
        paper.row("Fruit and fruit juice", figure, "1", indent=10)
    paper.row("Grants received for planting new")
    paper.row("hedges along the river", "8", "9", indent=10)
    paper.row("Repairs to the roof of the", "3", "4")
    paper.row("old barn", indent=10)
    paper.row("Result for the year", "35", "5")
    assert [row[:2] for row in paper.read()[1][0].rows] == [
        ["Sales: Fruit and fruit juice", "70"],
        ["Costs: Fruit and fruit juice", "40"],
        ["Grants received for planting new hedges along the river", "8"],
        ["Repairs to the roof of the old barn", "3"],
        ["Result for the year", "35"],
    ]


def test_a_date_over_a_group_of_rows_stays_with_each(paper):
    paper.row("", "Spring", "Autumn")
    for year, label in (("2031", "Crates sent by road"), ("2030", "Crates sent by rail")):
        paper.row(year)
        paper.row(label, "14", "15")
        paper.row("Crates lost", "1", "2")
    assert [row[0] for row in paper.read()[1][0].rows][::2] == [
        "2031: Crates sent by road",
        "2030: Crates sent by rail",
    ]


def test_a_row_that_is_excepted_from_the_units_says_so(paper):
    paper.row("(in thousands, except per share data)", "2031", "2030")
    paper.row("Profit of shareholders", "900", "800")
    paper.row("Profit per share", "0.45", "0.40")
    paper.row("Margin", "12 %", "11 %")
    assert paper.read()[0][0].split("\n")[1:] == [
        "Profit of shareholders (in thousands) | 2031: 900 | 2030: 800",
        "Profit per share (in thousands, except per share data) | 2031: 0.45 | 2030: 0.40",
        "Margin | 2031: 12% | 2030: 11%",
    ]


def test_notes_decimal_commas_and_leaders(paper):
    paper.row("(Em milhares de reais)")
    paper.row("", "Nota", "31/12/2031", "31/12/2030")
    paper.row("Venda de maçãs" + "." * 60, "4", "1.234,5", "1 100,0")
    paper.row("Geada " + ". " * 30, "", "(12,5)", "-")
    paper.row("Transporte", "7(a)", "-3,0", "2,5")
    [text], [table] = paper.read()
    assert "Geada (em milhares de reais) | 31/12/2031: (12,5) | 31/12/2030: -" in text.split("\n")
    assert table.rows[::2] == [["Venda de maçãs", "4", "1.234,5", "1 100,0"], ["Transporte", "7(a)", "-3,0", "2,5"]]


def test_a_raised_mark_is_not_read_as_a_digit_or_a_cell(paper):
    paper.row("", "2031", "2030")
    paper.row("Apples", "41", "42")
    paper.row("Pears", "51", "52")
    paper.canvas.setFont("Helvetica", 5)
    paper.canvas.drawString(463, paper.y + 15, "3")
    assert paper.read()[1][0].rows[1] == ["Pears", "51", "52 (3)"]


def test_a_table_beside_a_column_of_prose_takes_its_caption_from_below(paper):
    right = (180, 240)
    paper.row("Method", "Recall", "Time", right=right)
    paper.row("Ladder", "61.2±0.4", "15 ms", right=right)
    paper.row("Shaking", "48.0±1.1", "3 ms", right=right)
    paper.row("Waiting", "12.9±0.2", "90 ms", right=right)
    paper.row("Table 2: Ways to pick.")
    paper.y = 750
    for _ in range(5):
        paper.row("We picked 40 trees in 2 days, and weighed the fruit.", indent=260)
    [text], [table] = paper.read()
    assert "Shaking | Recall: 48.0±1.1 | Time: 3 ms" in text.split("\n")
    assert table.title == "Table 2: Ways to pick."


@pytest.mark.parametrize(("right", "lines_up"), [(RIGHT, True), ((300, 420), False)])
def test_a_table_goes_on_over_the_page_if_its_columns_line_up(paper, right, lines_up):
    harvest(paper)
    paper.turn()
    for label in ("Plums sold", "Quinces sold", "Figs sold"):
        paper.row(label, "71", "62", right=right)
    texts, tables = paper.read()
    (table,) = tables
    assert (table.rows[-1] == ["Figs sold", "71", "62"]) == lines_up, "one table, so that a sum is whole"
    assert ("Figs sold (in millions) | 2031: 71 | 2030: 62" in texts[1]) == lines_up


def test_a_second_table_keeps_its_own_years(paper):
    harvest(paper)
    paper.row("", "2029", "2028")
    paper.row("Apples sold", "1", "2")
    paper.row("Pears sold", "3", "4")
    assert [table.columns[1:] for table in paper.read()[1]] == [["2031", "2030"], ["2029", "2028"]]


@pytest.mark.parametrize(
    "rows",
    [
        [("Contents", "Page"), ("Planting", "3"), ("Pruning", "9"), ("Picking", "14"), ("Pressing", "22")],
        [("We planted 12 trees in 2029 and 40 in 2030, then 7 8 9",)] * 5,
        [("Apples", "1", "2"), ("Pears", "3", "4"), ("Plums", "5", "6")],
        [("", "2031", ""), ("Apples", "1", "2"), ("Pears", "3", "4"), ("Plums", "5", "6")],
        [("", "2031", "2031"), ("Apples", "1", "2"), ("Pears", "3", "4"), ("Plums", "5", "6")],
        [("",)],
    ],
    ids=["contents", "prose", "no header", "a column with no name", "two columns with one name", "blank"],
)
def test_what_is_not_surely_a_table_is_left_alone(paper, rows):
    for row in rows:
        paper.row(*row)
    assert paper.read() == (paper.plain, [])


def test_text_that_is_not_the_pages_own_is_left_alone(paper):
    harvest(paper)
    paper.read()
    scanned = [paper.plain[0].replace("Apples sold", "Applessold")]
    with opened(paper.path) as pdf:
        assert structure(pdf, scanned) == (scanned, [])


def test_every_figure_of_a_random_table_is_under_its_year(paper):
    generator, drawn = random.Random(0), []
    for page in range(25):
        count, pitch = generator.randint(2, 5), generator.randint(65, 90)
        right = [270 + pitch * number for number in range(count)]
        paper.row("", *(str(2031 + page - number) for number in range(count)), right=right)
        drawn.append([])
        for number in range(generator.randint(3, 12)):
            forms = ["{:,}", "({:,})", "$ {:,}"] + ["—", ""] * bool(number)
            cells = [generator.choice(forms).format(generator.randint(3000, 999_999)) for _ in right]
            if any(cells):
                paper.row(f"Plot number {number}", *cells, right=right)
                drawn[-1].append([f"Plot number {number}", *(cell.replace(" ", "") for cell in cells)])
        paper.turn()
    assert [table.rows for table in paper.read()[1]] == drawn


def test_a_currency_sign_may_follow_its_figure(paper):
    paper.row("", "2031", "2030")
    paper.row("Äpfel", "1.200,50 €", "900,00 €")
    paper.row("Birnen", "12,50 €", "9,00 €")
    assert paper.read()[1][0].rows == [["Äpfel", "1.200,50€", "900,00€"], ["Birnen", "12,50€", "9,00€"]]


def test_program_code_is_left_alone(paper):
    paper.canvas.setFont("Courier", 9)
    for line in ("print(crates) sizes", "(1, 64, 20, 20)", "(1, 32, 10, 10)", "(1, 16, 50, 50)"):
        paper.row(line)
    assert paper.read() == (paper.plain, [])


def test_signs_drawn_after_their_figures_and_dashes_that_hang_stay_in_their_columns(paper):
    paper.row("", "2031", "2030")
    for edge, text in ((100, "Apples"), (380, "4,210"), (330, "$"), (460, "3,905"), (410, "$")):
        paper.canvas.drawRightString(edge, paper.y, text)
    paper.y -= 12
    paper.row("Pears", "-", "7", right=(383, 460))
    paper.row("Plums", "5", "-", right=(380, 463))
    [text], [table] = paper.read()
    assert table.rows == [["Apples", "$4,210", "$3,905"], ["Pears", "-", "7"], ["Plums", "5", "-"]]
    assert text.split("\n")[1:3] == ["Apples | 2031: $4,210 | 2030: $3,905", "Pears | 2031: - | 2030: 7"]
