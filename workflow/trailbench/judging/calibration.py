"""The rules, and the model judge, on answers that people have graded."""

from pathlib import Path

from trailbench.config.corpora import FinanceBenchCorpus
from trailbench.corpus.download import DownloadError, download
from trailbench.corpus.graded import GRADED_FILES, Graded, read_graded
from trailbench.errors import TrailbenchError
from trailbench.judging.judge import ask_judge
from trailbench.judging.rules.deciding import decide
from trailbench.models.chat import Chat
from trailbench.models.concurrency import in_flight
from trailbench.records.calibration import Compared
from trailbench.records.gold import Question
from trailbench.storage import digest


def load_graded(corpus: FinanceBenchCorpus, cache: Path) -> list[Graded]:
    url, folder = corpus.url, corpus.folder(cache) / "results"
    for name in GRADED_FILES if url else ():
        try:
            download(f"{url}/results/{name}", folder / name, begins=b'"financebench_id"')
        except DownloadError as error:
            raise TrailbenchError(f"FinanceBench's graded answers are not to be had: {error}.") from error
    return read_graded(folder)


def by_rules(graded: Graded, tolerance: float) -> Compared:
    if ruling := decide(graded.question, graded.gold, graded.answer, tolerance):
        return Compared(graded.id, graded.label, ruling.verdict, ruling.reason)
    return Compared(graded.id, graded.label, "unjudged")


def by_model(graded: list[Graded], chat: Chat, tolerance: float, sample: int, seed: int) -> list[Compared]:
    """A sample of all the answers. A larger one holds every smaller one."""

    def compare(each: Graded) -> Compared:
        judgment = ask_judge(Question(each.id, each.question, each.gold), each.answer, chat, tolerance)
        return Compared(each.id, each.label, judgment.verdict, judgment.reason, judgment.status)

    drawn = sorted(graded, key=lambda each: digest([seed, each.id]))[:sample]
    return in_flight(drawn, compare, chat.slots, "calibrating the judge")
