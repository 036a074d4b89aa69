"""What a config would take, by arithmetic alone. The assumptions are in resources/estimate.yaml."""

import math
from collections import Counter
from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import yaml

from trailbench.config.corpora import BuiltinCorpus
from trailbench.config.roles import ChatModel, Model
from trailbench.config.settings import Settings
from trailbench.config.strict import Strict
from trailbench.datasets.lengths import count_pages
from trailbench.documents.readers.registry import reader_of
from trailbench.engine.needs import Needs
from trailbench.hardware import cuda_card
from trailbench.models.billing.prices import bill, runs_here, token_price
from trailbench.pipeline.cached import cached_work
from trailbench.pipeline.plan import Plan
from trailbench.records.documents import Source
from trailbench.records.usage import Usage
from trailbench.resources import prompt, resource
from trailbench.systems.agent.troop import MOST_FORAGERS
from trailbench.systems.base.system import Agent, Control, Retriever, Router, Troop
from trailbench.systems.tools.tree import TOP_TOKENS
from trailbench.text.tokens import count_tokens

QUESTION_TOKENS = 80
PAGE_BYTES = 3000
TOOLS_TOKENS = 200
RESULT_TOKENS = 40
TREE_TOKENS_A_PAGE = 200
PASSPORT_TOKENS_A_PAGE = 80


class Scenario(Strict):
    page_tokens: int
    unseen_pages: int
    gold_pages: float
    fill: float
    tool_calls: int | None
    reply_tokens: int | None
    prefix_cached: bool


class Rates(Strict):
    prompt: float
    output: float
    encoder: float
    kv_tokens: int = 0


class Assumptions(Strict):
    scenarios: dict[str, Scenario]
    rates: dict[str, Rates]
    disagreement: float
    icc: float


@dataclass(frozen=True)
class WorkEstimate:
    work: str
    usage: Usage
    hours: float
    usd: float | None
    """What would be billed: nothing for a model on this machine, and None where the price is not known."""


def read_assumptions() -> Assumptions:
    return Assumptions.model_validate(yaml.safe_load(resource("estimate.yaml").read_bytes()))


def estimate(plan: Plan) -> dict[str, list[WorkEstimate]]:
    """For each scenario, the work of a run, less what the cache can answer."""
    assumptions = read_assumptions()
    lengths = [length for corpus in plan.corpora for length in _lengths(plan, corpus)]
    cached = cached_work(plan)
    return {
        name: _Estimate(plan, scenario, assumptions.rates, cached).lines(lengths)
        for name, scenario in assumptions.scenarios.items()
    }


