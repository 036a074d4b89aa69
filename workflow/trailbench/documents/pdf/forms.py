"""What was filled in on a page. A PDF keeps it beside the page's text, and not in it."""

import ctypes
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

from pypdfium2 import raw

from trailbench.documents.pdf.layer import Box, Layer, Word

BLANK = "___"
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
                typed = _text(partial(raw.FPDFAnnot_GetFormFieldValue, form, annotation))
                value = _chosen(form, annotation) or typed or BLANK
        shown = value and not raw.FPDFAnnot_GetFlags(annotation) & raw.FPDF_ANNOT_FLAG_HIDDEN
        if shown and raw.FPDFAnnot_GetRect(annotation, box):
            yield Field(name, value, layer.turned(box.left, box.bottom, box.right, box.top), kind in _TICKED)
        raw.FPDFPage_CloseAnnot(annotation)


def _chosen(form: Any, annotation: Any) -> str:
    """A list's value is only the code of its first choice."""
    options = range(raw.FPDFAnnot_GetOptionCount(form, annotation))
    chosen = (index for index in options if raw.FPDFAnnot_IsOptionSelected(form, annotation, index))
    return ", ".join(_text(partial(raw.FPDFAnnot_GetOptionLabel, form, annotation, index)) for index in chosen).strip()


def fill_in(words: list[Word], fields: list[Field]) -> list[str]:
    """Puts each value beside its label. Those that have none come back as lines, under their own names."""
    unplaced = []
    for field in sorted(fields, key=lambda field: field.box[0]):
        left, top, right, bottom = field.box
        row = [word for word in words if top <= (word.top + word.bottom) / 2 <= bottom]
        before = max((word for word in row if word.left < left), key=lambda word: word.right, default=None)
        after = min((word for word in row if word.left >= left), key=lambda word: word.left, default=None)
        column = [word for word in words if left - 5 < word.left < right]
        over = [word for word in column if 0 <= top - word.top < 2 * (word.bottom - word.top)]
        under = [word for word in column if 0 <= word.top - bottom < word.bottom - word.top]
        if field.value == BLANK:
            # It keeps the place of an empty cell, so that the next value stays in its own column.
            if before and not after and any(_follows(other, field) for other in fields):
                before.text += f" {BLANK}"
        elif field.is_checkbox and after and not (before and left - before.right < after.left - right):
            after.text = f"{field.value} {after.text}"
        elif label := before or next(reversed(over), None):
            label.text += f" {field.value}"
        elif label := after or next(iter(under), None):
            label.text = f"{field.value} {label.text}"
        else:
            unplaced.append(f"{field.name}: {field.value}".removeprefix(": "))
    return unplaced


def _follows(other: Field, field: Field) -> bool:
    return other.value != BLANK and other.box[0] > field.box[0] and other.box[1] < field.box[3] - 2 < other.box[3]


def _text(get: Callable[[Any, int], int]) -> str:
    buffer = ctypes.create_string_buffer(size := get(None, 0))
    get(ctypes.cast(buffer, ctypes.POINTER(raw.FPDF_WCHAR)), size)
    return " ".join(buffer.raw[:-2].decode("utf-16-le", "replace").split())
