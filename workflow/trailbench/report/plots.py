"""Draw the report's plots. A plot that the run has no data for gives the reason instead."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple, get_args

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator, PercentFormatter
from numpy.typing import NDArray

from trailbench.analysis.depths import ReadingRow
from trailbench.analysis.expense import CostRow, LatencyRow, TokensRow
from trailbench.analysis.quality import AccuracyRow, DiagnosisRow, EvidenceRow
from trailbench.analysis.rows import Tables
from trailbench.analysis.trees import TreeRow
from trailbench.experiments.trails.records import Arm, Split
from trailbench.experiments.trails.tables import ConvergenceRow
from trailbench.report.drawing import (
    WIDE,
    add_legend,
    add_legend_above,
    axes_with_legend,
    axes_with_rows,
    is_wide,
    label,
    series_style,
    set_scale,
    styled,
    svg,
    width,
)

# The plot of total cost covers this many days.
DAYS = 30
# In that plot, systems whose costs are within this share of one another are drawn as one line.
COST_TOLERANCE = 0.1
# The plot of blind pages shows at most this many documents.
MOST_DOCUMENTS = 15

_BLUE = "#0077bb"
_PALE_BLUE = "#77bbdd"
_RED = "#cc3311"
_PALE_RED = "#ee9977"
_ORANGE = "#ee7733"
_GREY = "#bbbbbb"
_LINE_STYLES = ("-", "--", ":", "-.")
# A line of costs has a marker at every sixth point. Each line starts at another, so that markers do not overlap.
_MARKER_SPACING = 6


class Plot(NamedTuple):
    """A plot for the page. If it could not be drawn, it has no `svg`, and its caption says why."""

    title: str
    caption: str
    svg: str | None = None


class _BarSegment(NamedTuple):
    """One layer of a stacked bar chart, with a count for each bar."""

    name: str
    counts: list[float]
    colour: str
    hatch: str


class _ReadingPoint(NamedTuple):
    """The tokens that a system read, and the share of questions for which they held all the gold pages."""

    tokens: float
    share: float


_CaptionAndFigure = tuple[str, Any]
"""A caption and a matplotlib figure, or else the reason that there is no plot, and None."""


def draw(name: str, tables: Tables, corpus: str, inches: float = WIDE) -> Plot:
    """Draw the plot with this name for one corpus, at this width."""
    title, plot = _PLOTS[name]
    with styled(inches):
        caption, figure = plot(tables, corpus)
        if figure is None:
            return Plot(title, caption)
        return Plot(title, caption, svg(figure))


def convergence_svg(rows: list[ConvergenceRow]) -> str:
    """Return the trail experiment's convergence curves as SVG."""
    with styled():
        return svg(_convergence_figure(rows))


def _accuracy(tables: Tables, corpus: str) -> _CaptionAndFigure:
    """Plot each system's accuracy against its cost, or against its tokens if a model has no price."""
    scored = [row for row in tables[AccuracyRow] if row.corpus == corpus and row.questions]
    if not scored:
        return "No question that was attempted has a gold answer.", None

    caption = "Up and to the left is better. Bars are 95% intervals."
    unit = "US dollars per 1,000 questions"
    costs = {row.system: row.usd_per_1000 or 0.0 for row in tables[CostRow] if row.corpus == corpus}
    usage = [row for row in tables[TokensRow] if row.corpus == corpus]
    measured = {row.system for row in usage if row.calls is not None}
    all_priced = all(costs[row.system] for row in scored if row.system in measured)
    if not all_priced:
        caption += " Tokens stand in for cost, since a model is free or has no price."
        unit = "tokens a question"
        costs = {row.system: (row.prompt_tokens or 0) + (row.completion_tokens or 0) for row in usage}

    without_cost = [row.system for row in usage if row.calls is None and not costs[row.system]]
    if without_cost:
        caption += f" Not drawn, for want of a cost: {', '.join(without_cost)}."
        scored = [row for row in scored if row.system not in without_cost]
    if not scored:
        return "No system has a cost.", None
    return caption, _accuracy_axes(scored, costs, unit).figure


