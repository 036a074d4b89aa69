"""What was filled in on a page. A PDF keeps it beside the page's text, and not in it."""

import ctypes
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

from pypdfium2 import raw

from trailbench.documents.pdf.layer import Box, Layer, Word

_TICKED = (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON)
_TYPED = (raw.FPDF_FORMFIELD_TEXTFIELD, raw.FPDF_FORMFIELD_COMBOBOX, raw.FPDF_FORMFIELD_LISTBOX)


@dataclass(frozen=True)
class Field:
    name: str
    value: str
    box: Box
    is_checkbox: bool = False


def read_fields(pdf: Any, page: Any, layer: Layer) -> Iterator[Field]:
    """Form fields, and text that was typed onto the page."""
    form, box = pdf.formenv, raw.FS_RECTF()
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation = raw.FPDFPage_GetAnnot(page, index)
        subtype, name, value, kind = raw.FPDFAnnot_GetSubtype(annotation), "", "", None
        if subtype == raw.FPDF_ANNOT_FREETEXT:
            value = _text(partial(raw.FPDFAnnot_GetStringValue, annotation, b"Contents"))
        elif subtype == raw.FPDF_ANNOT_WIDGET and form:
            kind = raw.FPDFAnnot_GetFormFieldType(form, annotation)
            names = (raw.FPDFAnnot_GetFormFieldAlternateName, raw.FPDFAnnot_GetFormFieldName)
            name = next(filter(None, (_text(partial(each, form, annotation)) for each in names)), "")
            if kind in _TICKED:
                value = "[x]" if raw.FPDFAnnot_IsChecked(form, annotation) else "[ ]"
            elif kind in _TYPED:
                value = _text(partial(raw.FPDFAnnot_GetFormFieldValue, form, annotation))
        shown = value and not raw.FPDFAnnot_GetFlags(annotation) & raw.FPDF_ANNOT_FLAG_HIDDEN
        if shown and raw.FPDFAnnot_GetRect(annotation, box):
            yield Field(name, value, layer.turned(box.left, box.bottom, box.right, box.top), kind in _TICKED)
        raw.FPDFPage_CloseAnnot(annotation)


def fill_in(words: list[Word], fields: list[Field]) -> list[str]:
    """Puts each value beside its label. Those that have none come back as lines, under their own names."""
    unplaced = []
    for field in sorted(fields, key=lambda field: field.box[0]):
        left, top, right, bottom = field.box
        row = [word for word in words if top <= (word.top + word.bottom) / 2 <= bottom]
        before = max((word for word in row if word.left < left), key=lambda word: word.right, default=None)
        after = min((word for word in row if word.left >= left), key=lambda word: word.left, default=None)
        over = [
            word
            for word in words
            if 0 <= top - word.top < 2 * (word.bottom - word.top) and left - 5 < word.left < right
        ]
        if field.is_checkbox and after and not (before and left - before.right < after.left - right):
            after.text = f"{field.value} {after.text}"
        elif label := before or next(reversed(over), None):
            label.text += f" {field.value}"
        else:
            unplaced.append(f"{field.name}: {field.value}".removeprefix(": "))
    return unplaced


def _text(get: Callable[[Any, int], int]) -> str:
    buffer = ctypes.create_string_buffer(size := get(None, 0))
    get(ctypes.cast(buffer, ctypes.POINTER(raw.FPDF_WCHAR)), size)
    return " ".join(buffer.raw[:-2].decode("utf-16-le", "replace").split())
