"""The writer: an agent searches the corpus, and one more call proposes a question from what it found."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import zip_longest
from typing import Any

from trailbench.errors import Failure
from trailbench.experiments.synthesis.recipes import recipes
from trailbench.experiments.synthesis.records import CALL_FAILED, Candidate, Draw, Proposal, Quote
from trailbench.models.backends.interface import Message, prompt_tokens
from trailbench.models.billing.meter import Meter
from trailbench.models.chat import Chat
from trailbench.models.schemas import TEXT, Schema, choice, record
from trailbench.records.answers import Query
from trailbench.records.documents import Page, Passage
from trailbench.resources import prompt
from trailbench.systems import iterative
from trailbench.systems.agent.loop import run_agent
from trailbench.systems.base.attempt import Attempt, run_attempt
from trailbench.systems.base.showing import Shown, show
from trailbench.systems.base.system import Components, Observation, Tool
from trailbench.text.languages import Language
from trailbench.text.tokens import clip, count_tokens

NOTE_TOKENS = 300
EXAMPLE_TOKENS = 80
# For "Source 12: " and the gap before it.
LABEL_TOKENS = 8


class Writer:
    def __init__(self, components: Components, language: Language, examples: Sequence[str] = ()) -> None:
        self._style = (
            prompt("synthesis_style", examples="\n".join(f"- {clip(each, EXAMPLE_TOKENS)}" for each in examples))
            if examples
            else ""
        )
        self._tools = {tool.name: tool for tool in iterative.tools(components)}
        self._settings = components.settings.agent
        self._language = language

    def write(self, number: int, drawn: Draw, origin: Passage, chat: Chat) -> Candidate:
        candidate = Candidate(number, drawn)

        def work(attempt: Attempt) -> str:
            notes, found = self._research(drawn, origin, attempt, chat)
            self._propose(candidate, clip(notes, NOTE_TOKENS), found, attempt.meter, chat)
            return notes

        task = prompt("synthesis_research", brief=_brief(drawn))
        outcome = run_attempt(Query(str(number), task, drawn.document), work)
        candidate.account(outcome.search_usage, outcome.status)
        if outcome.status != "ok":
            candidate.reject("writing", CALL_FAILED, f"{outcome.status}: {outcome.error}")
        elif not (candidate.proposed.question and candidate.proposed.answer):
            candidate.reject("writing", "the question or the answer is empty")
        return candidate

    def _research(self, drawn: Draw, origin: Passage, attempt: Attempt, chat: Chat) -> tuple[str, list[Passage]]:
        """The agent's notes, and all that it found, the most promising first. The topic is searched for it."""
        hits = self._tools["search"].run(drawn.topic, attempt.query, attempt.meter).passages
        opening = list(dict.fromkeys([origin, *hits]))
        finds = [opening]

        def recording(tool: Tool) -> Tool:
            def run(argument: str, query: Query, meter: Meter) -> Observation:
                observation = tool.run(argument, query, meter)
                finds.append(list(observation.passages))
                return observation

            return replace(tool, run=run)

        def briefing(query: Query, tokens: int) -> str:
            return show(Observation(passages=opening), tokens).text

        notes = run_agent(list(map(recording, self._tools.values())), briefing, self._settings, attempt, chat)
        by_rank = [passage for rank in zip_longest(*finds) for passage in rank if passage]
        named = set(re.findall(r"\b[pP]\w*\.? ?(\d+)", notes))
        return notes, sorted(by_rank, key=lambda passage: str(passage.page) not in named)

    def _propose(self, candidate: Candidate, notes: str, found: list[Passage], meter: Meter, chat: Chat) -> None:
        drawn = candidate.drawn
        # A model whose strings are cut short cannot copy a quote. It cites a source, and all of that is the quote.
        copies, calculates = chat.model.max_chars is None, recipes().methods[drawn.method].arithmetic
        instructions = self._instructions(drawn, copies, calculates)

        def messages(sources: list[Shown]) -> list[Message]:
            listing = "\n\n".join(f"Source {number}: {source.text}" for number, source in enumerate(sources, 1))
            material = prompt("synthesis_material", sources=listing, notes=notes, brief=_brief(drawn))
            return [{"role": "system", "content": instructions}, {"role": "user", "content": material}]

        room = min(self._settings.observation_tokens, chat.room - prompt_tokens(messages([])))
        if not (sources := _sources(found, room, drawn.sources)):
            raise Failure("context_overflow", "the writer's context has no room for a source")
        reply = chat.ask(messages(sources), _schema(len(sources), drawn.sources, copies, calculates), meter)
        question, answer = (" ".join(reply[field].split()) for field in ("question", "answer"))
        candidate.proposal = Proposal(question, answer, reply["reasoning"], reply["expression"] if calculates else None)
        cited = reply["evidence"].values()
        candidate.quotes = list(dict.fromkeys(quote for citation in cited for quote in _quotes(citation, sources)))

    def _instructions(self, drawn: Draw, copies: bool, calculates: bool) -> str:
        fields = prompt(
            "synthesis_fields",
            quotes=f" {prompt('synthesis_quotes')}" if copies else "",
            expression=f"\n{prompt('synthesis_expression')}" if calculates else "",
        )
        reach = "search this one document" if drawn.document else "search many documents, without being told which"
        writer = prompt("synthesis_writer", reach=reach, language=self._language.title(), fields=fields)
        return f"{writer}\n\n{self._style}".strip()


def _brief(drawn: Draw) -> str:
    task = recipes().methods[drawn.method].task
    return prompt(
        "synthesis_brief", topic=drawn.topic, period=drawn.period or "any", method=task, sources=drawn.sources
    )


def _sources(found: list[Passage], room: int, wanted: int) -> list[Shown]:
    """What was found of each page, while there is room. No page takes so much that `wanted` pages would not fit."""
    pages: dict[Page, list[Passage]] = {}
    for passage in found:
        kept = pages.setdefault(Page(passage.document, passage.page), [])
        if not any(passage.text in other.text for other in kept):
            kept[:] = [*(other for other in kept if other.text not in passage.text), passage]
    sources, share = [], room // wanted
    for passages in pages.values():
        shown = show(Observation(passages=passages), min(room, share) - LABEL_TOKENS)
        if not shown.passages:
            break
        sources.append(shown)
        room -= count_tokens(shown.text) + LABEL_TOKENS
    return sources


def _schema(shown: int, wanted: int, copies: bool, calculates: bool) -> Schema:
    """A field for each source wanted, since a weak model may never close a list."""
    quotes: dict[str, Schema] = {"quotes": {"type": "array", "items": TEXT}} if copies else {}
    citation = record(source=choice(map(str, range(1, shown + 1))), **quotes)
    return record(
        evidence=record(**dict.fromkeys("abcdefgh"[:wanted], citation)),
        question=TEXT,
        reasoning=TEXT,
        **({"expression": TEXT} if calculates else {}),
        answer=TEXT,
    )


def _quotes(citation: dict[str, Any], sources: list[Shown]) -> list[Quote]:
    passages = sources[int(citation["source"]) - 1].passages
    texts = citation.get("quotes", [passage.text for passage in passages])
    return [Quote(passages[0].document, passages[0].page, text.strip()) for text in texts]
