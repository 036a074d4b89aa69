"""The funnel of synthesis. A round takes a batch through it stage by stage, so that models seldom swap on a GPU."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from trailbench.config.corpora import Scope
from trailbench.config.roles import ChatModel, Runtime
from trailbench.config.systems import AgentSettings, SystemSettings
from trailbench.documents.library import Library
from trailbench.errors import is_outage
from trailbench.experiments.synthesis.drawing import TopicSampler
from trailbench.experiments.synthesis.records import Candidate, accepted_questions, failures_of, surviving
from trailbench.experiments.synthesis.screening import irrelevant, repetitive, unfaithful
from trailbench.experiments.synthesis.settings import SynthesisSettings
from trailbench.experiments.synthesis.solvers import check_solvers, count_agreeing, passes_gate
from trailbench.experiments.synthesis.trials import ChatSwitcher, compare, judge_checks, solve, try_checks
from trailbench.experiments.synthesis.verifying import verify
from trailbench.experiments.synthesis.writing import Writer
from trailbench.layout import CorpusFiles
from trailbench.models.chat import Chat
from trailbench.models.pool import Models
from trailbench.storage import write_lines
from trailbench.systems.base.system import Components
from trailbench.text.languages import Language


@dataclass(frozen=True)
class Synthesis:
    """Writes candidate questions for one corpus, and takes them through the funnel."""

    library: Library
    language: Language
    settings: SynthesisSettings
    writer: ChatModel
    answer: ChatModel
    judge: ChatModel
    tolerance: float
    examples: Sequence[str] = ()

    def run(self, scope: Scope, systems: dict[str, SystemSettings], models: Models, seed: int) -> list[Candidate]:
        """Make attempts until enough are accepted, attempts or money run out, or an outage comes. Return them all."""
        settings = self.settings
        check_solvers(settings.solvers, self.answer)
        agent = AgentSettings(steps=settings.steps, observation_tokens=settings.reading_tokens, search="bm25")
        writer_components = Components(self.library, SystemSettings(agent=agent), models)
        solver_components = {name: Components(self.library, systems[name], models) for name in settings.systems}
        sampler = TopicSampler(writer_components.chunks, writer_components.trees.of, scope, settings.sources, seed)
        writer = Writer(writer_components, self.language, self.examples)
        chats = ChatSwitcher(models, f"{self.library.files.corpus}: synthesis")
        candidates: list[Candidate] = []
        while True:
            numbers = self._next_attempts(candidates)
            if not numbers:
                return candidates
            accepted = surviving(candidates)
            batch = self._write(numbers, sampler, writer, chats)
            for candidate in surviving(batch):
                self._screen(candidate, accepted)
            self._check(surviving(batch), chats)
            self._solve(surviving(batch), solver_components, chats)
            self._reject_duplicates_and_surplus(surviving(batch), accepted)
            candidates += batch

    def _next_attempts(self, candidates: list[Candidate]) -> range:
        """Number the next batch: as many attempts as should give the missing questions, at the yield so far."""
        if any(kind == "budget_exhausted" or is_outage(kind) for kind in failures_of(candidates)):
            return range(0)
        made = len(candidates)
        accepted = len(surviving(candidates))
        missing = self.settings.questions - accepted
        needed = math.ceil(missing * (made + 1) / (accepted + 1))
        batch_size = min(needed, self.settings.batch, self.settings.most_attempts - made)
        return range(made + 1, made + 1 + batch_size)

    def _write(self, numbers: range, sampler: TopicSampler, writer: Writer, chats: ChatSwitcher) -> list[Candidate]:
        """Draw a topic and write a candidate for each attempt."""
        chat = chats.open("writer", self.writer)

        def write(number: int) -> Candidate:
            drawn, chunk = sampler.draw(number)
            return writer.write(number, drawn, chunk, chat)

        return chats.run_all(numbers, write, chat, "writing")

    def _screen(self, candidate: Candidate, accepted: list[Candidate]) -> None:
        """Reject a candidate at the first check that it fails, among those that need no model."""
        objection = unfaithful(candidate, self.library, self.language, self.tolerance)
        if objection:
            candidate.reject("faithfulness", *objection)
            return
        objection = irrelevant(candidate, self.language)
        if objection:
            candidate.reject("relevance", *objection)
            return
        objection = repetitive(candidate, accepted)
        if objection:
            candidate.reject("diversity", *objection)

    def _check(self, batch: list[Candidate], chats: ChatSwitcher) -> None:
        """Reject the candidates that their cited pages do not answer, or that can be answered without all of them."""
        if not batch:
            return
        reader = chats.open("answer", self.answer)
        chats.run_all(batch, partial(try_checks, library=self.library, chat=reader), reader, "checking")
        judge = chats.open("judge", self.judge)
        judge_one = partial(judge_checks, chat=judge, tolerance=self.tolerance, language=self.language)
        chats.run_all(batch, judge_one, judge, "judging checks")

    def _solve(self, batch: list[Candidate], solver_components: dict[str, Components], chats: ChatSwitcher) -> None:
        """Have the solvers try the candidates, and then apply the gate and the verifier."""
        if not batch:
            return
        solve(batch, self.settings.solvers, solver_components, self.answer, chats)
        judge = chats.open("judge", self.judge)
        chats.run_all(batch, partial(self._gate_and_verify, judge=judge), judge, "verifying")

    def _gate_and_verify(self, candidate: Candidate, judge: Chat) -> None:
        """Judge the solvers' answers. If enough agree, the verifier decides, and else the candidate is rejected."""
        for trial in candidate.solvers:
            compare(candidate, trial, judge, self.tolerance, self.language)
        if passes_gate(candidate.solvers, self.settings.gate):
            verify(candidate, self.library, judge)
        else:
            agreed = count_agreeing(candidate.solvers)
            candidate.reject("gate", "too few solvers agree", f"{agreed} of {len(candidate.solvers)}")

    def _reject_duplicates_and_surplus(self, batch: list[Candidate], earlier: list[Candidate]) -> None:
        """Accept candidates in order of attempt, rejecting those that repeat an accepted one or exceed the need.

        This comes last, since until then it is not known which of a batch's near-duplicates pass the other stages.
        """
        accepted = list(earlier)
        for candidate in batch:
            objection = repetitive(candidate, accepted)
            if objection:
                candidate.reject("diversity", *objection)
            elif len(accepted) == self.settings.questions:
                candidate.reject("surplus", "it passed, but enough were accepted already")
            else:
                accepted.append(candidate)


def synthesize_questions(
    corpus: str,
    scope: Scope,
    language: Language,
    settings: SynthesisSettings,
    systems: dict[str, SystemSettings],
    writer: ChatModel,
    answer: ChatModel,
    judge: ChatModel,
    tolerance: float,
    seed: int,
    runtime: Runtime,
    examples: Sequence[str] = (),
) -> list[str]:
    """Write a corpus's candidates and its accepted questions, and return the kind of every failure."""
    files = CorpusFiles(corpus)
    synthesis = Synthesis(Library(files), language, settings, writer, answer, judge, tolerance, examples)
    candidates = synthesis.run(scope, systems, Models(runtime, indexing=True), seed)
    write_lines(files.candidates, candidates)
    write_lines(files.accepted_questions, accepted_questions(candidates))
    return list(failures_of(candidates))
