"""Which columns each phrase on one line of a header stands for."""

from trailbench.documents.pdf.structured.grid import Column, Grid
from trailbench.documents.pdf.structured.lines import Line
from trailbench.documents.pdf.structured.sheet import Sheet, Span
from trailbench.text.figures import YEAR


class Naming:
    """The columns' names, which grow as the header's lines are added from the lowest up."""

    def __init__(self, grid: Grid, sheet: Sheet) -> None:
        self.names = [""] * len(grid.columns)
        self._grid, self._sheet = grid, sheet
        self._placed: list[tuple[Span, range]] = []

    def add(self, level: Line) -> None:
        under = [self._under(span) for span in level]
        groups = self._repeats(level, under)
        runs: list[range] = []
        for index, (span, own) in enumerate(zip(level, under, strict=True)):
            low = min(runs[-1].stop, own.start) if runs else 0
            high = max(under[index + 1].start, own.stop) if index + 1 < len(level) else len(self.names)
            run = self._underlined(span, level) or self._wrapped(span) or (groups[index] if groups else None)
            if not run and (len(own) > 1 or self._may_span(span, level, own.start)):
                run = self._centred(span, own, range(low, high))
            runs.append(run or own)
        for span, run in zip(level, runs, strict=True):
            self._placed.append((span, run))
            for number in run:
                self.names[number] = f"{span.text} {self.names[number]}".strip()

    def _under(self, span: Span) -> range:
        columns = self._grid.columns
        met = [number for number, column in enumerate(columns) if column.meets(span)]
        if len(met) == 2:  # a wide header may just touch its neighbour's figures
            met = [n for n in met if min(columns[n].right, span.right) - max(columns[n].left, span.left) > 3] or met
        if not met:  # figures are flush right, so most of the space on a column's left is its own
            reach = span.left - self._grid.height / 2
            met = [next((number for number, column in enumerate(columns) if reach < column.right), len(columns) - 1)]
        return range(met[0], met[-1] + 1)

    def _beneath(self, span: Span) -> list[tuple[Span, range]]:
        """The phrases on the next line down that it covers."""
        extent = Column(span.left, span.right)
        met = [(other, run) for other, run in self._placed if extent.meets(other)]
        top = min((other.middle for other, _ in met), default=0)
        return [(other, run) for other, run in met if other.middle < top + 0.4 * self._grid.height]

    def _underlined(self, span: Span, level: Line) -> range | None:
        """A rule under this phrase alone shows how far it reaches."""
        grid = self._grid
        if len(level) == len(grid.columns):
            return None
        floor = min([span.middle + 1.3 * grid.height, *(other.middle for other, _ in self._placed)])
        for rule in self._sheet.rules:
            if not span.middle < rule.middle < floor or rule.right - rule.left < span.right - span.left + 2:
                continue
            centred = abs(span.centre - (rule.left + rule.right) / 2) < 1.5 * grid.height
            flush = self._placed and abs(span.left - rule.left) < grid.height
            if (centred or flush) and [other for other in level if rule.left < other.centre < rule.right] == [span]:
                met = [n for n, c in enumerate(grid.columns) if rule.left < (c.left + c.right) / 2 < rule.right]
                if met and rule.left > grid.left + grid.height:
                    return range(met[0], met[-1] + 1)
        return None

    def _wrapped(self, span: Span) -> range | None:
        """The first line of a header reaches as far as its second."""
        if len(beneath := self._beneath(span)) != 1:
            return None
        other, run = beneath[0]
        centred = abs(span.centre - other.centre) < self._grid.height / 2
        follows = other.start == span.end + 1 and (centred or abs(span.right - other.right) < self._grid.height / 2)
        return run if follows or (centred and len(run) > 1 and not YEAR.search(span.text)) else None

    def _repeats(self, level: Line, under: list[range]) -> list[range]:
        """A run of columns for each phrase, if the same names come as often: two years under each of two periods."""
        names, times = self.names, len(level)
        twins = [number for number, name in enumerate(names) if name and names.count(name) > 1]
        if times < 2 or len(twins) < 2 * times or len(twins) % times:
            return []
        size = len(twins) // times
        groups = [range(twins[start], twins[start + size - 1] + 1) for start in range(0, len(twins), size)]
        pattern, *others = {tuple(names[number] for number in group) for group in groups}
        tells_apart = len({span.text for span in level}) == times or 2 * len(list(filter(YEAR.search, pattern))) > size
        inside = all(set(own) <= set(group) for own, group in zip(under, groups, strict=True))
        return groups if not others and len(set(pattern)) == size and tells_apart and inside else []

    def _may_span(self, span: Span, level: Line, number: int) -> bool:
        """A short phrase over one column may be the first line of its name, or be centred over its neighbours too."""
        if not (name := self.names[number]):
            return False
        near = [other for other, _ in self._beneath(span) if other.middle - span.middle < 2.2 * self._grid.height]
        if not near and (len(level) == 1 or not self._grid.columns[number].meets(span)):
            return True
        alone = [other.text for other in level].count(span.text) == 1
        year, dated = bool(YEAR.search(span.text)), bool(YEAR.search(name))
        return alone and (self.names.count(name) > 1 or (year and not dated) or (dated and len(level) == 1))

    def _centred(self, span: Span, own: range, free: range) -> range:
        """The widest run of columns on which the phrase is centred, or else the one on which it most nearly is."""
        columns = self._grid.columns
        pitch = (columns[-1].right - columns[0].right) / max(len(columns) - 1, 1)

        def error(run: range) -> float:
            first = columns[run.start]
            left = min(first.left, (first.left + first.right - pitch) / 2)
            return abs((left + columns[run[-1]].right) / 2 - span.centre)

        runs = [range(a, b) for a in range(free.start, own.start + 1) for b in range(own.stop, free.stop + 1)]
        runs = [run for run in runs if run == own or len({self.names[n] for n in run} - {""}) == len(run)]
        near = [run for run in runs if error(run) < 0.25 * pitch]
        return max(near, key=len) if near else min(runs, key=error)