class _Estimate:
    def __init__(
        self, plan: Plan, scenario: Scenario, rates: dict[str, Rates], cached: Counter[tuple[str, str]]
    ) -> None:
        self.plan, self.scenario, self.rates, self.cached = plan, scenario, rates, cached
        self.settings, self.models = plan.settings, plan.settings.models
        counts = [corpus.question_count for corpus in plan.builtin.values()] + list(map(len, plan.questions.values()))
        self.counts = counts = counts + [self.settings.synthesis.questions] * len(plan.settings.synthesized)
        self.questions = sum(counts)
        self.asked = sum(min(count, self.settings.sample or count) for count in counts)
        self.local = "gpu" if self.settings.preset == "gpu" or cuda_card() else "cpu"
        self.document_pages = 0.0
        """Of what is in a question's scope, on average."""

    @property
    def chunk(self) -> float:
        return self.settings.chunks.tokens * self.scenario.fill

    def _of(self, settings: Settings) -> Self:
        """With a variant's settings."""
        other = copy(self)
        other.settings, other.models = settings, settings.models
        return other

    def lines(self, lengths: list[int | None]) -> list[WorkEstimate]:
        lines = []
        pages = sum(self.scenario.unseen_pages if length is None else length for length in lengths)
        whole = all(corpus.scope == "corpus" for corpus in self.plan.corpora.values())
        self.document_pages = pages / max(1, len(self.plan.corpora) if whole else len(lengths))
        if "index" in self.plan.roles():
            # About a node a page; each page is read for its leaf, and half of them again for a parent.
            node = Usage(1, int(1.5 * self.scenario.page_tokens) + TOOLS_TOKENS, 0, self._reply(self.models.index))
            forest = any("forest" in self.plan.needs[name].names for name in self.plan.systems)
            # A forest reads each node again for its passport, and asks once more for its links.
            ours = (self._unbuilt("trees") + 2 * forest * self._unbuilt("forest")) * (
                self.settings.summaries == "model"
            )
            indexes = ours + any("pageindex" in needs.names for needs in self.plan.needs.values()) * self._unbuilt(
                "pageindex"
            )
            lines.append(self._chat("summaries", self.models.index, node, int(pages * indexes)))
        for place, needs in {
            each.variant_folders.get("vectors"): each for each in self.plan.needs.values() if "vectors" in each.names
        }.items():
            tokens = pages * self.scenario.page_tokens / (1 - needs.config.chunks.overlap)
            chunks = self._embedding(f"vectors {place}" if place else "vectors", len(lengths), tokens)
            work = f"embedding {place}" if place else "embedding"
            lines.append(self._encoding(work, needs.config.models.embedding, chunks, self.local))
        if any("forest" in self.plan.needs[name].names for name in self.plan.systems):
            passports = self._embedding("passports", len(lengths), pages * PASSPORT_TOKENS_A_PAGE)
            lines.append(self._encoding("embedding passports", self.models.embedding, passports, self.local))
        lines += [line for name in self.plan.asked for line in self._of(self.plan.needs[name].config)._answering(name)]
        case = count_tokens(prompt("judge", tolerance="1%")) + QUESTION_TOKENS + self._reply(self.models.answer)
        judging = Usage(1, case, 0, self._reply(self.models.judge))
        if self.settings.judge:
            unjudged = sum(self._left(name, "judgments") for name in self.plan.systems)
            lines.append(self._chat("judging", self.settings.judge, judging, unjudged))
        return [*lines, *self._experiments(judging)]

    def _answering(self, name: str) -> Iterator[WorkEstimate]:
        needs, answer = self.plan.needs[name], self.models.answer
        system, is_variant = needs.system, name in self.settings.variants
        if isinstance(system, Router) and not is_variant and system.routes.keys() <= self.plan.systems.keys():
            choosing = Usage(1, TOOLS_TOKENS + QUESTION_TOKENS, 0, 10)  # its routes' calls are in the cache
            yield self._chat(name, answer, choosing, self._left(name))
        elif needs.variant.use == "long_context":
            tokens = min(int(self.document_pages * self.scenario.page_tokens) + QUESTION_TOKENS, self._room())
            yield self._chat(name, answer, Usage(1, tokens, 0, self._reply(answer)), self._left(name))
        else:
            by_agent = not isinstance(system, Retriever | Control)  # a router is taken to choose its dearer route
            each = self._agent(name) if by_agent else self._reader(name)
            # A troop's foragers share one agent's steps. Its split and their reports are calls of their own.
            extra = [self._reader(name)] * (1 + MOST_FORAGERS) * isinstance(system, Troop)
            yield self._chat(name, answer, sum(extra, each), self._left(name))
            if "reranker" in needs.names:
                yield self._reranking(name, by_agent)

    def _left(self, system: str, stage: str = "answers") -> int:
        return max(0, self.asked - self.cached[stage, system])

    def _unbuilt(self, index: str) -> float:
        """The share of the corpora that lack it."""
        return 1 - self.cached["index", index] / len(self.plan.corpora)

    def _embedding(self, index: str, calls: int, tokens: float) -> Usage:
        return Usage(int(calls * self._unbuilt(index)), int(tokens * self._unbuilt(index)))

    def _experiments(self, judging: Usage) -> Iterator[WorkEstimate]:
        settings, answer, judge = self.settings, self.models.answer, self.models.judge
        if "trails" in settings.experiments and "forest" in self.plan.systems:
            trails = settings.trails
            asked = sum(min(count, trails.sample or settings.sample or count) for count in self.counts)
            # A model that does not sample repeats itself, from the cache, until a trail changes what it is shown.
            fresh = self.scenario.fill * (trails.passes - 1) * 2 if answer.temperature == 0 else trails.passes * 4
            hunts = int(asked * (1 + trails.seeds * fresh))
            yield self._chat("trails", answer, self._agent("forest"), hunts)
            yield self._chat("trails: judging", judge, judging, hunts)
        if "calibration" in settings.experiments:
            yield self._chat("calibration", judge, judging, settings.calibration.sample)
        if attempts := int(len(self.plan.settings.synthesized) * settings.synthesis.most_attempts * self.scenario.fill):
            # The writer, each solver, and the checks together, are each taken to cost what a searching agent does.
            tries = attempts * (2 + len(settings.synthesis.solvers))
            yield self._chat("synthesis", answer, self._agent("grep"), tries)
            yield self._chat("synthesis: judging", judge, judging, tries)

    def _reader(self, name: str) -> Usage:
        passages = 0.0
        if isinstance(self.plan.systems[name], Retriever):
            reading, whole_pages = self.settings.reading, self.plan.needs[name].names & {"trees", "forest"}
            each = self.scenario.page_tokens if whole_pages else self.chunk
            passages = min(reading.tokens, (reading.passages or math.inf) * each)
        elif "gold_pages" in self.plan.needs[name].names:
            passages = self.scenario.gold_pages * self.scenario.page_tokens + TOOLS_TOKENS
        opening = QUESTION_TOKENS
        if not self.models.answer.is_reader:
            opening += count_tokens(prompt("reader", answering=prompt("answering")))
        size, reply = min(int(opening + passages), self._room()), self._reply(self.models.answer)
        # The oracle has nothing to find, and uses a tool in few of an agent's steps, unless it takes them all.
        extra = self._tool_calls() // (4 if self.scenario.tool_calls else 1) if self.plan.needs[name].has_tools else 0
        sizes = [min(size + calls * (reply + RESULT_TOKENS), self._room()) for calls in range(extra + 1)]
        return Usage(len(sizes), sum(sizes), sum(sizes[:-1]) * self.scenario.prefix_cached, reply * len(sizes))

    def _agent(self, name: str) -> Usage:
        opening = count_tokens(prompt("agent", tools="", steps=0, answering=prompt("answering")))
        needs, whole = Needs(name, self.plan.settings).names, self.settings.tree.structure == "whole"
        if "pageindex" in needs or ("trees" in needs and whole):
            opening += self.scenario.unseen_pages * TREE_TOKENS_A_PAGE
        elif isinstance(system := self.plan.systems.get(name), Agent) and system.starts_with_passages:
            opening = max(opening, self.settings.reading.tokens - TOOLS_TOKENS)
        elif "trees" in needs:
            opening += min(TOP_TOKENS, self.settings.agent.observation_tokens)
        reply = self._reply(self.models.answer)
        # Only one of the forest's tools, and about one call in three, shows over 800 tokens.
        observation = self.settings.agent.observation_tokens
        observation = (
            (observation + 2 * min(observation, 800)) // 3 if needs & {"forest", "trees"} == {"forest"} else observation
        )
        turn = reply + int(observation * self.scenario.fill)
        sizes = [
            min(opening + TOOLS_TOKENS + QUESTION_TOKENS + calls * turn, self._room())
            for calls in range(self._tool_calls() + 1)
        ]
        # Once the context is full, old observations give way, and the prefix is read again.
        cached = sum(size for size in sizes[:-1] if size + turn <= self._room()) * self.scenario.prefix_cached
        return Usage(len(sizes), sum(sizes), cached, reply * len(sizes))

    def _reranking(self, name: str, by_agent: bool) -> WorkEstimate:
        left = self._left(name)
        searches = (
            left * self._tool_calls() * self.scenario.fill if by_agent else self.questions * left / max(1, self.asked)
        )
        tokens = int(searches * self.settings.search.rerank_pool * self.chunk)
        place = "cpu" if by_agent and self.models.answer.backend == "vllm" else self.local
        return self._encoding(f"{name}: reranking", self.models.reranker, Usage(int(searches), tokens), place)

    def _chat(self, work: str, model: ChatModel, each: Usage, times: int) -> WorkEstimate:
        counts = (each.calls, each.prompt_tokens, each.cached_tokens, each.completion_tokens)
        usage = Usage(counts[0] * times, counts[1] * times, counts[2] * times, counts[3] * times)
        places = {"endpoint": "endpoint", "vllm": "gpu", "transformers": self.local, "reader": "reader"}
        rates = self.rates[places[model.backend]]
        # An agent's last prompt is about twice its mean.
        longest = min(model.context, (each.prompt_tokens + each.completion_tokens) * min(each.calls, 2) // each.calls)
        together = max(1, min(model.concurrency, rates.kv_tokens // longest)) if model.backend == "vllm" else 1
        reading = (usage.prompt_tokens - usage.cached_tokens) / rates.prompt
        return _line(work, model, usage, reading + usage.completion_tokens / rates.output / together)

    def _encoding(self, work: str, model: Model, usage: Usage, place: str) -> WorkEstimate:
        rates = self.rates["endpoint" if model.backend == "endpoint" else place]
        return _line(work, model, usage, usage.prompt_tokens / rates.encoder)

    def _tool_calls(self) -> int:
        return min(self.scenario.tool_calls or self.settings.agent.steps, self.settings.agent.steps)

    def _reply(self, model: ChatModel) -> int:
        return min(self.scenario.reply_tokens or model.max_tokens, model.max_tokens)

    def _room(self) -> int:
        return self.models.answer.context - self.models.answer.max_tokens


def _line(work: str, model: Model, usage: Usage, seconds: float) -> WorkEstimate:
    price = token_price(model)
    usd = bill(price, usage) if price else 0.0 if runs_here(model) else None
    return WorkEstimate(work, usage, seconds / 3600 / (1 if runs_here(model) else model.concurrency), usd)


def _lengths(plan: Plan, name: str) -> list[int | None]:
    """None for a document that is still to be downloaded. A file with no pages counts by its size."""
    corpus, sources = plan.corpora[name], plan.contents[name].sources
    here = {source.id: Path(source.path) for source in sources if Path(source.path).exists()}
    counted = count_pages(sources, set(here), corpus.reading(plan.settings.cache))

    def length(source: Source) -> int | None:
        if not reader_of(source.path).paged:
            return 1 + here[source.id].stat().st_size // PAGE_BYTES if source.id in here else 1
        if isinstance(corpus, BuiltinCorpus):
            return corpus.pages
        return counted.get(source.id, 0) if source.id in here else None

    return list(map(length, sources))
