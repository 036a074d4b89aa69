"""What a forest is made of, and how systems fare as questions take more hops."""

from collections import defaultdict
from collections.abc import Iterator

from trailbench.analysis.outages import count_outages
from trailbench.analysis.quality import gold_read, hops_of, share, tokens_per_correct
from trailbench.analysis.study import CorpusRun, Outcome
from trailbench.layout import CorpusFiles
from trailbench.records.forests import CONFIDENCE, Census
from trailbench.records.tables import FailureRow, ForestRow, HopsRow, IngestRow, LinksRow, LocateRow, Tables
from trailbench.storage import read_json, read_lines

YARDSTICK = "iterative"


def add_forest(run: CorpusRun, tables: Tables) -> None:
    if "forest" not in run.indexes:
        return
    files = CorpusFiles(run.name)
    census = read_json(files.census, Census)
    writers = (census.passports.get(writer, 0) for writer in ("author", "extract", "model", "fallback"))
    by_author, extracted, by_model, fallbacks = writers
    nodes = sum(census.nodes.values())
    tables.forests.append(
        ForestRow(
            run.name, nodes, census.within_contract, by_author, extracted, by_model, fallbacks, census.broken_links
        )
    )
    tables.links += [LinksRow(run.name, kind, CONFIDENCE[kind], census.links.get(kind, 0)) for kind in CONFIDENCE]
    tables.ingest += [IngestRow(run.name, name, seconds) for name, seconds in census.seconds.items()]
    tables.failures += [FailureRow(run.name, each.kind, "", each.subject, each.detail) for each in census.problems]
    for row in read_lines(files.locating, LocateRow):
        row.used = row.mode == run.settings.forest.locate
        tables.locate.append(row)
        tables.outages += count_outages(run.name, "locate", "", [row.error])
        if row.error:
            detail = "Its searches that failed count as misses."
            tables.failures.append(FailureRow(run.name, f"locate error: {row.error}", "", row.mode, detail))


def by_hops(run: CorpusRun) -> Iterator[HopsRow]:
    groups: defaultdict[int, defaultdict[str, list[Outcome]]] = defaultdict(lambda: defaultdict(list))
    for system in run.outcomes:
        for outcome in run.attempted(system):
            if hops := hops_of(outcome.question):
                groups[hops][system].append(outcome)
    for hops, systems in sorted(groups.items()):
        yardstick = tokens_per_correct(systems.get(YARDSTICK, []))
        for system, outcomes in systems.items():
            graded = [each for each in outcomes if each.question.answer is not None]
            correct, tokens = sum(each.correct for each in graded), tokens_per_correct(outcomes)
            yield HopsRow(
                run.name,
                system,
                len(graded),
                hops,
                correct,
                *share(correct, len(graded)),
                all_gold=sum(bool(gold_read(each.question, each.answer.read)[1]) for each in outcomes),
                tokens_per_correct=tokens,
                against_iterative=tokens / yardstick if tokens and yardstick else None,
            )
