"""Charts, slides, e-mail and images."""

import io
from email.message import EmailMessage
from pathlib import Path

import pptx
import pytest
from PIL import Image, ImageDraw, ImageFont
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE
from pptx.util import Inches
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from support.files import read
from support.project import write_pdf

FONT = ImageFont.load_default(30)


def picture_of(text):
    image = Image.new("RGB", (560, 160), "white")
    ImageDraw.Draw(image).text((30, 60), text, "black", FONT)
    return image


def test_a_chart_beside_text_is_read_with_each_figure_by_its_label():
    chart = Image.new("RGB", (640, 400), "white")
    pen = ImageDraw.Draw(chart)
    for place, (label, value) in enumerate([("North", 120), ("South", 260), ("West", 75)]):
        left = 60 + 200 * place
        pen.rectangle((left, 330 - value, left + 110, 330), "steelblue")
        pen.text((left + 25, 290 - value), str(value), "black", FONT)
        pen.text((left + 15, 345), label, "black", FONT)
    canvas = Canvas("a.pdf")
    for line in range(14):
        canvas.drawString(50, 800 - 14 * line, f"Line {line} of the report on what the three depots have shipped.")
    canvas.drawImage(ImageReader(chart), 50, 300, 400, 250)
    canvas.save()

    document = read("a.pdf")
    before, figure = document.pages[0].split("[Figure]")
    assert "Line 13" in before and document.figure_pages == [1] and "pictures" in document.caveats
    assert "North: 120; South: 260; West: 75" in figure


def test_a_slide_is_a_page_with_its_notes_tables_and_charts():
    deck = pptx.Presentation()
    slides = [deck.slides.add_slide(deck.slide_layouts[5]) for _ in range(3)]
    for slide, title in zip(slides, ("Rents", "Draft", "Sales"), strict=True):
        slide.shapes.title.text = title
    place = (Inches(1), Inches(2), Inches(6), Inches(3))
    table = slides[0].shapes.add_table(2, 2, *place).table
    for cell, text in zip(table.iter_cells(), ("Depot", "Rent", "North", "1,200"), strict=True):
        cell.text = text
    slides[0].notes_slide.notes_text_frame.text = "It rises in May."
    slides[1].element.set("show", "0")
    data = CategoryChartData()
    data.categories = ["Apples", "Pears"]
    data.add_series("Crates", [31, 47])
    slides[2].shapes.add_chart(XL_CHART_TYPE.COLUMN_CLUSTERED, *place, data)
    deck.save("a.pptx")

    document = read("a.pptx")
    assert document.pages[0].startswith("# Rents") and "Notes: It rises in May." in document.pages[0]
    assert document.pages[1] == "" and "Hidden slides: 2" in document.caveats["hidden text left out"]
    assert [(table.page, table.rows[-1]) for table in document.tables] == [
        (1, ["North", "1,200"]),
        (3, ["Pears", "47"]),
    ]


def test_an_email_is_read_with_its_attachments():
    message = EmailMessage()
    message["From"], message["Subject"] = "depot@example.org", "Preço novo"
    message.set_content("The lease is attached.")
    lease = write_pdf(Path("lease.pdf"), ["Cover", "The rent is 1,200"]).read_bytes()
    message.add_attachment(lease, "application", "pdf", filename="../lease.pdf")
    message.add_attachment(b"\0", "video", "mp4", filename="tour.mp4")
    Path("a.eml").write_bytes(message.as_bytes())

    document = read("a.eml")
    assert document.pages[0].startswith("# Preço novo") and "is attached" in document.pages[0]
    assert document.pages[2] == "The rent is 1,200" and "tour.mp4" in document.caveats["attachments not read"]


def test_each_frame_of_a_tiff_is_a_page_and_a_photograph_is_turned_upright():
    picture_of("The rent is 1200").save("a.tiff", save_all=True, append_images=[picture_of("The fee is 40")])
    assert read("a.tiff").pages == ["The rent is 1200", "The fee is 40"]
    tags = Image.Exif()
    tags[0x0112] = 6  # as a phone notes that it was held upright
    picture_of("The rent is 1200").rotate(90, expand=True).save("a.jpg", exif=tags)
    assert read("a.jpg").pages == ["The rent is 1200"]


@pytest.mark.parametrize("name", ["a.png", "a.pptx", "a.eml"])
def test_a_damaged_file_is_an_error_of_its_own(name):
    whole = io.BytesIO()
    picture_of("Words").save(whole, "PNG")
    Path(name).write_bytes(whole.getvalue()[:60])
    assert read(name).error
