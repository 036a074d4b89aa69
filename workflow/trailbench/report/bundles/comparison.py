"""Write the comparison of two runs as Markdown. A bundle may be a stranger's, so every value from one is escaped."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from trailbench.report.bundles.changes import Flip, RunComparison
from trailbench.report.bundles.contents import Bundle, BundledResult, Row
from trailbench.report.bundles.figures import SHARES, MatchedResults, PairedFigure
from trailbench.report.bundles.inputs import match_corpora
from trailbench.report.formatting import MISSING, clipped, escape, figure, interval, p_value, percent
from trailbench.stats import Sample, newcombe, share_interval
from trailbench.stats.power import least_clusters

MOST_ROWS = 40
_LONGEST_QUESTION = 200

# Other sections cover these tables: they are tested question by question, or shown as inputs or timings.
_COVERED = {"verdicts", "questions", "accuracy", "tokens", "corpora", "models", "latency", "cost", "usage"}
# These tables follow from the others, and from time.
_DERIVED = {"paired", "differences", "break_even", "ingest", "standings", "decisions", "corrected_paired"}
# The table and the column of each timing, by its heading.
_TIMINGS = {"median seconds": ("latency", "median_seconds"), "USD per 1,000": ("cost", "usd_per_1000")}


class _ComparisonPage:
    """A Markdown page that is built up block by block. Long tables are cut short, unless `everything` is set."""

    def __init__(self, everything: bool) -> None:
        self.blocks: list[str] = []
        self._most_rows = None if everything else MOST_ROWS

    def add_section(
        self, title: str, headings: list[str], rows: Iterable[Sequence[object]], *, note: str = "", if_empty: str = ""
    ) -> None:
        """Add a title, a note and a table. With no rows, the section says `if_empty`, or else is left out."""
        all_rows = list(rows)
        if not all_rows:
            if if_empty:
                self.blocks += [f"## {title}", if_empty]
            return

        self.blocks.append(f"## {title}")
        if note:
            self.blocks.append(note)
        shown = all_rows[: self._most_rows]
        rule = ["---"] * len(headings)
        self.blocks.append("\n".join(_table_line(cells) for cells in [headings, rule, *shown]))
        if len(shown) < len(all_rows):
            self.blocks.append(f"And {len(all_rows) - len(shown):,} more, which `--all` shows.")


def _table_line(cells: Sequence[object]) -> str:
    return "| " + " | ".join(escape(cell) for cell in cells) + " |"


def describe_comparison(compared: RunComparison, everything: bool = False) -> str:
    """Return the page that `trailbench compare` prints. With `everything`, no table is cut short."""
    page = _ComparisonPage(everything)
    _add_summary(page, compared)
    page.add_section("Inputs that differ", ["Input", "A", "B"], compared.inputs, if_empty="None.")
    _add_figures(page, compared.figures)
    page.add_section(
        "Questions that flipped",
        ["Corpus", "System", "Question", "A", "B", "Gold page read"],
        map(_flip_row, compared.flips),
        if_empty="None.",
    )
    page.add_section(
        "Not asked the same questions",
        ["Corpus", "System", "In both", "A", "B", "B less A"],
        _unpaired_rows(compared.matched),
        note="Accuracy over all of each run's own questions. A gap may come from the questions; its interval is "
        "Newcombe's, at 95%, with no correction.",
    )
    page.add_section(
        "Other tables that differ",
        ["Table", "Rows only in A", "Rows only in B"],
        _other_table_rows(compared.a, compared.b),
        note="Not tested. Times and costs are left out.",
    )
    timing_headings = [f"{timing}, {run}" for timing in _TIMINGS for run in ("A", "B")]
    page.add_section(
        "Timings",
        ["Corpus", "System", *timing_headings],
        _timing_rows(compared),
        note="Not tested: they follow the machine and its load, as does the cost of a model that is priced by time.",
    )
    return "\n\n".join(page.blocks)


def _add_summary(page: _ComparisonPage, compared: RunComparison) -> None:
    """Add the title, the dates of the runs, and the counts of what changed."""
    moved = [paired for paired in compared.figures if paired.moved]
    page.blocks += [
        "# trailbench compare",
        f"A is a run of {escape(compared.a.provenance.date)}, and B of {escape(compared.b.provenance.date)}.",
        f"- Inputs that differ: {len(compared.inputs):,}\n"
        f"- Figures that moved beyond noise: {len(moved):,} of {len(compared.figures):,} tested\n"
        f"- Verdicts that flipped: {len(compared.flips):,}",
    ]


def _add_figures(page: _ComparisonPage, figures: list[PairedFigure]) -> None:
    """Add the figures that moved beyond noise, and then those that changed within it."""
    headings = ["Corpus", "System", "Measure", "Questions", "A", "B", "Up", "Down", "p"]
    method = (
        "On the questions that both runs were asked. Up and Down count those on which B is higher and lower. "
        "p is by the report's own test, which flips the signs of clusters of questions, corrected for each measure."
    )
    untested = "No system was asked the same question in both runs, so nothing could be tested."
    moved = [_figure_row(paired) for paired in figures if paired.moved]
    page.add_section("Moved beyond noise", headings, moved, note=method, if_empty="Nothing." if figures else untested)

    cluster_counts = [paired.clusters for paired in figures if paired.measure == "accuracy"]
    if cluster_counts:
        page.blocks.append(_describe_power(max(cluster_counts)))

    within_noise = [_figure_row(paired) for paired in figures if not paired.moved and (paired.up or paired.down)]
    # The method is explained once, above the first table of figures.
    page.add_section("Changed within noise", headings, within_noise, note="" if moved else method)


def _figure_row(paired: PairedFigure) -> Sequence[object]:
    show = percent if paired.measure in SHARES else figure
    subject = (paired.corpus, paired.system, paired.measure, paired.questions)
    return *subject, show(paired.a), show(paired.b), paired.up, paired.down, p_value(paired.p)


def _describe_power(most_clusters: int) -> str:
    """Return a note on how many clusters the test needs, and whether these runs have too few."""
    needed = least_clusters()
    text = f"Accuracy can move beyond noise only if it moves the same way in at least {needed} clusters of questions."
    if most_clusters < needed:
        text += f" With at most {most_clusters}, these runs cannot show that."
    return text


def _flip_row(flip: Flip) -> Sequence[object]:
    question = f"{flip.id}: {clipped(flip.question, _LONGEST_QUESTION)}" if flip.question else flip.id
    return flip.corpus, flip.system, question, flip.a, flip.b, flip.gold_page_read


def _unpaired_rows(matched: MatchedResults) -> Iterator[Sequence[object]]:
    """Yield the accuracy in each run of every system that was not asked the same questions in both."""
    for (corpus, system), results in matched.items():
        if len(results.pairs) == len(results.a) == len(results.b):
            continue
        sample_a = _graded_sample(results.a)
        sample_b = _graded_sample(results.b)
        gap = MISSING
        if sample_a.values and sample_b.values:
            low, high = newcombe(share_interval(sample_b), share_interval(sample_a))
            gap = interval(low, high)
        score_a = _score(sample_a) if results.a else "not run"
        score_b = _score(sample_b) if results.b else "not run"
        yield corpus, system, len(results.pairs), score_a, score_b, gap


def _graded_sample(results: list[BundledResult]) -> Sample:
    """Return whether each graded question's first answer is correct. One with no cluster is a cluster by itself."""
    graded = [result for result in results if result.graded and result.repeat == 1]
    clusters = [index if result.cluster is None else result.cluster for index, result in enumerate(graded)]
    return Sample([result.correct for result in graded], clusters)


