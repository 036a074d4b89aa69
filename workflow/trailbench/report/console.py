"""The end of a run, as the terminal shows it: what to do, and the ranked table of each corpus."""

from trailbench.analysis.overview import CorpusRow
from trailbench.analysis.rows import Tables
from trailbench.analysis.standings import StandingRow
from trailbench.config.settings import Settings
from trailbench.report.conclusions import conclusions, joined
from trailbench.report.formatting import counted, figure, interval, number, percent
from trailbench.report.standings import Standing, standing


def summarise(tables: Tables, settings: Settings) -> str:
    """Return the conclusions and the rankings as plain text."""
    by_corpus = conclusions(tables, settings)
    paragraphs = [joined(by_corpus)] if len(by_corpus) > 1 else []
    for corpus in tables[CorpusRow]:
        paragraphs.append(str(by_corpus[corpus.corpus]))
        result = standing(tables, corpus)
        if result.rows:
            paragraphs.append(_ranking(result))
    return "\n\n".join(paragraphs)


def _ranking(result: Standing) -> str:
    corpus = result.corpus
    title = f"{corpus.corpus}, {counted(corpus.compared, 'question')}"
    lines = [
        [title, "Accuracy", "95% interval", f"Against {corpus.baseline or 'a baseline'}", "USD per 1,000", "Tokens"]
    ]
    lines += [_cells(row) for row in sorted(result.rows, key=lambda row: row.control)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return "\n".join(
        "  ".join([name.ljust(widths[0]), *map(str.rjust, figures, widths[1:])]) for name, *figures in lines
    )


def _cells(row: StandingRow) -> list[str]:
    return [
        f"{row.system} (control)" if row.control else row.system,
        percent(row.accuracy),
        interval(row.low, row.high),
        row.against_baseline,
        figure(row.usd_per_1000),
        number(row.tokens),
    ]
