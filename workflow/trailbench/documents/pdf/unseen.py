"""Finds the text of a page that a reader would not take as current: cropped away, invisible, or struck through."""

import ctypes
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from pypdfium2 import raw

from trailbench.documents.pdf.drawing import HANDLE, PageDrawing, Rect, quick

# A page with more text objects has one for each letter or two. Only one in `STRIDE` is then looked at first.
MANY_OBJECTS = 600
STRIDE = 12
# Of 255. Text that is this pale needs a darker ground, and a box with less contrast than that is blank.
PALE = 245
LEAST_CONTRAST = 24
RENDER_SCALE = 1.5
# A page with this many paths may have its letters drawn as shapes, under an invisible text layer.
PATHS_OF_OUTLINED_TEXT = 100
THICKEST_RULE = 2.5
# A line that strikes text crosses it between these shares of its height, and runs over little but that text.
STRIKE_BAND = (0.33, 0.68)
LEAST_COVERED = 0.7

_render_mode = quick(raw.FPDFTextObj_GetTextRenderMode, ctypes.c_int, HANDLE)
_fill = quick(raw.FPDFPageObj_GetFillColor, ctypes.c_int, *[HANDLE] * 5)
_object_of_character = quick(raw.FPDFText_GetTextObject, HANDLE, HANDLE, ctypes.c_int)


class UnseenText:
    """Looks for such text on one page. Characters are given by PDFium's index."""

    def __init__(self, page: Any, text_page: Any, drawing: PageDrawing) -> None:
        self._page = page
        self._text = text_page
        self._drawing = drawing
        self._count = text_page.count_chars()
        self._colour = (ctypes.c_uint * 4)()
        self._colour_addresses = [ctypes.addressof(self._colour) + 4 * index for index in range(4)]
        self._grey: Any = None

    def characters(self) -> set[int]:
        """Return every character that is not to be read."""
        return {*self._cropped(), *self._invisible(), *self._struck()} if self._count else set()

    def _cropped(self) -> Iterator[int]:
        shown = Rect(*self._page.get_bbox())
        is_cropped = shown != Rect(*self._page.get_mediabox())
        if is_cropped or not all(shown.touches(self._box(index)) for index in (0, self._count - 1)):
            yield from (index for index in self._letters() if not shown.touches(self._box(index)))

    def _invisible(self) -> Iterator[int]:
        """Yield text that leaves no mark. The unpainted text over a scan is its OCR layer, and is read."""
        objects = self._drawing.texts
        sample = objects[::STRIDE] if len(objects) > MANY_OBJECTS else objects
        if not any(map(self._paint, sample)):
            return
        paints = {address: self._paint(address) for address in objects}
        handle = ctypes.cast(self._text.raw, HANDLE).value
        doubtful: dict[int, list[int]] = defaultdict(list)
        for index in range(self._count):
            address = _object_of_character(handle, index)
            if paints.get(address) and not self._is_space(index):
                doubtful[address].append(index)

        for address, indexes in doubtful.items():
            box = self._box(indexes[0]).joined(self._box(indexes[-1]))
            if paints[address] == "none":
                if any(box.touches(picture) for picture, _ in self._drawing.pictures):
                    continue
                if len(self._drawing.paths) < PATHS_OF_OUTLINED_TEXT:
                    yield from indexes
                    continue
            if self._is_blank(box):
                yield from indexes

    def _struck(self) -> Iterator[int]:
        """Yield text that a thin line or an annotation runs through."""
        by_height: dict[float, list[Rect]] = defaultdict(list)
        for rule in [*self._drawing.paths, *self._strike_annotations()]:
            if rule.top - rule.bottom <= THICKEST_RULE < rule.right - rule.left:
                by_height[round((rule.top + rule.bottom) / 2, 1)].append(rule)
        boxes: dict[int, Rect] = {}
        for height, rules in by_height.items():
            left = min(rule.left for rule in rules)
            right = max(rule.right for rule in rules)
            # Most rules are a table's, and touch no letter. An underline touches none a little above it.
            if not all(self._has_text(Rect(left, y, right, y + 0.1)) for y in (height - 1.5, height + 0.2)):
                continue
            boxes = boxes or {index: self._box(index) for index in range(self._count)}
            low, high = STRIKE_BAND
            crossed = [i for i, box in boxes.items() if low * box.height < height - box.bottom < high * box.height]
            for rule in rules:
                under = [i for i in crossed if rule.left <= (boxes[i].left + boxes[i].right) / 2 <= rule.right]
                if sum(boxes[index].width for index in under) >= LEAST_COVERED * rule.width:
                    yield from (index for index in under if not self._is_space(index))

    def _strike_annotations(self) -> Iterator[Rect]:
        """Yield the line that each such annotation draws over each line of text."""
        for number in range(raw.FPDFPage_GetAnnotCount(self._page)):
            annotation = raw.FPDFPage_GetAnnot(self._page, number)
            if raw.FPDFAnnot_GetSubtype(annotation) == raw.FPDF_ANNOT_STRIKEOUT:
                for line in range(raw.FPDFAnnot_CountAttachmentPoints(annotation)):
                    quad = raw.FS_QUADPOINTSF()
                    raw.FPDFAnnot_GetAttachmentPoints(annotation, line, quad)
                    across = (quad.x1, quad.x2, quad.x3, quad.x4)
                    middle = (quad.y1 + quad.y2 + quad.y3 + quad.y4) / 4
                    yield Rect(min(across), middle, max(across), middle)
            raw.FPDFPage_CloseAnnot(annotation)

    def _paint(self, address: int) -> str:
        """Return "none" for a text object that is not painted, "pale" for a nearly white one, and else nothing."""
        mode = _render_mode(address)
        if mode == raw.FPDF_TEXTRENDERMODE_INVISIBLE:
            return "none"
        if mode != raw.FPDF_TEXTRENDERMODE_FILL or not _fill(address, *self._colour_addresses):
            return ""
        red, green, blue, opacity = self._colour
        if not opacity:
            return "none"
        return "pale" if red >= PALE and green >= PALE and blue >= PALE else ""

    def _is_blank(self, box: Rect) -> bool:
        """Say whether a part of the page is of one shade when it is shown."""
        if self._grey is None:
            bitmap = self._page.render(scale=RENDER_SCALE, grayscale=True)
            self._grey = (bitmap.to_pil(), bitmap.get_posconv(self._page), bitmap)
        image, positions, _ = self._grey
        xs, ys = zip(positions.to_bitmap(box.left, box.top), positions.to_bitmap(box.right, box.bottom), strict=True)
        darkest, lightest = image.crop((min(xs), min(ys), max(xs) + 1, max(ys) + 1)).getextrema()
        return bool(lightest - darkest < LEAST_CONTRAST)

    def _has_text(self, area: Rect) -> bool:
        return bool(raw.FPDFText_GetBoundedText(self._text, area.left, area.top, area.right, area.bottom, None, 0))

    def _letters(self) -> Iterator[int]:
        return (index for index in range(self._count) if not self._is_space(index))

    def _is_space(self, index: int) -> bool:
        return chr(raw.FPDFText_GetUnicode(self._text, index)).isspace()

    def _box(self, index: int) -> Rect:
        return Rect(*self._text.get_charbox(index, loose=True))
