"""The funnel. A round takes a batch through it stage by stage, so that models seldom swap on a card."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from trailbench.config.corpora import Scope
from trailbench.config.roles import ChatModel, Runtime
from trailbench.config.systems import AgentSettings, SystemSettings
from trailbench.documents.library import Library
from trailbench.errors import is_outage
from trailbench.experiments.synthesis.drawing import Urn
from trailbench.experiments.synthesis.panel import Turns, compare, judge_checks, solve, try_checks
from trailbench.experiments.synthesis.records import Candidate, accepted_questions, surviving
from trailbench.experiments.synthesis.screening import irrelevant, repetitive, unfaithful
from trailbench.experiments.synthesis.settings import SynthesisSettings
from trailbench.experiments.synthesis.solvers import check_solvers, passes_gate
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
    library: Library
    language: Language
    settings: SynthesisSettings
    writer: ChatModel
    answer: ChatModel
    judge: ChatModel
    tolerance: float
    examples: Sequence[str] = ()

    def run(self, scope: Scope, systems: dict[str, SystemSettings], models: Models, seed: int) -> list[Candidate]:
        """Every attempt, in order, until enough are accepted, attempts or money run out, or an outage comes."""
        settings = self.settings
        check_solvers(settings.solvers, self.answer)
        agent = AgentSettings(steps=settings.steps, observation_tokens=settings.reading_tokens, search="bm25")
        desk = Components(self.library, SystemSettings(agent=agent), models)
        components_by_name = {name: Components(self.library, systems[name], models) for name in settings.systems}
        urn, writer = (
            Urn(desk.chunks, desk.trees.of, scope, settings.sources, seed),
            Writer(desk, self.language, self.examples),
        )
        turns = Turns(models, f"{self.library.files.corpus}: synthesis")
        candidates: list[Candidate] = []
        while numbers := self._next_batch(candidates):
            accepted, batch = surviving(candidates), self._write(numbers, urn, writer, turns)
            for candidate in surviving(batch):
                self._screen(candidate, accepted)
            self._check(surviving(batch), turns)
            self._solve(surviving(batch), components_by_name, turns)
            self._admit(surviving(batch), accepted)
            candidates += batch
        return candidates

    def _next_batch(self, candidates: list[Candidate]) -> range:
        """As many attempts as should give the missing questions, at the yield so far."""
        if any(kind == "budget_exhausted" or is_outage(kind) for each in candidates for kind in each.failures):
            return range(0)
        made, accepted = len(candidates), len(surviving(candidates))
        needed = math.ceil((self.settings.questions - accepted) * (made + 1) / (accepted + 1))
        return range(made + 1, made + 1 + min(needed, self.settings.batch, self.settings.most_attempts - made))

    def _write(self, numbers: range, urn: Urn, writer: Writer, turns: Turns) -> list[Candidate]:
        chat = turns.chat("writer", self.writer)
        return turns.each(numbers, lambda number: writer.write(number, *urn.draw(number), chat), chat, "writing")

    def _screen(self, candidate: Candidate, accepted: list[Candidate]) -> None:
        if objection := unfaithful(candidate, self.library, self.language, self.tolerance):
            candidate.reject("faithfulness", *objection)
        elif objection := irrelevant(candidate, self.language):
            candidate.reject("relevance", *objection)
        elif objection := repetitive(candidate, accepted):
            candidate.reject("diversity", *objection)

    def _check(self, batch: list[Candidate], turns: Turns) -> None:
        if not batch:
            return
        chat = turns.chat("answer", self.answer)
        turns.each(batch, lambda each: try_checks(each, self.library, chat), chat, "checking")
        chat = turns.chat("judge", self.judge)
        turns.each(batch, lambda each: judge_checks(each, chat, self.tolerance, self.language), chat, "judging checks")

    def _solve(self, batch: list[Candidate], components_by_name: dict[str, Components], turns: Turns) -> None:
        if not batch:
            return
        solve(batch, self.settings.solvers, components_by_name, self.answer, turns)
        chat = turns.chat("judge", self.judge)
        turns.each(batch, lambda each: self._decide(each, chat), chat, "verifying")

    def _decide(self, candidate: Candidate, chat: Chat) -> None:
        for trial in candidate.solvers:
            compare(candidate, trial, chat, self.tolerance, self.language)
        if passes_gate(candidate.solvers, self.settings.gate):
            verify(candidate, self.library, chat)
        else:
            agreed = sum(trial.agrees for trial in candidate.solvers)
            candidate.reject("gate", "too few solvers agree", f"{agreed} of {len(candidate.solvers)}")

    def _admit(self, batch: list[Candidate], earlier: list[Candidate]) -> None:
        """In order of attempt. Only now is it known which of a batch's twins came through."""
        accepted = list(earlier)
        for candidate in batch:
            if objection := repetitive(candidate, accepted):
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
    files = CorpusFiles(corpus)
    synthesis = Synthesis(Library(files), language, settings, writer, answer, judge, tolerance, examples)
    candidates = synthesis.run(scope, systems, Models(runtime, indexing=True), seed)
    write_lines(files.candidates, candidates)
    write_lines(files.accepted_questions, accepted_questions(candidates))
    return [kind for candidate in candidates for kind in candidate.failures]
