"""A PDF reads as its page is seen."""

from pathlib import Path

import pypdfium2
import pytest
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from support.files import read
from support.project import write_pdf

LEFT = [
    "The north depot opened in May and",
    "holds 340 pallets of dry goods for",
    "the coastal shops and for the ships",
    "that call there in the winter.",
]
RIGHT = [
    "The south depot closed in June and",
    "sent 125 pallets of tinned fruit to",
    "the inland market, where its staff",
    "have worked since the autumn.",
]


def drawn(draw, name="a.pdf"):
    canvas = Canvas(name)
    draw(canvas)
    canvas.save()
    return name


def in_rows(rows, drop=0, step=250):
    def draw(canvas):
        for number, row in enumerate(rows):
            for column, cell in enumerate(row):
                canvas.drawString(50 + step * column, 700 - 16 * number - drop * column, cell)

    return draw


@pytest.mark.parametrize("drop", [0, 8])
def test_columns_drawn_by_row_are_read_one_after_the_other(drop):
    assert read(drawn(in_rows(list(zip(LEFT, RIGHT, strict=True)), drop))).pages == ["\n".join(LEFT + RIGHT)]


def test_the_rows_of_a_table_stay_rows():
    rows = [(line, f"{number},500") for number, line in enumerate(LEFT, 1)]
    assert read(drawn(in_rows(rows))).pages == ["\n".join(map(" ".join, rows))]


@pytest.mark.parametrize("rotation", [90, 180, 270])
def test_a_turned_page_keeps_its_order(rotation):
    with pypdfium2.PdfDocument(write_pdf(Path("upright.pdf"), ["\n".join(LEFT)])) as pdf:
        pdf[0].set_rotation(rotation)
        pdf.save("a.pdf")
    assert read("a.pdf").pages == ["\n".join(LEFT)]


def test_a_raised_digit_does_not_join_its_figure():
    def draw(canvas):
        text = canvas.beginText(50, 700)
        for words, size, rise in [("It employed 418", 12, 0), ("2", 7, 5), (" people.", 12, 0)]:
            text.setFont("Helvetica", size)
            text.setRise(rise)
            text.textOut(words)
        canvas.drawText(text)

    assert read(drawn(draw)).pages == ["It employed 418² people."]


def test_an_accent_over_a_letter_joins_it_and_one_beside_it_does_not():
    def draw(canvas):
        canvas.drawString(50, 700, "It´s a caf´")
        canvas.drawString(50 + canvas.stringWidth("It´s a caf") - 1, 700, "e")

    assert read(drawn(draw)).pages == ["It´s a café"]


def test_what_was_filled_in_stands_beside_its_label():
    def draw(canvas):
        in_rows([["Plot:"], [], ["", "Water"], [], ["", "Power"]], step=30)(canvas)
        canvas.acroForm.textfield(name="plot", value="North 14", x=90, y=695, height=16)
        canvas.acroForm.textfield(name="Rent", value="385.00", x=300, y=100, height=16)
        for name, y in (("water", 665), ("power", 633)):
            canvas.acroForm.checkbox(name=name, checked=name == "water", x=60, y=y, size=14)

    assert read(drawn(draw)).pages == ["Plot: North 14\n[x] Water\n[ ] Power\nRent: 385.00"]


def test_a_scan_with_a_stamp_is_read_in_order_or_named():
    typed = pypdfium2.PdfDocument(drawn(in_rows(list(zip(LEFT, RIGHT, strict=True))), "typed.pdf"))
    picture = typed[0].render(scale=2, crop=(0, 620, 0, 100)).to_pil()

    def draw(canvas):
        canvas.setPageSize((595, 122))
        canvas.drawImage(ImageReader(picture), 0, 0, 595, 122)
        canvas.drawString(480, 5, "QUAY-000117")

    assert list(read(drawn(draw), ocr=False).caveats) == ["scans with a stamp"]
    text = read("a.pdf").pages[0]
    assert text.count("000117") == 1 and text.index("340") < text.index("winter") < text.index("125")


def test_liteparse_is_an_extractor(monkeypatch):
    pytest.importorskip("liteparse")
    monkeypatch.setenv("KEY", "sesame")
    path = write_pdf(Path("a.pdf"), ["The quay is long.", "It holds 340 pallets."], "sesame")
    pages = read(path, "liteparse", password_env=("KEY",)).pages
    assert len(pages) == 2 and "340 pallets" in pages[1]


def test_columns_above_something_else():
    def draw(canvas):
        in_rows(list(zip(LEFT, RIGHT, strict=True)))(canvas)
        for number in range(7):
            canvas.drawString(350, 200 - 16 * number, "Filed With The Clerk Of The Court")

    assert read(drawn(draw)).pages[0].startswith("\n".join(LEFT + RIGHT))


def test_a_subscript_raises_nothing():
    def draw(canvas):
        canvas.drawString(50, 700, "Q1")
        canvas.setFontSize(8)
        canvas.drawString(66, 697, "2024")

    assert read(drawn(draw)).pages[0].startswith("Q1")


def test_choices_empty_cells_and_values_before_their_labels():
    def draw(canvas):
        form = canvas.acroForm
        for left, height, label in [(50, 700, "Plan:"), (50, 650, "Wages"), (90, 600, "days of notice")]:
            canvas.drawString(left, height, label)
        form.choice(name="a", value="G", options=[("Basic", "B"), ("Gold", "G")], x=100, y=695, height=16)
        for left, height, value in [(200, 645, ""), (300, 645, "500"), (50, 595, "30")]:
            form.textfield(name=f"f{left}", value=value, x=left, y=height, width=35, height=16)

    assert read(drawn(draw)).pages == ["Plan: Gold\nWages ___ 500\n30 days of notice"]


def test_a_stamped_scan_that_was_wrapped_in_a_form_is_noticed():
    picture = pypdfium2.PdfDocument(write_pdf(Path("b.pdf"), [LEFT[0]]))[0].render().to_pil()

    def draw(canvas):
        canvas.beginForm("page")
        canvas.drawImage(ImageReader(picture), 0, 0, 297, 421)
        canvas.endForm()
        canvas.drawString(50, 50, "NO-000123")
        canvas.scale(2, 2)
        canvas.doForm("page")

    assert "scans with a stamp" in read(drawn(draw), ocr=False).caveats
