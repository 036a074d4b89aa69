"""Draws laid-out pages into a PDF. It has no bookmarks: a reader must find the structure in the text."""

from pathlib import Path

from reportlab.pdfgen.canvas import Canvas

from trailbench.datasets.builtin.pagination import END_MARGIN, PAGE_HEIGHT, PAGE_WIDTH, SIDE_MARGIN, LaidOutLine, Layout

_RIGHT = PAGE_WIDTH - SIDE_MARGIN
_COLUMN_WIDTH = 66
_HEADER_BASELINE = PAGE_HEIGHT - 40
_FOOTER_BASELINE = 34
# A leader's dots stop this far from the margin, to leave room for the page number.
_PAGE_NUMBER_WIDTH = 20


def write_pdf(layout: Layout, path: Path) -> None:
    """Write a layout as a PDF, with a header and a page number on every page but the cover."""
    title = f"{layout.document.owner} {layout.document.title}"
    # Invariant mode fixes the dates and the file's id, so that equal content gives equal bytes.
    canvas = Canvas(str(path), pagesize=(PAGE_WIDTH, PAGE_HEIGHT), invariant=True)
    canvas.setTitle(title)
    canvas.setAuthor(layout.document.owner)
    for page in layout.pages:
        # Drawn from top to bottom, since extractors read text in the order it was drawn.
        if page.label:
            canvas.setFont("Helvetica", 8)
            canvas.drawString(SIDE_MARGIN, _HEADER_BASELINE, title)
        baseline = PAGE_HEIGHT - END_MARGIN
        for line in page.lines:
            baseline -= line.height
            _draw_line(canvas, line, baseline)
        if page.label:
            canvas.setFont("Helvetica", 8)
            canvas.drawCentredString(PAGE_WIDTH / 2, _FOOTER_BASELINE, page.label)
        canvas.showPage()
    canvas.save()


def _draw_line(canvas: Canvas, line: LaidOutLine, baseline: float) -> None:
    left = SIDE_MARGIN + line.indent
    canvas.setFont(line.style.font, line.style.size)
    canvas.drawString(left, baseline, line.text)
    if line.leader:
        end = _RIGHT - _PAGE_NUMBER_WIDTH
        room = end - left - canvas.stringWidth(f"{line.text} ")
        dots = int(room / canvas.stringWidth(" ."))
        canvas.drawRightString(end, baseline, " ." * dots)
    for index, cell in enumerate(line.columns, 1):
        columns_after = len(line.columns) - index
        canvas.drawRightString(_RIGHT - _COLUMN_WIDTH * columns_after, baseline, cell)
    if line.ruled:
        canvas.setLineWidth(0.4)
        canvas.line(left, baseline - 4, _RIGHT, baseline - 4)
