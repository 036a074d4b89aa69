"""The report's plots. Each gives its caption and its drawing, or else no drawing and the reason."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, get_args

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator, PercentFormatter

from trailbench.analysis.depths import ReadingRow
from trailbench.analysis.expense import CostRow, LatencyRow, TokensRow
from trailbench.analysis.quality import AccuracyRow, EvidenceRow
from trailbench.analysis.rows import Tables
from trailbench.analysis.trees import TreeRow
from trailbench.experiments.trails.records import Arm, Split
from trailbench.experiments.trails.tables import ConvergenceRow
from trailbench.report.drawing import (
    WIDE,
    add_key,
    add_key_above,
    label,
    mark,
    scale,
    styled,
    svg,
    width,
    with_key,
    with_rows,
)

DAYS = 30
ALIKE = 0.1
MOST_DOCUMENTS = 15
_RIGHT, _WRONG = "#0077bb", "#cc3311"


class Plot(NamedTuple):
    title: str
    caption: str
    svg: str | None = None


Drawn = tuple[str, Any]


def draw(name: str, tables: Tables, corpus: str, inches: float = WIDE) -> Plot:
    title, plot = _PLOTS[name]
    with styled(inches):
        caption, figure = plot(tables, corpus)
        return Plot(title, caption, figure and svg(figure))


def convergence_svg(rows: list[ConvergenceRow]) -> str:
    with styled():
        return svg(_curves(rows))


def _accuracy(tables: Tables, corpus: str) -> Drawn:
    scored = [row for row in tables[AccuracyRow] if row.corpus == corpus and row.questions]
    if not scored:
        return "No question that was attempted has a gold answer.", None
    caption, unit = "Up and to the left is better. Bars are 95% intervals.", "US dollars per 1,000 questions"
    costs = {row.system: row.usd_per_1000 or 0.0 for row in tables[CostRow] if row.corpus == corpus}
    measured = {row.system for row in tables[TokensRow] if row.corpus == corpus and row.calls is not None}
    if not all(costs[row.system] for row in scored if row.system in measured):
        caption, unit = (
            f"{caption} Tokens stand in for cost, since a model is free or has no price.",
            "tokens a question",
        )
        used = (row for row in tables[TokensRow] if row.corpus == corpus)
        costs = {row.system: (row.prompt_tokens or 0) + (row.completion_tokens or 0) for row in used}
    if unknown := [
        row.system for row in tables[TokensRow] if row.corpus == corpus and row.calls is None and not costs[row.system]
    ]:
        caption, scored = (
            f"{caption} Not drawn, for want of a cost: {', '.join(unknown)}.",
            [row for row in scored if row.system not in unknown],
        )
    if not scored:
        return "No system has a cost.", None
    axes, entries = with_key([f"{row.system}  100%" for row in scored]), []
    for row in sorted(scored, key=lambda row: -(row.accuracy or 0)):
        cost, style = costs[row.system], mark(list(costs).index(row.system))
        axes.plot([cost, cost], [row.low or 0, row.high or 0], color=style["color"], alpha=0.45, marker="_")
        (point,) = axes.plot(cost, row.accuracy or 0, **style, linestyle="", markersize=9, mec="white", zorder=3)
        entries.append((point, f"{label(row.system)}  {row.accuracy:.0%}"))
    logarithmic = scale(axes.xaxis, [costs[row.system] for row in scored])
    axes.set(xlabel=unit + " (log scale)" * logarithmic, ylabel="accuracy", ylim=(-0.04, 1.04))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    add_key(axes, entries)
    return caption, axes.figure


def _evidence(tables: Tables, corpus: str) -> Drawn:
    rows = [row for row in tables[EvidenceRow] if row.corpus == corpus and row.questions]
    if not rows:
        return "No question that was attempted has gold pages.", None
    parts = [
        ("right, read all gold pages", [row.right_with_all_gold for row in rows], _RIGHT, ""),
        ("not right, read all", [row.wrong_with_all_gold for row in rows], _WRONG, "xx"),
        (
            "right, missed some",
            [row.right_with_gold + row.right_without_gold - row.right_with_all_gold for row in rows],
            "#77bbdd",
            "..",
        ),
        (
            "not right, missed some",
            [row.wrong_with_gold + row.wrong_without_gold - row.wrong_with_all_gold for row in rows],
            "#ee9977",
            "//",
        ),
    ]
    caption = "Not right with every gold page read points to reasoning; with one unread, to finding."
    if not any(any(counts) for _, counts, *_ in parts):
        caption = "These questions have no gold answers, so only the reading is shown."
        parts = [
            ("read a gold page", [row.any_gold for row in rows], _RIGHT, ""),
            ("read none", [row.questions - row.any_gold for row in rows], "#ee9977", "//"),
        ]
    return caption, _stacked([row.system for row in rows], parts, "questions").figure


def _reading(tables: Tables, corpus: str) -> Drawn:
    curves = [row for row in tables[ReadingRow] if row.corpus == corpus]
    systems = [row.system for row in tables[AccuracyRow] if row.corpus == corpus]
    apart = {row.system for row in curves} | {row.system for row in tables[AccuracyRow] if row.control}
    agents = [
        row
        for row in tables[EvidenceRow]
        if row.corpus == corpus and row.tokens_read is not None and row.system not in apart
    ]
    points = {row.system: [(row.tokens_read or 0.0, row.all_gold / row.questions)] for row in agents}
    for row in curves:
        points.setdefault(row.system, []).append((row.tokens, row.all_gold / row.questions))
    axes, entries = with_key(list(points)), []
    for system, each in sorted(points.items(), key=lambda item: -item[1][-1][1]):
        (line,) = axes.plot(*zip(*each, strict=True), **mark(systems.index(system)), clip_on=False)
        line.set(**{"markersize": 9, "linestyle": ""} if len(each) == 1 else {})
        entries.append((line, label(system)))
    logarithmic = scale(axes.xaxis, [tokens for each in points.values() for tokens, _ in each])
    axes.set(xlabel="tokens read" + " (log scale)" * logarithmic, ylabel="all gold pages read", ylim=(-0.04, 1.04))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    add_key(axes, entries)
    caption = "Up and to the left is better. A line is a retriever at several budgets."
    return caption + " A point is an agent's mean, on the questions that it was asked." * bool(agents), axes.figure


def _blind(tables: Tables, corpus: str) -> Drawn:
    trees = sorted(
        (row for row in tables[TreeRow] if row.corpus == corpus), key=lambda row: (-row.blind_pages, -row.pages)
    )
    if not (rows := trees[:MOST_DOCUMENTS]):
        return "This run built no trees.", None
    parts = [
        ("blind", [row.blind_pages for row in rows], _WRONG, "xx"),
        ("not blind", [row.pages - row.blind_pages for row in rows], "#77bbdd", ""),
    ]
    affected = sum(bool(row.blind_pages) for row in trees)
    caption = f"Documents with a blind page: {affected:,} of {len(trees):,}."
    if len(trees) > len(rows):
        caption += f" Drawn are the {len(rows)} with most blind pages, and then the longest."
    return caption, _stacked([row.document for row in rows], parts, "pages").figure


def _stacked(names: list[str], parts: Sequence[tuple[str, list[int], str, str]], unit: str) -> Axes:
    axes, ends, key = with_rows(names), np.zeros(len(names)), []
    for name, counts, colour, hatch in parts:
        places = np.flatnonzero(counts)
        axes.barh(places, np.take(counts, places), 0.7, ends[places], facecolor=colour, hatch=hatch)
        key.append(Patch(facecolor=colour, hatch=hatch, label=name))
        ends += counts
    axes.set(xlabel=unit, xlim=(0, max(1, ends.max())))
    axes.xaxis.set_major_locator(MaxNLocator("auto", integer=True))
    add_key_above(axes, key)
    return axes


def _latency(tables: Tables, corpus: str) -> Drawn:
    rows = [row for row in tables[LatencyRow] if row.corpus == corpus and row.median_seconds is not None]
    if not rows:
        return "No question was answered.", None
    rows.sort(key=lambda row: row.median_seconds or 0)
    axes, places = with_rows([row.system for row in rows]), range(len(rows))
    seconds = np.array([(row.median_seconds, row.p95_seconds, row.median_seconds_alone) for row in rows], dtype=float)
    median, p95, alone = seconds.T
    axes.hlines(places, median, p95, color=_RIGHT)
    axes.plot(median, places, "o", color=_RIGHT, label="median")
    axes.plot(p95, places, "|", color=_RIGHT, markersize=11, markeredgewidth=2, label="p95")
    if not np.isnan(alone).all():
        axes.plot(alone, places, "D", color="#ee7733", fillstyle="none", markersize=8, label="median, one at a time")
    logarithmic = scale(axes.xaxis, seconds[~np.isnan(seconds)].tolist())
    axes.set(xlabel="seconds a question" + " (log scale)" * logarithmic)
    add_key_above(axes, axes.get_legend_handles_labels()[0])
    return "The fastest median is at the top.", axes.figure


def _volume(tables: Tables, corpus: str) -> Drawn:
    costs, daily = [row for row in tables[CostRow] if row.corpus == corpus], np.logspace(0, 4, 25)
    totals = {
        row.system: row.indexing_usd + DAYS * daily * row.usd_per_1000 / 1000
        for row in costs
        if row.indexing_usd is not None and row.usd_per_1000 is not None
    }
    if not any(total.any() for total in totals.values()):
        return "No system has a cost: the models are free or have no price, or no question was asked.", None
    groups: list[list[str]] = []
    for system in sorted(totals, key=lambda system: -totals[system][-1]):
        if alike := next((each for each in groups if np.allclose(totals[each[0]], totals[system], ALIKE, 0)), None):
            alike.append(system)
        else:
            groups.append([system])
    axes, entries, systems = with_key([f"{name} ≈" for name in totals]), [], [row.system for row in costs]
    for number, group in enumerate(groups):
        style: dict[str, Any] = mark(systems.index(group[0])) | {
            "linestyle": ("-", "--", ":", "-.")[number % 4],
            "linewidth": 1.4,
        }
        (line,) = axes.plot(daily, totals[group[0]], **style, markevery=(number % 6, 6))
        entries.append((line, "\n≈ ".join(map(label, group))))
    scale(axes.xaxis, daily.tolist())
    logarithmic = scale(axes.yaxis, np.concatenate(list(totals.values())).tolist())
    axes.set(xlabel="questions a day (log scale)", ylabel=f"US dollars in {DAYS} days" + " (log scale)" * logarithmic)
    add_key(axes, entries)
    caption = f"Indexing once, and {DAYS} days of questions at list price. Two systems break even where they cross."
    caption += f" Systems within {ALIKE:.0%} of one another share a line." * (len(groups) < len(totals))
    if unpriced := [system for system in systems if system not in totals]:
        caption += f" Not drawn, for want of a cost: {', '.join(unpriced)}."
    return caption, axes.figure


def _convergence(tables: Tables, corpus: str) -> Drawn:
    if not tables[ConvergenceRow]:
        return "This run has no passes of the trail experiment, which is opt-in.", None
    return "Hops to the evidence in each pass. Bands are 95% intervals.", _curves(tables[ConvergenceRow])


def _curves(rows: list[ConvergenceRow]) -> Figure:
    """A row of panels for each corpus and system, with a panel for each split."""
    subjects = list(dict.fromkeys((row.corpus, row.system) for row in rows))
    across = 3 if width() == WIDE else 1
    height = 2.9 * (down := max(1, len(subjects)) * 3 // across) + 0.6
    margins = {"left": 0.63 / width(), "right": 0.98, "top": 1 - 1.1 / height, "bottom": 0.55 / height, "hspace": 0.6}
    figure, key = Figure(figsize=(width(), height)), {}
    grid = figure.subplots(down, across, sharey="row", squeeze=False, gridspec_kw=margins).reshape(-1, 3)
    for subject, panels in zip(subjects, grid, strict=False):
        for split, panel in zip(get_args(Split), panels, strict=True):
            points = [row for row in rows if (row.corpus, row.system, row.split) == (*subject, split)]
            title = f"{label(subject[1])} on {label(subject[0])}\n{split}{'' if points else ': no questions'}"
            panel.set_title(title, fontsize=10)
            panel.set_xlabel("pass (0 is cold)")
            panel.xaxis.set_major_locator(MaxNLocator(6, integer=True))
            for place, arm in enumerate(get_args(Arm) if points else ()):
                curve = [row for row in points if row.arm == arm]
                numbers, style = [row.number for row in curve], mark(place)
                (key[arm],) = panel.plot(numbers, [row.hops for row in curve], **style, fillstyle="none")
                low, high = np.array([(row.low, row.high) for row in curve], dtype=float).reshape(-1, 2).T
                panel.fill_between(numbers, low, high, alpha=0.1, color=style["color"], linewidth=0)
            if points:
                key["floor"] = panel.axhline(points[0].floor, color="grey", linestyle=":")
        panels[0].set(ylabel="hops to evidence", ylim=(0, None))
    figure.legend(key.values(), key.keys(), loc="upper center", ncols=5 if across > 1 else 3)
    return figure


_PLOTS: dict[str, tuple[str, Callable[[Tables, str], Drawn]]] = {
    "accuracy": ("Accuracy against cost", _accuracy),
    "evidence": ("Outcome by evidence read", _evidence),
    "reading": ("Evidence found against tokens read", _reading),
    "blind": ("Blind pages by document", _blind),
    "latency": ("Latency", _latency),
    "volume": ("Total cost against questions per day", _volume),
    "convergence": ("Convergence", _convergence),
}
