"""Running the rules and the model judge on answers that people have graded."""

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
    """Read FinanceBench's graded answers, downloading them first if the corpus has a URL."""
    folder = corpus.folder(cache) / "results"
    if corpus.url:
        try:
            for name in GRADED_FILES:
                download(f"{corpus.url}/results/{name}", folder / name, begins=b'"financebench_id"')
        except DownloadError as error:
            raise TrailbenchError(f"FinanceBench's graded answers are not to be had: {error}.") from error
    return read_graded(folder)


def by_rules(graded: Graded, tolerance: float) -> Compared:
    """Grade one answer by the rules. The verdict is `unjudged` where they abstain."""
    ruling = decide(graded.question, graded.gold, graded.answer, tolerance)
    if ruling:
        return Compared(graded.id, graded.label, ruling.verdict, ruling.reason)
    return Compared(graded.id, graded.label, "unjudged")


def by_model(answers: list[Graded], chat: Chat, tolerance: float, sample: int, seed: int) -> list[Compared]:
    """Grade a sample of all the answers with the model judge. A larger sample holds every smaller one."""

    def compare(graded: Graded) -> Compared:
        question = Question(graded.id, graded.question, graded.gold)
        judgment = ask_judge(question, graded.answer, chat, tolerance)
        return Compared(graded.id, graded.label, judgment.verdict, judgment.reason, judgment.status)

    shuffled = sorted(answers, key=lambda graded: digest([seed, graded.id]))
    return in_flight(shuffled[:sample], compare, chat.slots, "calibrating the judge")


def calibrate_rules(corpus: str, settings: FinanceBenchCorpus, cache: Path, tolerance: float) -> None:
    """Write the rules' verdict on every graded answer."""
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
    """Write the model judge's verdicts on a sample of the graded answers, and return how each call ended."""
    chat = Models(runtime).chat("judge", model)
    answers = load_graded(settings, Path(runtime.cache))
    lines = by_model(answers, chat, tolerance, sample, seed)
    write_lines(CorpusFiles(corpus).calibration("judge"), lines)
    return [line.status for line in lines]
