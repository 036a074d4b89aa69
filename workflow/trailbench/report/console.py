"""The end of a run, as the terminal shows it: what to do, and the ranked table of each corpus."""

from trailbench.analysis.leaderboard import LeaderboardRow
from trailbench.analysis.overview import CorpusRow
from trailbench.analysis.rows import Tables
from trailbench.config.settings import Settings
from trailbench.report.conclusions import conclusions, joined
from trailbench.report.formatting import counted, figure, interval, number, percent
from trailbench.report.summaries import CorpusSummary, summary_of


def summarise(tables: Tables, settings: Settings) -> str:
    """Return the conclusions and the rankings as plain text."""
    by_corpus = conclusions(tables, settings)
    paragraphs = [joined(by_corpus)] if len(by_corpus) > 1 else []
    for corpus in tables[CorpusRow]:
        paragraphs.append(str(by_corpus[corpus.corpus]))
        summary = summary_of(tables, corpus)
        if summary.basis:
            paragraphs.append(summary.basis)
        if summary.rows:
            paragraphs.append(_ranking(summary))
    return "\n\n".join(paragraphs)


def _ranking(summary: CorpusSummary) -> str:
    """Lay out a corpus's ranking in columns, with the controls last."""
    corpus = summary.corpus
    title = f"{corpus.corpus}, {counted(corpus.compared, 'question')}"
    lines = [
        [
            title,
            summary.measure,
            "95% interval",
            f"Against {corpus.baseline or 'a baseline'}",
            "USD per 1,000",
            "Tokens",
        ]
    ]
    lines += [_cells(row) for row in sorted(summary.rows, key=lambda row: row.control)]
    name_width, *widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    text = []
    for name, *figures in lines:
        aligned = [cell.rjust(width) for cell, width in zip(figures, widths, strict=True)]
        text.append("  ".join([name.ljust(name_width), *aligned]))
    return "\n".join(text)


def _cells(row: LeaderboardRow) -> list[str]:
    return [
        f"{row.system} (control)" if row.control else row.system,
        percent(row.accuracy),
        interval(row.low, row.high),
        "" if row.control else row.against_baseline,
        figure(row.usd_per_1000),
        number(row.tokens),
    ]
