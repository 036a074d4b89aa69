"""Decides which columns each phrase on one line of a header stands for."""

from trailbench.documents.pdf.structured.geometry import PageGeometry, TextSpan
from trailbench.documents.pdf.structured.grid import Column, FigureGrid
from trailbench.documents.pdf.structured.lines import Line
from trailbench.text.figures import YEAR


class Naming:
    """Builds the columns' names, which grow as the header's lines are added from the lowest up."""

    def __init__(self, grid: FigureGrid, geometry: PageGeometry) -> None:
        self.names = [""] * len(grid.columns)
        self._grid = grid
        self._geometry = geometry
        self._placed: list[tuple[TextSpan, range]] = []

    def add(self, level: Line) -> None:
        """Put each phrase of a header's line before the names of the columns that it stands for."""
        under = [self._under(span) for span in level]
        groups = self._repeats(level, under)
        runs: list[range] = []
        for index, (span, covered) in enumerate(zip(level, under, strict=True)):
            run = self._underlined(span, level) or self._wrapped(span)
            if not run and groups:
                run = groups[index]
            if not run and (len(covered) > 1 or self._may_span(span, level, covered.start)):
                # The phrase may reach as far as its neighbours on either side.
                low = min(runs[-1].stop, covered.start) if runs else 0
                high = max(under[index + 1].start, covered.stop) if index + 1 < len(level) else len(self.names)
                run = self._centred(span, covered, range(low, high))
            runs.append(run or covered)
        for span, run in zip(level, runs, strict=True):
            self._placed.append((span, run))
            for number in run:
                self.names[number] = f"{span.text} {self.names[number]}".strip()

    def _under(self, span: TextSpan) -> range:
        """Return the columns right under a phrase, or else the nearest one."""
        columns = self._grid.columns
        met = [number for number, column in enumerate(columns) if column.meets(span)]
        if len(met) == 2:  # a wide header may just touch its neighbour's figures
            met = [number for number in met if columns[number].overlap(span) > 3] or met
        if not met:  # figures are flush right, so most of the space on a column's left is its own
            reach = span.left - self._grid.height / 2
            met = [next((number for number, column in enumerate(columns) if reach < column.right), len(columns) - 1)]
        return range(met[0], met[-1] + 1)

    def _beneath(self, span: TextSpan) -> list[tuple[TextSpan, range]]:
        """Return the phrases on the next line down that a phrase covers, each with its columns."""
        extent = Column(span.left, span.right)
        met = [(lower, run) for lower, run in self._placed if extent.meets(lower)]
        top = min((lower.middle for lower, _ in met), default=0)
        return [(lower, run) for lower, run in met if lower.middle < top + 0.4 * self._grid.height]

    def _underlined(self, span: TextSpan, level: Line) -> range | None:
        """Return the columns that a rule under this phrase alone reaches over, if there is one."""
        grid = self._grid
        if len(level) == len(grid.columns):
            return None
        lowest = min([span.middle + 1.3 * grid.height, *(lower.middle for lower, _ in self._placed)])
        for rule in self._geometry.rules:
            if not span.middle < rule.middle < lowest or rule.right - rule.left < span.right - span.left + 2:
                continue
            centred = abs(span.centre - (rule.left + rule.right) / 2) < 1.5 * grid.height
            flush = self._placed and abs(span.left - rule.left) < grid.height
            underlined = [phrase for phrase in level if rule.left < phrase.centre < rule.right]
            if (centred or flush) and underlined == [span]:
                met = [number for number, column in enumerate(grid.columns) if rule.left < column.centre < rule.right]
                if met and rule.left > grid.left + grid.height:
                    return range(met[0], met[-1] + 1)
        return None

    def _wrapped(self, span: TextSpan) -> range | None:
        """Return the columns of the phrase beneath, if this phrase is the first line of the same name."""
        beneath = self._beneath(span)
        if len(beneath) != 1:
            return None
        [(lower, run)] = beneath
        centred = abs(span.centre - lower.centre) < self._grid.height / 2
        flush_right = abs(span.right - lower.right) < self._grid.height / 2
        is_next_in_text = lower.start == span.end + 1
        if is_next_in_text and (centred or flush_right):
            return run
        if centred and len(run) > 1 and not YEAR.search(span.text):
            return run
        return None

    def _repeats(self, level: Line, under: list[range]) -> list[range]:
        """Return a run of columns for each phrase, if the same names come once for each, and else nothing.

        An example is two years under each of two periods.
        """
        names = self.names
        times = len(level)
        repeated = [number for number, name in enumerate(names) if name and names.count(name) > 1]
        if times < 2 or len(repeated) < 2 * times or len(repeated) % times:
            return []
        size = len(repeated) // times
        groups = [range(repeated[start], repeated[start + size - 1] + 1) for start in range(0, len(repeated), size)]
        patterns = {tuple(names[group.start : group.stop]) for group in groups}
        if len(patterns) > 1:
            return []
        [pattern] = patterns
        phrases_differ = len({span.text for span in level}) == times
        mostly_years = 2 * sum(1 for name in pattern if YEAR.search(name)) > size
        inside = all(set(covered) <= set(group) for covered, group in zip(under, groups, strict=True))
        if len(set(pattern)) == size and (phrases_differ or mostly_years) and inside:
            return groups
        return []

    def _may_span(self, span: TextSpan, level: Line, number: int) -> bool:
        """Say whether a short phrase over one column may be centred over its neighbours too.

        Otherwise it is the first line of that column's name.
        """
        name = self.names[number]
        if not name:
            return False
        near = [lower for lower, _ in self._beneath(span) if lower.middle - span.middle < 2.2 * self._grid.height]
        if not near and (len(level) == 1 or not self._grid.columns[number].meets(span)):
            return True
        if [phrase.text for phrase in level].count(span.text) != 1:
            return False
        if self.names.count(name) > 1:
            return True
        if YEAR.search(name):
            return len(level) == 1
        return bool(YEAR.search(span.text))

    def _centred(self, span: TextSpan, covered: range, free: range) -> range:
        """Return the widest run of columns on which a phrase is centred, or else the one on which it most nearly is.

        The run holds the `covered` columns, and lies within the `free` ones.
        """
        columns = self._grid.columns
        pitch = (columns[-1].right - columns[0].right) / max(len(columns) - 1, 1)

        def error(run: range) -> float:
            first = columns[run.start]
            left = min(first.left, (first.left + first.right - pitch) / 2)
            return abs((left + columns[run[-1]].right) / 2 - span.centre)

        runs = []
        for start in range(free.start, covered.start + 1):
            for stop in range(covered.stop, free.stop + 1):
                run = range(start, stop)
                distinct_names = set(self.names[start:stop]) - {""}
                if run == covered or len(distinct_names) == len(run):
                    runs.append(run)
        near = [run for run in runs if error(run) < 0.25 * pitch]
        return max(near, key=len) if near else min(runs, key=error)
