"""What a config would take, by arithmetic alone. The assumptions are in resources/estimate.yaml."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from trailbench.config.corpora import BuiltinCorpus
from trailbench.config.roles import ChatModel, Model
from trailbench.datasets.lengths import count_pages
from trailbench.documents.readers.registry import reader_of
from trailbench.engine.needs import Needs
from trailbench.hardware import cuda_card
from trailbench.judging.scorer_registry import COMPLETENESS, CORRECTNESS
from trailbench.judging.scorers.completeness import POOL_TOKENS
from trailbench.models.billing.prices import bill, runs_here, token_price
from trailbench.pipeline.assumptions import (
    QUESTION_TOKENS,
    TOOLS_TOKENS,
    QuestionUsage,
    Rates,
    Scenario,
    read_assumptions,
)
from trailbench.pipeline.plan import Plan
from trailbench.pipeline.runner.cached import CachedWork, cached_work
from trailbench.records.usage import Usage
from trailbench.resources import prompt
from trailbench.systems.base.system import Router
from trailbench.text.tokens import count_tokens

PAGE_BYTES = 3000
# What an entailment model reads for one answer, as a count of the tokens that an embedder would take as long over.
ENTAILMENT_TOKENS = 3000
PASSPORT_TOKENS_A_PAGE = 80


@dataclass(frozen=True)
class WorkEstimate:
    """One line of an estimate."""

    work: str
    usage: Usage
    hours: float
    usd: float | None
    """What would be billed: nothing for a model on this machine, and None where the price is not known."""


def estimate(plan: Plan) -> dict[str, list[WorkEstimate]]:
    """Return the work of a run in each scenario, less what the cache can answer."""
    assumptions = read_assumptions()
    lengths = [length for corpus in plan.corpora for length in _document_lengths(plan, corpus)]
    cached = cached_work(plan)
    return {
        name: list(_Estimate(plan, scenario, assumptions.rates, cached, lengths).lines())
        for name, scenario in assumptions.scenarios.items()
    }


class _Estimate:
    """The arithmetic of one scenario."""

    def __init__(
        self, plan: Plan, scenario: Scenario, rates: dict[str, Rates], cached: CachedWork, lengths: list[int | None]
    ) -> None:
        self.plan = plan
        self.settings = plan.settings
        self.models = plan.settings.models
        self.scenario = scenario
        self.rates = rates
        self.cached = cached
        self.hardware = "gpu" if self.settings.preset == "gpu" or cuda_card() else "cpu"

        self.question_counts = [corpus.question_count for corpus in plan.builtin.values()]
        self.question_counts += [len(questions) for questions in plan.questions.values()]
        self.question_counts += [self.settings.synthesis.questions for _ in self.settings.synthesized]
        self.asked = self._sampled(self.settings.sample)

        self.documents = len(lengths)
        self.pages = sum(scenario.unseen_pages if length is None else length for length in lengths)
        asks_whole_corpora = all(corpus.scope == "corpus" for corpus in plan.corpora.values())
        scopes = len(plan.corpora) if asks_whole_corpora else self.documents
        self.pages_in_scope = self.pages / max(1, scopes)

    def lines(self) -> Iterator[WorkEstimate]:
        """Yield a line for each piece of work, in the order of a run."""
        if any("index" in index.roles(self.settings) for index in self.plan.used_indexes()):
            yield self._summaries()
        described = [name for name in self.plan.corpora if self.plan.describing_models(name)]
        if described:
            # Which pages have a figure is not known until they are read.
            model = self.models.index
            pages = self.pages * self.scenario.fill * len(described) / len(self.plan.corpora)
            page = Usage(1, model.image_tokens + TOOLS_TOKENS, 0, self.scenario.reply_length(model))
            yield self._chat("figures", model, page, math.ceil(pages))
        yield from self._embeddings()
        for system in self.plan.asked:
            yield from self._answering(system)
        yield from self._scoring()
        yield from self._experiments()

    def _summaries(self) -> WorkEstimate:
        # About a node a page; each page is read for its leaf, and half of them again for a parent.
        prompt_tokens = int(1.5 * self.scenario.page_tokens) + TOOLS_TOKENS
        node = Usage(1, prompt_tokens, 0, self.scenario.reply_length(self.models.index))
        passes = 0.0
        if self.settings.summaries == "model":
            passes += self._unbuilt("trees")
            if self._is_needed("forest"):
                passes += 2 * self._unbuilt("forest")  # each node is read for its passport, and again for its links
        if self._is_needed("pageindex"):
            passes += self._unbuilt("pageindex")
        return self._chat("summaries", self.models.index, node, int(self.pages * passes))

    def _embeddings(self) -> Iterator[WorkEstimate]:
        embedding = [needs for needs in self.plan.needs.values() if "vectors" in needs.names]
        by_folder = {needs.variant_folders.get("vectors"): needs.config for needs in embedding}
        for folder, config in by_folder.items():
            suffix = f" {folder}" if folder else ""
            tokens = self.pages * self.scenario.page_tokens / (1 - config.chunks.overlap)
            yield self._embedding(f"embedding{suffix}", f"vectors{suffix}", config.models.embedding, tokens)
        if self._is_needed("forest"):
            tokens = self.pages * PASSPORT_TOKENS_A_PAGE
            yield self._embedding("embedding passports", "passports", self.models.embedding, tokens)

    def _answering(self, name: str) -> Iterator[WorkEstimate]:
        needs = self.plan.needs[name]
        system = needs.system
        model = needs.config.models.answer
        usage = QuestionUsage(needs, self.scenario)
        left = self._left(name)

        has_listed_routes = isinstance(system, Router) and system.routes.keys() <= self.plan.systems.keys()
        if has_listed_routes and name not in self.settings.variants:
            yield self._chat(name, model, usage.choosing_a_route(), left)  # its routes' calls are in the cache
        elif needs.variant.use == "long_context":
            yield self._chat(name, model, usage.reading_everything(self.pages_in_scope), left)
        else:
            yield self._chat(name, model, usage.answering(), left)
            if "reranker" in needs.names:
                yield self._reranking(name, needs, usage)

    def _reranking(self, name: str, needs: Needs, usage: QuestionUsage) -> WorkEstimate:
        left = self._left(name)
        hardware = self.hardware
        if needs.retrieves:
            searches = (
                sum(self.question_counts) * left / max(1, self.asked * self.settings.repeats)
            )  # it searches whatever the sample
        else:
            searches = left * usage.tool_calls * self.scenario.fill
            if needs.config.models.answer.backend == "vllm":
                hardware = "cpu"  # vLLM has the card
        tokens = int(searches * needs.config.search.rerank_pool * usage.chunk_tokens)
        return self._encoding(
            f"{name}: reranking", needs.config.models.reranker, Usage(int(searches), tokens), hardware
        )

    def _scoring(self) -> Iterator[WorkEstimate]:
        """Yield a line for each scorer that calls a model."""
        plan = self.plan
        for entry in plan.scorers:
            name = str(entry)
            share = self._share_scored(name)
            answers = round(self.asked * share) * self.settings.repeats
            left = sum(max(0, answers - self.cached[name, system]) for system in plan.systems)
            for role, model in plan.scoring_models([entry]).items():
                if role == "verifier" and model.backend == "transformers":
                    yield self._encoding(name, model, Usage(left, left * ENTAILMENT_TOKENS), self.hardware)
                elif role == "verifier":
                    once = Usage(
                        1, self.settings.reading.tokens + 2 * TOOLS_TOKENS, 0, self.scenario.reply_length(model)
                    )
                    yield self._chat(name, model, once, left)
                else:
                    yield self._chat("judging" if name == CORRECTNESS else name, model, self._judgment(), left)
                if name == COMPLETENESS:
                    pooled = min(POOL_TOKENS, len(plan.systems) * self.settings.reading.tokens) * self.scenario.fill
                    once = Usage(1, int(pooled) + 2 * TOOLS_TOKENS, 0, self.scenario.reply_length(model))
                    questions = math.ceil(left / len(plan.systems) / self.settings.repeats)
                    yield self._chat("key points", model, once, questions)

    def _share_scored(self, scorer: str) -> float:
        """Return the share of the questions on which a scorer does any work."""
        without_gold = sum(question.answer is None for question in chain(*self.plan.questions.values()))
        share_without_gold = without_gold / max(1, sum(self.question_counts))
        if scorer == CORRECTNESS:
            return 1 - share_without_gold
        return share_without_gold if self.settings.scorers is None else 1.0

    def _experiments(self) -> Iterator[WorkEstimate]:
        settings = self.settings
        answer = self.models.answer
        judge = self.models.judge
        if "trails" in settings.experiments and "forest" in self.plan.systems:
            trails = settings.trails
            fresh_passes: float = trails.passes * 4
            if answer.temperature == 0:
                # A model that does not sample repeats itself, from the cache, until a trail changes what it is shown.
                fresh_passes = self.scenario.fill * (trails.passes - 1) * 2
            hunts = int(self._sampled(trails.sample or settings.sample) * (1 + trails.seeds * fresh_passes))
            yield self._chat("trails", answer, self._agent("forest"), hunts)
            yield self._chat("trails: judging", judge, self._judgment(), hunts)

        if "calibration" in settings.experiments:
            yield self._chat("calibration", judge, self._judgment(), settings.calibration.sample)

        attempts = int(len(settings.synthesized) * settings.synthesis.most_attempts * self.scenario.fill)
        if attempts:
            # The writer, each solver, and the checks together, are each taken to cost what a searching agent does.
            tries = attempts * (2 + len(settings.synthesis.solvers))
            yield self._chat("synthesis", answer, self._agent("grep"), tries)
            yield self._chat("synthesis: judging", judge, self._judgment(), tries)

    def _agent(self, system: str) -> Usage:
        """Return what an agent uses on one question, whether or not it is among the study's systems."""
        return QuestionUsage(Needs(system, self.settings), self.scenario).answering()

    def _judgment(self) -> Usage:
        """Return what the judge uses on one answer."""
        instructions = count_tokens(prompt("judge", tolerance="1%"))
        prompt_tokens = instructions + QUESTION_TOKENS + self.scenario.reply_length(self.models.answer)
        return Usage(1, prompt_tokens, 0, self.scenario.reply_length(self.models.judge))

    def _sampled(self, sample: int | None) -> int:
        """Return the number of questions in samples of this size of every corpus."""
        return sum(min(count, sample or count) for count in self.question_counts)

    def _left(self, system: str) -> int:
        """Return how many of a system's answers the cache does not have."""
        return max(0, self.asked * self.settings.repeats - self.cached["answers", system])

    def _is_needed(self, index: str) -> bool:
        return any(index in needs.names for needs in self.plan.needs.values())

    def _unbuilt(self, index: str) -> float:
        """Return the share of the corpora that lack an index."""
        return 1 - self.cached["index", index] / len(self.plan.corpora)

    def _embedding(self, work: str, index: str, model: Model, tokens: float) -> WorkEstimate:
        share = self._unbuilt(index)
        return self._encoding(work, model, Usage(int(self.documents * share), int(tokens * share)), self.hardware)

    def _encoding(self, work: str, model: Model, usage: Usage, hardware: str) -> WorkEstimate:
        rates = self.rates["endpoint" if model.backend == "endpoint" else hardware]
        return _line(work, model, usage, usage.prompt_tokens / rates.encoder)

    def _chat(self, work: str, model: ChatModel, once: Usage, times: int) -> WorkEstimate:
        """Return the line of some work with a chat model that is done this many times."""
        usage = Usage(
            once.calls * times, once.prompt_tokens * times, once.cached_tokens * times, once.completion_tokens * times
        )
        hardware = {"endpoint": "endpoint", "vllm": "gpu", "transformers": self.hardware, "reader": "reader"}
        rates = self.rates[hardware[model.backend]]

        at_once = 1
        if model.backend == "vllm":
            # An agent's last prompt is about twice its mean.
            longest = (once.prompt_tokens + once.completion_tokens) * min(once.calls, 2) // once.calls
            at_once = max(1, min(model.concurrency, rates.kv_tokens // min(model.context, longest)))
        reading_seconds = (usage.prompt_tokens - usage.cached_tokens) / rates.prompt
        writing_seconds = usage.completion_tokens / rates.output / at_once
        return _line(work, model, usage, reading_seconds + writing_seconds)


def _line(work: str, model: Model, usage: Usage, seconds: float) -> WorkEstimate:
    """Add the price to some work. At an endpoint, its seconds are shared among the calls in flight."""
    price = token_price(model)
    if runs_here(model):
        return WorkEstimate(work, usage, seconds / 3600, bill(price, usage) if price else 0.0)
    return WorkEstimate(work, usage, seconds / 3600 / model.concurrency, bill(price, usage) if price else None)


def _document_lengths(plan: Plan, name: str) -> Iterator[int | None]:
    """Yield each file's pages, or None if it is still to be downloaded. A file with no pages counts by its size."""
    corpus = plan.corpora[name]
    sources = plan.contents[name].sources
    present = {source.id for source in sources if Path(source.path).exists()}
    counted = count_pages(sources, present, corpus.reading(plan.settings.cache))
    for source in sources:
        if not reader_of(source.path).paged:
            size = Path(source.path).stat().st_size if source.id in present else 0
            yield 1 + size // PAGE_BYTES
        elif isinstance(corpus, BuiltinCorpus):
            yield corpus.pages
        elif source.id in present:
            yield counted.get(source.id, 0)
        else:
            yield None
