"""The style, axes and legends that all plots share.

Margins are fixed, since measuring every label would double the time that a plot takes.
"""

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

# The two widths of a plot, in inches. A narrow plot has its legend below it.
WIDE = 9.0
NARROW = 4.2
# The colours are from Paul Tol's schemes for colour-blind readers. No plot relies on colour alone.
COLOURS = "#0077bb #ee7733 #009988 #cc3311 #332288 #999933 #aa4499 #33bbee #555555 #882255 #117733 #997700"
MARKERS = "osD^vPX<>pdh8"
_LONGEST_WIDE_LABEL = 36
_LONGEST_NARROW_LABEL = 24
_INCHES_A_LETTER = 0.088
_MOST_LABEL_INCHES = 3.6
# Letters above this one are taken to be of East Asian scripts, which are twice as wide.
_LAST_NARROW_LETTER = "\u2e7f"
# An axis is logarithmic if its largest value is over this many times its smallest.
_LOG_SCALE_RATIO = 20
# Beyond this ratio, a logarithmic axis has ticks only at powers of ten.
_SPARSE_TICKS_RATIO = 500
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
    """Draw the plots of this block in the report's style, at this width."""
    with matplotlib.rc_context(_STYLE | {"figure.figsize": (inches, 1)}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # the browser draws the text, with fonts of its own
        yield


def width() -> float:
    """Return the width in inches that `styled` has set."""
    inches, _ = matplotlib.rcParams["figure.figsize"]
    return float(inches)


def is_wide() -> bool:
    """Say whether the plot is being drawn for a wide screen."""
    return width() == WIDE


def svg(figure: Figure) -> str:
    """Return a figure as SVG, with no date or other metadata."""
    text = io.StringIO()
    figure.savefig(text, format="svg", metadata=dict.fromkeys(("Date", "Creator", "Format", "Type")))
    return text.getvalue()


def label(name: str) -> str:
    """Return a name without the control characters that no SVG may hold. A long name keeps only its end."""
    printable = "".join(letter if letter.isprintable() else " " for letter in name)
    longest = _LONGEST_WIDE_LABEL if is_wide() else _LONGEST_NARROW_LABEL
    if len(printable) <= longest:
        return printable
    return "…" + printable[-(longest - 1) :]


def series_style(index: int) -> dict[str, Any]:
    """Return the colour and marker of a series, such as the system at this index in the run's list."""
    colours = COLOURS.split()
    return {"color": colours[index % len(colours)], "marker": MARKERS[index % len(MARKERS)]}


def axes_with_legend(names: Sequence[str]) -> Axes:
    """Return new axes, with room beside or below them for a legend of these names."""
    if is_wide():
        height = max(4.8, 0.26 * len(names) + 0.8)
        axes = _new_axes(height, left=0.95, right=_label_inches(names) + 0.8, top=0.15)
    else:
        legend_height = 0.22 * len(names)
        axes = _new_axes(3.6 + legend_height, left=0.8, right=0.2, top=0.15, bottom=0.75 + legend_height)
    axes.grid()
    return axes


def add_legend(axes: Axes, entries: Sequence[tuple[Any, str]]) -> None:
    """Add a legend of (artist, label) entries in the room that `axes_with_legend` left."""
    handles = [handle for handle, _ in entries]
    labels = [text for _, text in entries]
    anchor = (1, 1) if is_wide() else (-0.1, -0.2)
    axes.legend(handles, labels, loc="upper left", bbox_to_anchor=anchor)


def axes_with_rows(names: Sequence[str]) -> Axes:
    """Return new axes with a row for each name, from the top, and room above them for a legend."""
    top = 0.6 if is_wide() else 1.0
    axes = _new_axes(0.28 * len(names) + 0.6 + top, left=_label_inches(names) + 0.3, right=0.3, top=top)
    axes.set_yticks(range(len(names)), map(label, names))
    axes.set_ylim(len(names) - 0.4, -0.6)
    axes.grid(axis="x")
    return axes


def add_legend_above(axes: Axes, handles: Sequence[Any]) -> None:
    """Add a legend in the room that `axes_with_rows` left."""
    if is_wide():
        left = 0.0
        columns = 2 if len(handles) > 3 else 3
    else:
        box = axes.get_position()
        left = -box.x0 / box.width  # the figure's left edge, in the coordinates of the axes
        columns = 1
    axes.legend(handles=handles, loc="lower left", bbox_to_anchor=(left, 1), ncols=columns, borderaxespad=0.3)


def set_scale(axis: Axis, values: Sequence[float]) -> bool:
    """Fit an axis to these values, on a logarithmic scale if they are far apart. Say whether it is logarithmic."""
    name = "x" if axis is axis.axes.xaxis else "y"
    smallest = min(values)
    largest = max(values)
    logarithmic = smallest > 0 and largest > _LOG_SCALE_RATIO * smallest
    if logarithmic:
        axis.axes.set(**{f"{name}scale": "log"})
        few_ticks = largest > _SPARSE_TICKS_RATIO * smallest or width() < WIDE
        axis.set_major_locator(LogLocator(subs=(1,) if few_ticks else (1, 2, 5)))
        axis.set_minor_locator(NullLocator())
    else:
        upper_limit = 1.08 * largest if largest else 1
        axis.axes.set(**{f"{name}lim": (0, upper_limit)})
        axis.set_major_locator(MaxNLocator(8 if is_wide() else 4, steps=[1, 2, 5, 10]))
    axis.set_major_formatter(FuncFormatter(_plain_number))
    return logarithmic


def _plain_number(value: float, _position: int) -> str:
    """Format a tick with no exponent and no trailing zeros."""
    return f"{value:,.10f}".rstrip("0").rstrip(".")


def _new_axes(height: float, *, left: float, right: float, top: float, bottom: float = 0.6) -> Axes:
    """Return the axes of a new figure with this height and these margins, all in inches."""
    box = (left / width(), bottom / height, 1 - (left + right) / width(), 1 - (top + bottom) / height)
    return Figure(figsize=(width(), height)).add_axes(box)


def _label_inches(names: Sequence[str]) -> float:
    """Estimate the width of the longest of these names' labels."""
    lengths = []
    for name in names:
        text = label(name)
        wide_letters = [letter for letter in text if letter > _LAST_NARROW_LETTER]
        lengths.append(len(text) + len(wide_letters))
    return min(_MOST_LABEL_INCHES, _INCHES_A_LETTER * max(lengths))
