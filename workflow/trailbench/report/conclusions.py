"""What to do, in a sentence or two: the firmest thing that a run shows. The report opens with it."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from trailbench.analysis.comparisons import CorrectedPairRow, PairRow
from trailbench.analysis.overview import CorpusRow
from trailbench.analysis.rows import Tables
from trailbench.config.loading import tiny_model
from trailbench.config.settings import Settings
from trailbench.report.formatting import counted, points
from trailbench.report.summaries import CorpusSummary, summary_of

# A longer list of names is cut short, so that a sweep of many variants still gives a sentence.
MOST_NAMES = 5


@dataclass(frozen=True)
class Conclusion:
    """What to do about one corpus, and why."""

    action: str
    """A few words in lower case, such as "replace production"."""
    reason: str
    rest: str = ""
    """Whole sentences on what is still open."""

    @property
    def sentence(self) -> str:
        return f"{self.action[0].upper()}{self.action[1:]}: {self.reason}."

    def __str__(self) -> str:
        return f"{self.sentence} {self.rest}".rstrip()


def answering_models(settings: Settings) -> list[str]:
    """Return the names of the models that answer for trailbench's own systems."""
    asked = (system for system in settings.systems if system not in settings.own_systems)
    return list(dict.fromkeys(settings.of(system).models.answer.name for system in asked))


def conclusions(tables: Tables, settings: Settings) -> dict[str, Conclusion]:
    """Return the conclusion on each corpus."""
    return {corpus.corpus: _conclude(summary_of(tables, corpus), tables, settings) for corpus in tables[CorpusRow]}


def joined(by_corpus: dict[str, Conclusion]) -> str:
    """Return one sentence for several corpora."""
    corpora = defaultdict(list)
    for corpus, conclusion in by_corpus.items():
        corpora[conclusion.action].append(corpus)
    if len(corpora) == 1:
        every = "both" if len(by_corpus) == 2 else f"all {len(by_corpus)}"
        return f"On {every} corpora, {next(iter(corpora))}."
    clauses = [f"on {_listed(names)}, {action}" for action, names in corpora.items()]
    if len(clauses) > MOST_NAMES:
        clauses[MOST_NAMES:] = ["the others differ again"]
    return f"It depends on the corpus: {'; '.join(clauses)}."


def _conclude(summary: CorpusSummary, tables: Tables, settings: Settings) -> Conclusion:
    """Word the firmest thing that a corpus's figures show."""
    if summary.incomplete:
        return Conclusion("run again", "faults left work undone, so nothing is ranked")
    if not summary.corpus.compared:
        return Conclusion("nothing can be compared", "no question was put to every system")
    if not summary.candidates:
        if summary.rows:
            return Conclusion("nothing can be ranked", "only the controls were scored")
        advice = "To rank without them, score `completeness`: it needs a chat model as models.judge, and passages."
        return Conclusion("nothing can be ranked", "no question that was attempted has a gold answer", advice)
    if not summary.decision:
        return Conclusion("nothing can be ranked", f"only {summary.focus.system} was scored")
    if answering_models(settings) == [tiny_model()]:
        return Conclusion("no winner is named", "the model is too small", "Name a capable one as models.answer.")
    if not any(row.accuracy for row in summary.candidates):
        return Conclusion("nothing can be chosen", "no system got a question right")
    is_own = summary.corpus.baseline in settings.own_systems
    if summary.decision.choice:
        return _choose(summary, summary.decision.choice, tables, is_own, settings.margin)
    return _narrow_down(summary, tables, is_own)


def _choose(summary: CorpusSummary, choice: str, tables: Tables, is_own: bool, margin: float) -> Conclusion:
    """Word the choice of a system that is shown to be within the margin of the best."""
    baseline = summary.corpus.baseline
    if is_own:
        action = f"keep {choice}" if choice == baseline else f"replace {baseline} with {choice}"
    else:
        action = f"choose {choice}"
    close = f"shown to be within {points(margin)} of the best"
    if summary.focus.against_baseline == "better":
        than = "" if is_own else f" than {baseline}"
        return Conclusion(action, f"it is {_lead(choice, baseline, summary, tables, than)}", f"It is also {close}.")
    unpriced = [row.system for row in summary.candidates if row.tokens is None and row.usd_per_1000 is None]
    if choice in unpriced:
        return Conclusion(action, f"it is {close}, and no system of known cost is")
    if baseline in unpriced:
        caveat = f"The cost of {baseline} is not known, so this may save nothing: give its `cost` to compare."
        return Conclusion(action, f"of the systems whose cost is known, it is the cheapest that is {close}", caveat)
    return Conclusion(action, f"it is the cheapest system that is {close}")


def _narrow_down(summary: CorpusSummary, tables: Tables, is_own: bool) -> Conclusion:
    """Word what is known where no system can be chosen: that the baseline is beaten, or else that others are."""
    baseline = summary.corpus.baseline
    if len(summary.best) == 1:
        rest = f"Only {summary.best[0]} is not shown to be worse than another."
    else:
        rest = f"Which of {_listed(summary.best)} is best is undecided."
    better = [row.system for row in summary.candidates if row.against_baseline == "better"]
    if better and is_own:
        return Conclusion(f"replace {baseline}", f"{better[0]} is {_lead(better[0], baseline, summary, tables)}", rest)
    if better:
        return Conclusion(
            f"prefer {better[0]} to {baseline}", f"it is {_lead(better[0], baseline, summary, tables)}", rest
        )

    beaten = [row for row in summary.candidates if not row.could_be_best]
    if not beaten:
        more = summary.decision and summary.decision.more_questions
        rest = f"About {counted(more, 'more question')} would settle it." if more else ""
        better_by = "better" if summary.has_no_gold else "more accurate"
        return Conclusion("this run cannot decide", f"no system is shown to be {better_by} than another", rest)
    last = beaten[-1]
    ahead = next(row.system for row in summary.candidates if row.system in last.beaten_by.split(", "))
    action = f"rule out {_listed([row.system for row in beaten])}"
    if len(beaten) == 1:
        return Conclusion(action, f"{ahead} is {_lead(ahead, last.system, summary, tables)}", rest)
    widest = f"{ahead} is {_lead(ahead, last.system, summary, tables, f' than {last.system}')}"
    return Conclusion(action, f"each is shown to be worse than another, and {widest}", rest)


def _lead(ahead: str, behind: str, summary: CorpusSummary, tables: Tables, than: str = "") -> str:
    """Word one system's lead with its interval, as in "19 points better (7 to 31)"."""
    is_corrected = summary.decision and summary.decision.corrected
    rows: Sequence[PairRow | CorrectedPairRow] = tables[CorrectedPairRow] if is_corrected else tables[PairRow]
    row = next(
        row for row in rows if row.corpus == summary.corpus.corpus and {row.system_a, row.system_b} == {ahead, behind}
    )
    sign = 100 if row.system_a == ahead else -100
    lead = f"{counted(round(sign * row.difference), 'point')} better{than}"
    if row.low is None or row.high is None:
        return lead
    low, high = sorted([sign * row.low, sign * row.high])
    return f"{lead} ({low:z.0f} to {high:z.0f})"


def _listed(names: list[str]) -> str:
    """Join names as a sentence lists them."""
    if len(names) > MOST_NAMES + 1:
        names = [*names[:MOST_NAMES], f"{len(names) - MOST_NAMES} others"]
    return names[0] if len(names) == 1 else f"{', '.join(names[:-1])} and {names[-1]}"