def _score(sample: Sample) -> str:
    return f"{sum(sample.values)} of {len(sample.values)}"


def _other_table_rows(a: Bundle, b: Bundle) -> Iterator[Sequence[object]]:
    """Yield each remaining table that differs, with the number of its rows that only A has, and that only B has."""
    name_in_a = {b_name: a_name for a_name, b_name in match_corpora(a, b).items()}
    for table in a.tables | b.tables:
        if table in _COVERED or table in _DERIVED:
            continue
        rows_a = a.tables.get(table, [])
        rows_b = [_with_corpus_renamed(row, name_in_a) for row in b.tables.get(table, [])]
        columns = _comparable_columns(rows_a, rows_b)
        counts_a = _count_rows(rows_a, columns)
        counts_b = _count_rows(rows_b, columns)
        if counts_a != counts_b:
            yield table, (counts_a - counts_b).total(), (counts_b - counts_a).total()


def _with_corpus_renamed(row: Row, new_names: dict[str, str]) -> Row:
    corpus = new_names.get(row.get("corpus", ""), row.get("corpus"))
    return row | {"corpus": corpus}


def _comparable_columns(rows_a: list[Row], rows_b: list[Row]) -> list[str]:
    """Return the columns that both tables have, except times and costs."""
    if not (rows_a and rows_b):
        return []
    shared = rows_a[0].keys() & rows_b[0].keys()
    return [column for column in shared if "seconds" not in column and "usd" not in column]


def _count_rows(rows: list[Row], columns: list[str]) -> Counter[tuple[object, ...]]:
    """Count how often each combination of values occurs in these columns."""
    return Counter(tuple(row[column] for column in columns) for row in rows)


def _timing_rows(compared: RunComparison) -> Iterator[Sequence[object]]:
    """Yield each timing in A and in B, for every system that is in both runs."""
    for (corpus, system), results in compared.matched.items():
        if not (results.a and results.b):
            continue
        cells = []
        for table, column in _TIMINGS.values():
            # The runs may name the corpus and the system differently, so each run's names come from its own results.
            for bundle, result in ((compared.a, results.a[0]), (compared.b, results.b[0])):
                cells.append(_format_timing(bundle.tables.get(table, []), result.corpus, result.system, column))
        yield corpus, system, *cells


def _format_timing(rows: list[Row], corpus: str, system: str, column: str) -> str:
    """Format a system's value in one column, or return a dash if there is no finite number."""
    for row in rows:
        if row.get("corpus") == corpus and row.get("system") == system:
            try:
                value = float(row.get(column, ""))
            except ValueError:
                return MISSING
            return figure(value) if math.isfinite(value) else MISSING
    return MISSING
