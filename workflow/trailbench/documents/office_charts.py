"""Reads the figures that a chart in Word or PowerPoint keeps beside its drawing."""

from typing import Any

from lxml import etree

from trailbench.documents.tables.cell_formats import shown

_CHART = "{http://schemas.openxmlformats.org/drawingml/2006/chart}"
_TEXT = "{http://schemas.openxmlformats.org/drawingml/2006/main}t"


def read_chart(xml: bytes) -> tuple[str, list[list[str]]]:
    """Return a chart's title, and its data as a header and a row for each category."""
    root = etree.fromstring(xml, etree.XMLParser(resolve_entities=False))
    title = "".join(part.text or "" for part in root.iterfind(f"{_CHART}chart/{_CHART}title//{_TEXT}"))
    every_series = list(root.iter(_CHART + "ser"))
    header = ["Category"]
    rows: dict[tuple[int, str], list[str]] = {}
    for column, series in enumerate(every_series, 1):
        header.append(
            " ".join(name.text or "" for name in series.iterfind(f"{_CHART}tx//{_CHART}v")) or f"Series {column}"
        )
        labels = _points(series, "cat") or _points(series, "xVal")
        for index, value in (_points(series, "val") or _points(series, "yVal")).items():
            label = labels.get(index, str(index + 1))
            rows.setdefault((index, label), [label, *[""] * len(every_series)])[column] = value
    return title, [header, *(rows[key] for key in sorted(rows))]


def _points(series: Any, name: str) -> dict[int, str]:
    """Return a series' labels or values by their positions, as its number format shows them, unrounded."""
    number_format = series.findtext(f"{_CHART}{name}//{_CHART}formatCode")
    points: dict[int, str] = {}
    for point in series.iterfind(f"{_CHART}{name}//{_CHART}pt"):
        text = point.findtext(_CHART + "v") or ""
        if number_format:
            text = _formatted(text, number_format)
        index = int(point.get("idx"))
        points[index] = f"{text} {points.get(index, '')}".strip()  # a category's outer levels come after it
    return points


def _formatted(text: str, number_format: str) -> str:
    from openpyxl.styles.numbers import is_date_format
    from openpyxl.utils.datetime import from_excel

    try:
        number = float(text)
    except ValueError:
        return text
    return shown(from_excel(number) if is_date_format(number_format) else number, number_format, False)
