"""What all plots share. Margins are fixed, since measuring every label would double the time that a plot takes."""

import io
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullLocator

from trailbench.report.formatting import clipped

# In inches. A narrow plot has its key below it.
WIDE, NARROW = 9.0, 4.2
# From Paul Tol's schemes for colour-blind readers. No plot relies on colour alone.
COLOURS = "#0077bb #ee7733 #009988 #cc3311 #332288 #999933 #aa4499 #33bbee #555555 #882255 #117733 #997700"
MARKERS = "osD^vPX<>pdh8"
_LONGEST_LABEL = 36
_STYLE: dict[Any, Any] = {
    "text.parse_math": False,  # a name is never mathematics
    "svg.hashsalt": "",  # the same figures give the same file
    "svg.fonttype": "none",
    "font.size": 10,
    "font.sans-serif": ["DejaVu Sans", "Arial"],
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": "#e4e4e4",
    "legend.frameon": False,
    "hatch.color": "white",
}


@contextmanager
def styled(inches: float = WIDE) -> Iterator[None]:
    with matplotlib.rc_context(_STYLE | {"figure.figsize": (inches, 1)}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # the browser draws the text, with fonts of its own
        yield


def width() -> float:
    return float(matplotlib.rcParams["figure.figsize"][0])


def svg(figure: Figure) -> str:
    text = io.StringIO()
    figure.savefig(text, format="svg", metadata=dict.fromkeys(("Date", "Creator", "Format", "Type")))
    return text.getvalue()


def label(name: str) -> str:
    """Short, and without the control characters that no SVG may hold."""
    printable = "".join(letter if letter.isprintable() else " " for letter in name)
    return clipped(printable[::-1], _LONGEST_LABEL if width() == WIDE else _LONGEST_LABEL * 2 // 3)[::-1]


def mark(number: int) -> dict[str, Any]:
    """The colour and marker of the system at this place in the run's list."""
    colours = COLOURS.split()
    return {"color": colours[number % len(colours)], "marker": MARKERS[number % len(MARKERS)]}


def with_key(names: Sequence[str]) -> Axes:
    """With room for a key of these names."""
    if width() == WIDE:
        axes = _axes(max(4.8, 0.26 * len(names) + 0.8), left=0.95, right=_span(names) + 0.8, top=0.15)
    else:
        axes = _axes(3.6 + 0.22 * len(names), left=0.8, right=0.2, top=0.15, bottom=0.75 + 0.22 * len(names))
    axes.grid()
    return axes


def add_key(axes: Axes, entries: Sequence[tuple[Any, str]]) -> None:
    axes.legend(
        *zip(*entries, strict=True), loc="upper left", bbox_to_anchor=(1, 1) if width() == WIDE else (-0.1, -0.2)
    )


def add_key_above(axes: Axes, handles: Sequence[Any]) -> None:
    place = (0, 1) if width() == WIDE else (-axes.get_position().x0 / axes.get_position().width, 1)
    columns = (2 if len(handles) > 3 else 3) if width() == WIDE else 1
    axes.legend(handles=handles, loc="lower left", bbox_to_anchor=place, ncols=columns, borderaxespad=0.3)


def with_rows(names: Sequence[str]) -> Axes:
    """With a row for each name, from the top, and room above for a key."""
    top = 0.6 if width() == WIDE else 1.0
    axes = _axes(0.28 * len(names) + 0.6 + top, left=_span(names) + 0.3, right=0.3, top=top)
    axes.set_yticks(range(len(names)), map(label, names))
    axes.set_ylim(len(names) - 0.4, -0.6)
    axes.grid(axis="x")
    return axes


def scale(axis: Axis, values: Sequence[float]) -> bool:
    """Logarithmic where the values are far apart, and says whether they are."""
    name = "x" if axis is axis.axes.xaxis else "y"
    if far_apart := min(values) > 0 and max(values) > 20 * min(values):
        axis.axes.set(**{f"{name}scale": "log"})
        axis.set_major_locator(
            LogLocator(subs=(1,) if max(values) > 500 * min(values) or width() < WIDE else (1, 2, 5))
        )
        axis.set_minor_locator(NullLocator())
    else:
        axis.axes.set(**{f"{name}lim": (0, 1.08 * max(values) or 1)})
        axis.set_major_locator(MaxNLocator(8 if width() == WIDE else 4, steps=[1, 2, 5, 10]))
    axis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:,.10f}".rstrip("0").rstrip(".")))
    return far_apart


def _axes(height: float, *, left: float, right: float, top: float, bottom: float = 0.6) -> Axes:
    box = (left / width(), bottom / height, 1 - (left + right) / width(), 1 - (top + bottom) / height)
    return Figure(figsize=(width(), height)).add_axes(box)


def _span(names: Sequence[str]) -> float:
    """The inches that the longest takes, roughly. Letters of East Asian scripts are twice as wide."""
    return min(3.6, 0.088 * max(len(name) + sum(letter > "\u2e7f" for letter in name) for name in map(label, names)))