def _accuracy_axes(rows: list[AccuracyRow], costs: dict[str, float], unit: str) -> Axes:
    """Draw a point and an interval for each system. The legend lists the most accurate first."""
    axes = axes_with_legend([f"{row.system}  100%" for row in rows])
    systems = list(costs)
    entries = []
    for row in sorted(rows, key=lambda row: -(row.accuracy or 0)):
        cost = costs[row.system]
        style = series_style(systems.index(row.system))
        axes.plot([cost, cost], [row.low or 0, row.high or 0], color=style["color"], alpha=0.45, marker="_")
        (point,) = axes.plot(cost, row.accuracy or 0, **style, linestyle="", markersize=9, mec="white", zorder=3)
        entries.append((point, f"{label(row.system)}  {row.accuracy:.0%}"))
    _set_axis(axes.xaxis, unit, [costs[row.system] for row in rows])
    _set_percent_axis(axes, "accuracy")
    add_legend(axes, entries)
    return axes


def _evidence(tables: Tables, corpus: str) -> _CaptionAndFigure:
    """Plot each system's questions by whether the answer was right, and if not, why."""
    with_gold_pages = [row for row in tables[EvidenceRow] if row.corpus == corpus and row.questions]
    if not with_gold_pages:
        return "No question that was attempted has gold pages.", None

    rows = [row for row in tables[DiagnosisRow] if row.corpus == corpus and row.questions]
    if not rows:
        segments = [
            _BarSegment("read a gold page", [row.any_gold for row in with_gold_pages], _BLUE, ""),
            _BarSegment("read none", [row.questions - row.any_gold for row in with_gold_pages], _PALE_RED, "//"),
        ]
        bars = _stacked_bars([row.system for row in with_gold_pages], segments, "questions")
        return "These questions have no gold answers, so only the reading is shown.", bars.figure

    caption = "What was not found, or found in part, points to the search. What was misread points to the model."
    segments = [
        _BarSegment("right", [row.right for row in rows], _BLUE, ""),
        _BarSegment("misread", [row.misread for row in rows], _RED, "xx"),
        _BarSegment("found in part", [row.found_in_part for row in rows], _ORANGE, "\\\\"),
        _BarSegment("not found", [row.not_found for row in rows], _PALE_RED, "//"),
        _BarSegment("unreadable", [row.unreadable for row in rows], _PALE_BLUE, ".."),
        _BarSegment("not known why", [row.not_known for row in rows], _GREY, ""),
    ]
    return caption, _stacked_bars([row.system for row in rows], segments, "questions").figure


def _reading(tables: Tables, corpus: str) -> _CaptionAndFigure:
    """Plot how often all gold pages were read against the tokens read: a line a retriever, and a point an agent."""
    retriever_rows = [row for row in tables[ReadingRow] if row.corpus == corpus]
    retrievers = {row.system for row in retriever_rows}
    controls = {row.system for row in tables[AccuracyRow] if row.control}
    not_agents = retrievers | controls
    agent_rows = [
        row
        for row in tables[EvidenceRow]
        if row.corpus == corpus and row.tokens_read is not None and row.system not in not_agents
    ]
    curves = {row.system: [_ReadingPoint(row.tokens_read or 0.0, row.all_gold / row.questions)] for row in agent_rows}
    for row in retriever_rows:
        curves.setdefault(row.system, []).append(_ReadingPoint(row.tokens, row.all_gold / row.questions))

    systems = [row.system for row in tables[AccuracyRow] if row.corpus == corpus]
    caption = "Up and to the left is better. A line is a retriever at several budgets."
    if agent_rows:
        caption += " A point is an agent's mean, on the questions that it was asked."
    return caption, _reading_axes(curves, systems).figure


def _reading_axes(curves: dict[str, list[_ReadingPoint]], systems: list[str]) -> Axes:
    """Draw each system's points. The legend lists first the system whose last point is highest."""
    axes = axes_with_legend(list(curves))
    entries = []
    for system in sorted(curves, key=lambda system: -curves[system][-1].share):
        points = curves[system]
        tokens = [point.tokens for point in points]
        shares = [point.share for point in points]
        (line,) = axes.plot(tokens, shares, **series_style(systems.index(system)), clip_on=False)
        if len(points) == 1:
            line.set(markersize=9, linestyle="")
        entries.append((line, label(system)))
    _set_axis(axes.xaxis, "tokens read", [point.tokens for points in curves.values() for point in points])
    _set_percent_axis(axes, "all gold pages read")
    add_legend(axes, entries)
    return axes


