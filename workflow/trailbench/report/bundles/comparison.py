"""The comparison of two runs, as Markdown. A bundle may be a stranger's, so every value that enters it is escaped."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from trailbench.report.bundles.changes import Lined, RunComparison
from trailbench.report.bundles.contents import Bundle, BundledResult, Row
from trailbench.report.bundles.figures import SHARES, Figure
from trailbench.report.bundles.inputs import match_corpora
from trailbench.report.formatting import MISSING, clipped, escape, figure, p_value, percent
from trailbench.stats import Sample, newcombe, share_interval
from trailbench.stats.power import least_clusters

MOST_ROWS = 40

# Tested question by question, or shown as inputs or timings.
_COVERED = {"verdicts", "questions", "accuracy", "tokens", "corpora", "models", "latency", "cost", "usage"}
# These follow from the others, and from time.
_DERIVED = {"paired", "differences", "break_even", "ingest", "standings", "decisions", "corrected_paired"}
_TIMINGS = {"median seconds": ("latency", "median_seconds"), "USD per 1,000": ("cost", "usd_per_1000")}


class _Page:
    def __init__(self, everything: bool) -> None:
        self.blocks: list[str] = []
        self._most = None if everything else MOST_ROWS

    def section(self, title: str, note: str, headings: str, rows: Iterable[Sequence[object]], empty: str = "") -> None:
        """With no rows and nothing to say of that, it is left out."""
        listed = list(rows)
        if not listed:
            self.blocks += [f"## {title}", empty] if empty else []
            return
        lines = [headings.split("|"), ["---"] * (headings.count("|") + 1), *listed[: self._most]]
        table = "\n".join(f"| {' | '.join(map(escape, line))} |" for line in lines)
        self.blocks += filter(None, [f"## {title}", note, table])
        if self._most and len(listed) > self._most:
            self.blocks.append(f"And {len(listed) - self._most:,} more, which `--all` shows.")


def describe_comparison(compared: RunComparison, everything: bool = False) -> str:
    a, b, sides, inputs, page = compared.a, compared.b, compared.sides, compared.inputs, _Page(everything)
    figures = compared.figures
    flips = [
        (*each[:2], f"{each.id}: {clipped(each.question, 200)}" if each.question else each.id, *each[4:])
        for each in compared.flips
    ]
    moved = [each for each in figures if each.moved]
    page.blocks += [
        "# trailbench compare",
        f"A is a run of {escape(a.provenance.date)}, and B of {escape(b.provenance.date)}.",
        f"- Inputs that differ: {len(inputs):,}\n"
        f"- Figures that moved beyond noise: {len(moved):,} of {len(figures):,} tested\n"
        f"- Verdicts that flipped: {len(flips):,}",
    ]
    page.section("Inputs that differ", "", "Input|A|B", inputs, "None.")
    headings = "Corpus|System|Measure|Questions|A|B|Up|Down|p"
    method = (
        "On the questions that both runs were asked. Up and Down count those on which B is higher and lower. "
        "p is by the report's own test, which flips the signs of clusters of questions, corrected for each measure."
    )
    untested = "No system was asked the same question in both runs, so nothing could be tested."
    page.section("Moved beyond noise", method, headings, map(_row, moved), "Nothing." if figures else untested)
    page.blocks += _power(figures)
    within = [each for each in figures if not each.moved and each.up + each.down]
    page.section("Changed within noise", "" if moved else method, headings, map(_row, within))
    page.section("Questions that flipped", "", "Corpus|System|Question|A|B|Gold page read", flips, "None.")
    page.section(
        "Not asked the same questions",
        "Accuracy over all of each run's own questions. A gap may come from the questions; its interval is "
        "Newcombe's, at 95%, with no correction.",
        "Corpus|System|In both|A|B|B less A",
        _unpaired(sides),
    )
    page.section(
        "Other tables that differ",
        "Not tested. Times and costs are left out.",
        "Table|Rows only in A|Rows only in B",
        _other_tables(a, b),
    )
    page.section(
        "Timings",
        "Not tested: they follow the machine and its load, as does the cost of a model that is priced by time.",
        "|".join(["Corpus", "System", *(f"{name}, {side}" for name in _TIMINGS for side in "AB")]),
        _timings(a, b, sides),
    )
    return "\n\n".join(page.blocks)


def _row(each: Figure) -> Sequence[object]:
    show = percent if each.measure in SHARES else figure
    values = (show(each.a), show(each.b), each.up, each.down, p_value(each.p))
    return each.corpus, each.system, each.measure, each.questions, *values


def _power(figures: list[Figure]) -> list[str]:
    if not (tested := [each.clusters for each in figures if each.measure == "accuracy"]):
        return []
    least, most = least_clusters(), max(tested)
    text = f"Accuracy can move beyond noise only if it moves the same way in at least {least} clusters of questions."
    return [f"{text} With at most {most}, these runs cannot show that." if most < least else text]


def _unpaired(sides: Lined) -> Iterator[Sequence[object]]:
    for (corpus, system), both in sides.items():
        if len(both.pairs) == len(both.a) == len(both.b):
            continue
        a, b = ([each for each in side if each.graded] for side in (both.a, both.b))
        gap = MISSING
        if a and b:
            low, high = newcombe(share_interval(_marks(b)), share_interval(_marks(a)))
            gap = f"{percent(low)} to {percent(high)}"
        shown = [
            f"{sum(_marks(graded).values)} of {len(graded)}" if side else "not run"
            for graded, side in ((a, both.a), (b, both.b))
        ]
        yield corpus, system, len(both.pairs), *shown, gap


def _marks(results: list[BundledResult]) -> Sample:
    clusters = [place if each.cluster is None else each.cluster for place, each in enumerate(results)]
    return Sample([each.verdict == "correct" for each in results], clusters)


def _other_tables(a: Bundle, b: Bundle) -> Iterator[Sequence[object]]:
    renamed = {other: name for name, other in match_corpora(a, b).items()}
    for name in a.tables | b.tables:
        if name in _COVERED | _DERIVED:
            continue
        ours = a.tables.get(name, [])
        theirs = [
            row | {"corpus": renamed.get(row.get("corpus", ""), row.get("corpus"))} for row in b.tables.get(name, [])
        ]
        shared = ours[0].keys() & theirs[0].keys() if ours and theirs else set()
        columns = [column for column in shared if "seconds" not in column and "usd" not in column]
        first, second = (Counter(tuple(row[column] for column in columns) for row in rows) for rows in (ours, theirs))
        if first != second:
            yield name, (first - second).total(), (second - first).total()


def _timings(a: Bundle, b: Bundle, sides: Lined) -> Iterator[Sequence[object]]:
    for (corpus, system), both in sides.items():
        if both.a and both.b:
            runs = ((a, both.a[0]), (b, both.b[0]))
            cells = [
                _number(bundle.tables.get(table, []), first.corpus, first.system, column)
                for table, column in _TIMINGS.values()
                for bundle, first in runs
            ]
            yield corpus, system, *cells


def _number(rows: list[Row], corpus: str, system: str, column: str) -> str:
    text = next((row.get(column, "") for row in rows if (row.get("corpus"), row.get("system")) == (corpus, system)), "")
    try:
        return figure(float(text)) if math.isfinite(float(text)) else MISSING
    except ValueError:
        return MISSING
