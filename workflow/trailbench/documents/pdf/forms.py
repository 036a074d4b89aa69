"""Reads what was filled in on a page. A PDF keeps that beside the page's text, and not in it."""

import ctypes
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from pypdfium2 import raw

from trailbench.documents.pdf.layer import Box, Layer, Word

BLANK = "___"
_TICKED = (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON)
_TYPED = (raw.FPDF_FORMFIELD_TEXTFIELD, raw.FPDF_FORMFIELD_COMBOBOX, raw.FPDF_FORMFIELD_LISTBOX)


@dataclass(frozen=True)
class PdfFormField:
    """A value that was filled in, and where it stands on the page."""

    name: str
    value: str
    box: Box
    is_checkbox: bool = False


def read_fields(pdf: Any, page: Any, layer: Layer) -> Iterator[PdfFormField]:
    """Yield a page's visible form fields, and any text that was typed onto it."""
    form = pdf.formenv
    rect = raw.FS_RECTF()
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation = raw.FPDFPage_GetAnnot(page, index)
        subtype = raw.FPDFAnnot_GetSubtype(annotation)
        name = ""
        value = ""
        kind = None
        if subtype == raw.FPDF_ANNOT_FREETEXT:
            value = _text(raw.FPDFAnnot_GetStringValue, annotation, b"Contents")
        elif subtype == raw.FPDF_ANNOT_WIDGET and form:
            kind = raw.FPDFAnnot_GetFormFieldType(form, annotation)
            tooltip = _text(raw.FPDFAnnot_GetFormFieldAlternateName, form, annotation)
            name = tooltip or _text(raw.FPDFAnnot_GetFormFieldName, form, annotation)
            value = _value(form, annotation, kind)
        is_shown = value and not raw.FPDFAnnot_GetFlags(annotation) & raw.FPDF_ANNOT_FLAG_HIDDEN
        if is_shown and raw.FPDFAnnot_GetRect(annotation, rect):
            box = layer.turned(rect.left, rect.bottom, rect.right, rect.top)
            yield PdfFormField(name, value, box, is_checkbox=kind in _TICKED)
        raw.FPDFPage_CloseAnnot(annotation)


def _value(form: Any, annotation: Any, kind: int) -> str:
    """Write a field's value. A button or a signature has none."""
    if kind in _TICKED:
        return "[x]" if raw.FPDFAnnot_IsChecked(form, annotation) else "[ ]"
    if kind in _TYPED:
        typed = _text(raw.FPDFAnnot_GetFormFieldValue, form, annotation)
        return _chosen(form, annotation) or typed or BLANK
    return ""


def _chosen(form: Any, annotation: Any) -> str:
    """Return the labels of a list's chosen options. The list's own value is only the code of the first."""
    options = range(raw.FPDFAnnot_GetOptionCount(form, annotation))
    chosen = (index for index in options if raw.FPDFAnnot_IsOptionSelected(form, annotation, index))
    return ", ".join(_text(raw.FPDFAnnot_GetOptionLabel, form, annotation, index) for index in chosen).strip()


def fill_in(words: list[Word], fields: list[PdfFormField]) -> list[str]:
    """Add each field's value to the word that labels it. Return the fields without a label as `name: value` lines."""
    unlabelled = []
    for field in sorted(fields, key=_left_edge):
        left, top, right, bottom = field.box
        row = [word for word in words if top <= (word.top + word.bottom) / 2 <= bottom]
        before = max((word for word in row if word.left < left), key=lambda word: word.right, default=None)
        after = min((word for word in row if word.left >= left), key=lambda word: word.left, default=None)
        column = [word for word in words if left - 5 < word.left < right]
        over = [word for word in column if 0 <= top - word.top < 2 * (word.bottom - word.top)]
        under = [word for word in column if 0 <= word.top - bottom < word.bottom - word.top]
        before_is_nearer = before and after and left - before.right < after.left - right
        if field.value == BLANK:
            # A blank stands for an empty cell, so that the next value stays in its own column.
            if before and not after and any(_follows(neighbour, field) for neighbour in fields):
                before.text += f" {BLANK}"
        elif field.is_checkbox and after and not before_is_nearer:
            after.text = f"{field.value} {after.text}"
        elif before or over:
            label = before or over[-1]
            label.text += f" {field.value}"
        elif after or under:
            label = after or under[0]
            label.text = f"{field.value} {label.text}"
        else:
            unlabelled.append(f"{field.name}: {field.value}".removeprefix(": "))
    return unlabelled


def _left_edge(field: PdfFormField) -> float:
    left, _, _, _ = field.box
    return left


def _follows(neighbour: PdfFormField, field: PdfFormField) -> bool:
    """Say whether a neighbour is filled in, and stands to the right of a field on the same row."""
    left, _, _, bottom = field.box
    neighbour_left, neighbour_top, _, neighbour_bottom = neighbour.box
    return neighbour.value != BLANK and neighbour_left > left and neighbour_top < bottom - 2 < neighbour_bottom


def _text(getter: Callable[..., int], *arguments: Any) -> str:
    """Call one of PDFium's string getters, once for the size and once for the text, and return that on one line."""
    size = getter(*arguments, None, 0)
    buffer = ctypes.create_string_buffer(size)
    getter(*arguments, ctypes.cast(buffer, ctypes.POINTER(raw.FPDF_WCHAR)), size)
    return " ".join(buffer.raw[:-2].decode("utf-16-le", "replace").split())