def _blind(tables: Tables, corpus: str) -> _CaptionAndFigure:
    """Plot the blind pages of the documents that have most."""
    trees = [row for row in tables[TreeRow] if row.corpus == corpus]
    if not trees:
        return "This run built no trees.", None
    trees.sort(key=lambda row: (-row.blind_pages, -row.pages))
    shown = trees[:MOST_DOCUMENTS]
    segments = [
        _BarSegment("blind", [row.blind_pages for row in shown], _RED, "xx"),
        _BarSegment("not blind", [row.pages - row.blind_pages for row in shown], _PALE_BLUE, ""),
    ]
    affected = [row for row in trees if row.blind_pages]
    caption = f"Documents with a blind page: {len(affected):,} of {len(trees):,}."
    if len(trees) > len(shown):
        caption += f" Drawn are the {len(shown)} with most blind pages, and then the longest."
    return caption, _stacked_bars([row.document for row in shown], segments, "pages").figure


def _stacked_bars(names: list[str], segments: Sequence[_BarSegment], unit: str) -> Axes:
    """Draw a horizontal bar for each name, made of these segments."""
    axes = axes_with_rows(names)
    bar_ends = np.zeros(len(names))
    handles = []
    for segment in segments:
        rows = np.flatnonzero(segment.counts)
        lengths = np.take(segment.counts, rows)
        axes.barh(rows, lengths, height=0.7, left=bar_ends[rows], facecolor=segment.colour, hatch=segment.hatch)
        handles.append(Patch(facecolor=segment.colour, hatch=segment.hatch, label=segment.name))
        bar_ends += segment.counts
    axes.set(xlabel=unit, xlim=(0, max(1, bar_ends.max())))
    axes.xaxis.set_major_locator(MaxNLocator("auto", integer=True))
    add_legend_above(axes, handles)
    return axes


def _latency(tables: Tables, corpus: str) -> _CaptionAndFigure:
    """Plot the median and the 95th percentile of each system's seconds a question."""
    rows = [row for row in tables[LatencyRow] if row.corpus == corpus and row.median_seconds is not None]
    if not rows:
        return "No question was answered.", None
    rows.sort(key=lambda row: row.median_seconds or 0)
    # A missing time becomes NaN, which is not drawn.
    seconds = np.array([(row.median_seconds, row.p95_seconds, row.median_seconds_alone) for row in rows], dtype=float)
    median, p95, alone = seconds.T

    axes = axes_with_rows([row.system for row in rows])
    positions = range(len(rows))
    axes.hlines(positions, median, p95, color=_BLUE)
    axes.plot(median, positions, "o", color=_BLUE, label="median")
    axes.plot(p95, positions, "|", color=_BLUE, markersize=11, markeredgewidth=2, label="p95")
    if not np.isnan(alone).all():
        axes.plot(alone, positions, "D", color=_ORANGE, fillstyle="none", markersize=8, label="median, one at a time")
    _set_axis(axes.xaxis, "seconds a question", seconds[~np.isnan(seconds)].tolist())
    handles, _ = axes.get_legend_handles_labels()
    add_legend_above(axes, handles)
    return "The fastest median is at the top.", axes.figure


def _volume(tables: Tables, corpus: str) -> _CaptionAndFigure:
    """Plot the cost of indexing once and answering for `DAYS` days, against the number of questions a day."""
    costs = [row for row in tables[CostRow] if row.corpus == corpus]
    questions_a_day = np.logspace(0, 4, 25)
    totals = {
        row.system: row.indexing_usd + DAYS * questions_a_day * row.usd_per_1000 / 1000
        for row in costs
        if row.indexing_usd is not None and row.usd_per_1000 is not None
    }
    if not any(total.any() for total in totals.values()):
        return "No system has a cost: the models are free or have no price, or no question was asked.", None

    systems = [row.system for row in costs]
    groups = _group_by_cost(totals)
    axes = axes_with_legend([f"{system} ≈" for system in totals])
    entries = []
    for index, group in enumerate(groups):
        dearest = group[0]
        (line,) = axes.plot(
            questions_a_day,
            totals[dearest],
            **series_style(systems.index(dearest)),
            linestyle=_LINE_STYLES[index % len(_LINE_STYLES)],
            linewidth=1.4,
            markevery=(index % _MARKER_SPACING, _MARKER_SPACING),
        )
        entries.append((line, "\n≈ ".join(map(label, group))))
    _set_axis(axes.xaxis, "questions a day", questions_a_day.tolist())
    _set_axis(axes.yaxis, f"US dollars in {DAYS} days", np.concatenate(list(totals.values())).tolist())
    add_legend(axes, entries)

    caption = f"Indexing once, and {DAYS} days of questions at list price. Two systems break even where they cross."
    if len(groups) < len(totals):
        caption += f" Systems within {COST_TOLERANCE:.0%} of one another share a line."
    unpriced = [system for system in systems if system not in totals]
    if unpriced:
        caption += f" Not drawn, for want of a cost: {', '.join(unpriced)}."
    return caption, axes.figure


