"""Takes the answers of a team's own system, from its file or its function."""

from tqdm import tqdm

from trailbench.config.variants import Variant
from trailbench.datasets.own_answers import Importer
from trailbench.datasets.sampling import sampled
from trailbench.documents.library import Library
from trailbench.layout import CorpusFiles
from trailbench.pipeline.job import run
from trailbench.records.answers import Query
from trailbench.records.gold import Question
from trailbench.storage import read_lines, write_lines
from trailbench.systems.base.registry import load_function


def main(corpus: str, system: str, source: Variant, sample: int | None, seed: int) -> list[str]:
    files = CorpusFiles(corpus)
    importer = Importer(read_lines(files.questions, Question), Library(files).listed)
    queries = sampled(read_lines(files.queries, Query), sample, seed)
    if source.answers:
        answers = importer.from_file(source.answers, queries)
    else:
        function = load_function(source.call or "")
        answers = [importer.from_call(function, query) for query in tqdm(queries, f"{corpus}: {system} answers")]
    write_lines(files.import_notes(system), importer.notes)
    write_lines(files.answers(system), answers)
    return [line.status for line in answers]


if __name__ == "__main__":
    run(main)
