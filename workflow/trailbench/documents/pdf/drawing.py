"""What a page draws: its text objects, its paths and its pictures, each with its place on the page."""

import ctypes
from collections.abc import Iterator
from itertools import compress, repeat
from typing import Any, NamedTuple

import pypdfium2
from pypdfium2 import raw

DEEPEST_FORM = 8


class Rect(NamedTuple):
    """A rectangle in the PDF's own coordinates, which count upwards."""

    left: float
    bottom: float
    right: float
    top: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.top - self.bottom

    def touches(self, other: "Rect", gap: float = 0) -> bool:
        """Say whether the two overlap, or lie no further apart than `gap`."""
        across = self.left <= other.right + gap and other.left <= self.right + gap
        return across and self.bottom <= other.top + gap and other.bottom <= self.top + gap

    def joined(self, other: "Rect") -> "Rect":
        """Return the least rectangle that holds both."""
        return Rect(
            min(self.left, other.left),
            min(self.bottom, other.bottom),
            max(self.right, other.right),
            max(self.top, other.top),
        )


def quick(function: Any, result: Any, *arguments: Any) -> Any:
    """Declare one of PDFium's functions with plain addresses for handles, which makes a call several times cheaper.

    Some PDFs have an object for each letter, and so thousands on a page.
    """
    address = ctypes.cast(function, ctypes.c_void_p).value
    assert address is not None
    return ctypes.PYFUNCTYPE(result, *arguments)(address)


HANDLE = ctypes.c_void_p
_object_of_page = quick(raw.FPDFPage_GetObject, HANDLE, HANDLE, ctypes.c_int)
_object_of_form = quick(raw.FPDFFormObj_GetObject, HANDLE, HANDLE, ctypes.c_ulong)
_count_of_form = quick(raw.FPDFFormObj_CountObjects, ctypes.c_int, HANDLE)
_kind = quick(raw.FPDFPageObj_GetType, ctypes.c_int, HANDLE)
_bounds = quick(raw.FPDFPageObj_GetBounds, ctypes.c_int, *[HANDLE] * 5)
_matrix = quick(raw.FPDFPageObj_GetMatrix, ctypes.c_int, HANDLE, HANDLE)
_segments = quick(raw.FPDFPath_CountSegments, ctypes.c_int, HANDLE)
_stored_size = quick(raw.FPDFImageObj_GetImageDataRaw, ctypes.c_ulong, HANDLE, HANDLE, ctypes.c_ulong)


class PageDrawing:
    """The objects of one page, with those inside its forms."""

    def __init__(self, page: Any) -> None:
        self.texts: list[int] = []
        """The address of each text object."""
        self.paths: list[Rect] = []
        self.pictures: list[tuple[Rect, int]] = []
        """Each picture with its size in the file, by which one that is repeated is known."""
        self._path_objects: list[int] = []
        self._edges = (ctypes.c_float * 4)()
        self._edge_addresses = [ctypes.addressof(self._edges) + 4 * index for index in range(4)]
        handle = ctypes.cast(page.raw, HANDLE).value
        self._add(list(map(_object_of_page, repeat(handle), range(raw.FPDFPage_CountObjects(page)))), [])

    def curves(self) -> Iterator[Rect]:
        """Yield the paths that are more than a line or a rectangle."""
        return (rect for rect, path in zip(self.paths, self._path_objects, strict=True) if _segments(path) > 5)

    def place(self, address: int, forms: list[Any] | None = None) -> Rect:
        """Return an object's place, given the matrices of the forms that it lies in, from the innermost."""
        _bounds(address, *self._edge_addresses)
        edges = self._edges[:]
        for matrix in forms or ():
            edges = matrix.on_rect(*edges)
        return Rect(*edges)

    def _add(self, objects: list[int], forms: list[Any]) -> None:
        kinds = bytes(map(_kind, objects))
        self.texts += compress(objects, kinds.translate(_IS_TEXT))
        for address in compress(objects, kinds.translate(_IS_OTHER)):
            kind = _kind(address)
            if kind == raw.FPDF_PAGEOBJ_PATH:
                self.paths.append(self.place(address, forms))
                self._path_objects.append(address)
            elif kind == raw.FPDF_PAGEOBJ_IMAGE:
                self.pictures.append((self.place(address, forms), _stored_size(address, None, 0)))
            elif kind == raw.FPDF_PAGEOBJ_FORM and len(forms) < DEEPEST_FORM:
                matrix = raw.FS_MATRIX()
                _matrix(address, ctypes.addressof(matrix))
                inner = list(map(_object_of_form, repeat(address), range(_count_of_form(address))))
                self._add(inner, [pypdfium2.PdfMatrix.from_raw(matrix), *forms])


_IS_TEXT = bytes(kind == raw.FPDF_PAGEOBJ_TEXT for kind in range(256))
_IS_OTHER = bytes(kind != raw.FPDF_PAGEOBJ_TEXT for kind in range(256))