def _group_by_cost(totals: Mapping[str, NDArray[Any]]) -> list[list[str]]:
    """Group the systems whose cost curves are too close to tell apart, the dearest at the greatest volume first."""
    groups: list[list[str]] = []
    for system in sorted(totals, key=lambda system: -totals[system][-1]):
        for group in groups:
            dearest = group[0]
            if np.allclose(totals[dearest], totals[system], rtol=COST_TOLERANCE, atol=0):
                group.append(system)
                break
        else:
            groups.append([system])
    return groups


def _convergence(tables: Tables, corpus: str) -> _CaptionAndFigure:
    """Plot the trail experiment's curves. They cover every corpus, so `corpus` is not used."""
    rows = tables[ConvergenceRow]
    if not rows:
        return "This run has no passes of the trail experiment, which is opt-in.", None
    return "Hops to the evidence in each pass. Bands are 95% intervals.", _convergence_figure(rows)


def _convergence_figure(rows: list[ConvergenceRow]) -> Figure:
    """Draw a panel for each split of each corpus and system. On a wide screen, the splits are side by side."""
    subjects = list(dict.fromkeys((row.corpus, row.system) for row in rows))
    splits = get_args(Split)
    panel_count = max(1, len(subjects)) * len(splits)
    across = len(splits) if is_wide() else 1
    down = panel_count // across
    height = 2.9 * down + 0.6
    margins = {"left": 0.63 / width(), "right": 0.98, "top": 1 - 1.1 / height, "bottom": 0.55 / height, "hspace": 0.6}
    figure = Figure(figsize=(width(), height))
    grid = figure.subplots(down, across, sharey="row", squeeze=False, gridspec_kw=margins)

    legend: dict[str, Line2D] = {}
    for (corpus, system), panels in zip(subjects, grid.reshape(-1, len(splits)), strict=False):
        for split, panel in zip(splits, panels, strict=True):
            points = [row for row in rows if (row.corpus, row.system, row.split) == (corpus, system, split)]
            note = "" if points else ": no questions"
            panel.set_title(f"{label(system)} on {label(corpus)}\n{split}{note}", fontsize=10)
            panel.set_xlabel("pass (0 is cold)")
            panel.xaxis.set_major_locator(MaxNLocator(6, integer=True))
            if points:
                legend |= _draw_arms(panel, points)
        panels[0].set(ylabel="hops to evidence", ylim=(0, None))
    figure.legend(legend.values(), legend.keys(), loc="upper center", ncols=5 if is_wide() else 3)
    return figure


def _draw_arms(panel: Axes, rows: list[ConvergenceRow]) -> dict[str, Line2D]:
    """Draw each arm's curve with its interval, and the floor. Return the lines by their names in the legend."""
    lines = {}
    for index, arm in enumerate(get_args(Arm)):
        curve = [row for row in rows if row.arm == arm]
        passes = [row.number for row in curve]
        style = series_style(index)
        (line,) = panel.plot(passes, [row.hops for row in curve], **style, fillstyle="none")
        lines[arm] = line
        low = np.array([row.low for row in curve], dtype=float)
        high = np.array([row.high for row in curve], dtype=float)
        panel.fill_between(passes, low, high, alpha=0.1, color=style["color"], linewidth=0)
    lines["floor"] = panel.axhline(rows[0].floor, color="grey", linestyle=":")
    return lines


def _set_axis(axis: Axis, title: str, values: Sequence[float]) -> None:
    """Fit an axis to these values and give it a title, which says if the scale is logarithmic."""
    logarithmic = set_scale(axis, values)
    axis.set_label_text(f"{title} (log scale)" if logarithmic else title)


def _set_percent_axis(axes: Axes, title: str) -> None:
    """Make the vertical axis run from 0% to 100%, with a little room at each end."""
    axes.set(ylabel=title, ylim=(-0.04, 1.04))
    axes.yaxis.set_major_formatter(PercentFormatter(1))


# The title and the drawing function of each plot, by the name that the templates use.
_PLOTS: dict[str, tuple[str, Callable[[Tables, str], _CaptionAndFigure]]] = {
    "accuracy": ("Accuracy against cost", _accuracy),
    "evidence": ("Outcome by evidence read", _evidence),
    "reading": ("Evidence found against tokens read", _reading),
    "blind": ("Blind pages by document", _blind),
    "latency": ("Latency", _latency),
    "volume": ("Total cost against questions per day", _volume),
    "convergence": ("Convergence", _convergence),
}
