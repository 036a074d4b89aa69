"""The rules, and the model judge, on answers that people have graded."""

from pathlib import Path

from trailbench.config.corpora import FinanceBenchCorpus
from trailbench.config.roles import ChatModel, Runtime
from trailbench.datasets.graded import GRADED_FILES, Graded, read_graded
from trailbench.documents.download import DownloadError, download
from trailbench.errors import TrailbenchError
from trailbench.judging.judge import ask_judge
from trailbench.judging.rules.deciding import decide
from trailbench.layout import CorpusFiles
from trailbench.models.chat import Chat
from trailbench.models.concurrency import in_flight
from trailbench.models.pool import Models
from trailbench.records.answers import Status
from trailbench.records.gold import Question, Verdict
from trailbench.records.stored import Stored
from trailbench.storage import digest, write_lines


class Compared(Stored):
    """A verdict of ours beside a person's."""

    id: str
    label: Verdict
    verdict: Verdict
    reason: str = ""
    status: Status = "ok"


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


def calibrate_rules(corpus: str, settings: FinanceBenchCorpus, cache: Path, tolerance: float) -> None:
    lines = (by_rules(graded, tolerance) for graded in load_graded(settings, cache))
    write_lines(CorpusFiles(corpus).calibration("rules"), lines)


def calibrate_judge(
    corpus: str,
    settings: FinanceBenchCorpus,
    model: ChatModel,
    tolerance: float,
    sample: int,
    seed: int,
    runtime: Runtime,
) -> list[str]:
    output, chat = CorpusFiles(corpus).calibration("judge"), Models(runtime).chat("judge", model)
    lines = by_model(load_graded(settings, Path(runtime.cache)), chat, tolerance, sample, seed)
    write_lines(output, lines)
    return [line.status for line in lines]
