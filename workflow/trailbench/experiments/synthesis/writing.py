"""The writer: an agent searches the corpus, and one more call proposes a question from what it found."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import zip_longest
from typing import Any

from trailbench.errors import Failure
from trailbench.experiments.synthesis.question_rules import question_rules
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
# The room kept for "Source 12: " and the gap before it.
LABEL_TOKENS = 8
# The reply has a field for each source, and the settings allow at most eight sources.
_SOURCE_FIELDS = "abcdefgh"
# A page that the agent's notes name: "page 12", "p. 12", "página 12".
_PAGE_NUMBER = re.compile(r"\b[pP]\w*\.? ?(\d+)")


class Writer:
    """Writes candidate questions in one language, in the style of any example questions."""

    def __init__(self, components: Components, language: Language, examples: Sequence[str] = ()) -> None:
        self._style = _style_prompt(examples)
        self._tools = {tool.name: tool for tool in iterative.tools(components)}
        self._settings = components.settings.agent
        self._language = language

    def write(self, number: int, drawn: Draw, origin: Passage, chat: Chat) -> Candidate:
        """Research a draw, starting from its chunk, and return a candidate. One that fails is returned as rejected."""
        candidate = Candidate(number, drawn)

        def work(attempt: Attempt) -> str:
            notes, passages = self._research(drawn, origin, attempt, chat)
            self._propose(candidate, clip(notes, NOTE_TOKENS), passages, attempt.meter, chat)
            return notes

        task = prompt("synthesis_research", brief=_brief(drawn))
        outcome = run_attempt(Query(str(number), task, drawn.document), work)
        candidate.record_work(outcome.search_usage, outcome.status)
        if outcome.status != "ok":
            candidate.reject("writing", CALL_FAILED, f"{outcome.status}: {outcome.error}")
        elif not (candidate.proposed.question and candidate.proposed.answer):
            candidate.reject("writing", "the question or the answer is empty")
        return candidate

    def _research(self, drawn: Draw, origin: Passage, attempt: Attempt, chat: Chat) -> tuple[str, list[Passage]]:
        """Run the agent, and return its notes and all the passages that it found, the most promising first.

        The agent starts with the drawn chunk and the results of a search for the topic.
        """
        hits = self._tools["search"].run(drawn.topic, attempt.query, attempt.meter).passages
        opening = list(dict.fromkeys([origin, *hits]))
        results_by_call = [opening]

        def briefing(query: Query, tokens: int) -> str:
            return show(Observation(passages=opening), tokens).text

        tools = [_recording(tool, results_by_call) for tool in self._tools.values()]
        notes = run_agent(tools, briefing, self._settings, attempt, chat)
        return notes, _most_promising_first(results_by_call, notes)

    def _propose(self, candidate: Candidate, notes: str, passages: list[Passage], meter: Meter, chat: Chat) -> None:
        """Ask the model for a question from the passages, and store its proposal and quotes in the candidate."""
        drawn = candidate.drawn
        # A model whose strings are cut short cannot copy a quote. It cites a source, and all of that is the quote.
        copies = chat.model.max_chars is None
        calculates = question_rules().methods[drawn.method].arithmetic
        instructions = self._instructions(drawn, copies, calculates)

        def messages(sources: list[Shown]) -> list[Message]:
            listing = "\n\n".join(f"Source {number}: {source.text}" for number, source in enumerate(sources, 1))
            material = prompt("synthesis_material", sources=listing, notes=notes, brief=_brief(drawn))
            return [{"role": "system", "content": instructions}, {"role": "user", "content": material}]

        room = min(self._settings.observation_tokens, chat.room - prompt_tokens(messages([])))
        sources = _sources(passages, room, drawn.sources)
        if not sources:
            raise Failure("context_overflow", "the writer's context has no room for a source")
        reply = chat.ask(messages(sources), _schema(len(sources), drawn.sources, copies, calculates), meter)
        candidate.proposal = Proposal(
            question=" ".join(reply["question"].split()),
            answer=" ".join(reply["answer"].split()),
            reasoning=reply["reasoning"],
            expression=reply["expression"] if calculates else None,
        )
        quotes = []
        for citation in reply["evidence"].values():
            quotes += _quotes(citation, sources)
        candidate.quotes = list(dict.fromkeys(quotes))

    def _instructions(self, drawn: Draw, copies: bool, calculates: bool) -> str:
        """Return the system prompt of the call that proposes a question."""
        fields = prompt(
            "synthesis_fields",
            quotes=f" {prompt('synthesis_quotes')}" if copies else "",
            expression=f"\n{prompt('synthesis_expression')}" if calculates else "",
        )
        reach = "search this one document" if drawn.document else "search many documents, without being told which"
        writer = prompt("synthesis_writer", reach=reach, language=self._language.title(), fields=fields)
        return f"{writer}\n\n{self._style}".strip()


def _style_prompt(examples: Sequence[str]) -> str:
    """Return the part of the prompt that shows the example questions, or nothing if there are none."""
    if not examples:
        return ""
    listing = "\n".join(f"- {clip(example, EXAMPLE_TOKENS)}" for example in examples)
    return prompt("synthesis_style", examples=listing)


def _brief(drawn: Draw) -> str:
    """Return the part of a prompt that states the topic, the period, the method and the number of sources."""
    task = question_rules().methods[drawn.method].task
    period = drawn.period or "any"
    return prompt("synthesis_brief", topic=drawn.topic, period=period, method=task, sources=drawn.sources)


def _recording(tool: Tool, results_by_call: list[list[Passage]]) -> Tool:
    """Return a copy of a tool that also appends the passages of each call to `results_by_call`."""

    def run(argument: str, query: Query, meter: Meter) -> Observation:
        observation = tool.run(argument, query, meter)
        results_by_call.append(list(observation.passages))
        return observation

    return replace(tool, run=run)


def _most_promising_first(results_by_call: list[list[Passage]], notes: str) -> list[Passage]:
    """Interleave the calls' results by rank, and move to the front the pages that the agent's notes name."""
    interleaved = []
    for same_rank in zip_longest(*results_by_call):
        interleaved += [passage for passage in same_rank if passage]
    named_pages = set(_PAGE_NUMBER.findall(notes))
    named = [passage for passage in interleaved if str(passage.page) in named_pages]
    unnamed = [passage for passage in interleaved if str(passage.page) not in named_pages]
    return named + unnamed


def _sources(passages: list[Passage], room: int, wanted: int) -> list[Shown]:
    """Make a source of each page's passages while there is room. No page takes so much that `wanted` would not fit."""
    most_per_page = room // wanted
    sources = []
    for page_passages in _group_by_page(passages):
        shown = show(Observation(passages=page_passages), min(room, most_per_page) - LABEL_TOKENS)
        if not shown.passages:
            break
        sources.append(shown)
        room -= count_tokens(shown.text) + LABEL_TOKENS
    return sources


def _group_by_page(passages: list[Passage]) -> list[list[Passage]]:
    """Group passages by page, leaving out any whose text lies within another of its page."""
    by_page: dict[Page, list[Passage]] = {}
    for passage in passages:
        page = Page(passage.document, passage.page)
        kept = by_page.get(page, [])
        if any(passage.text in earlier.text for earlier in kept):
            continue
        not_contained = [earlier for earlier in kept if earlier.text not in passage.text]
        by_page[page] = [*not_contained, passage]
    return list(by_page.values())


def _schema(shown: int, wanted: int, copies: bool, calculates: bool) -> Schema:
    """Return a proposal's schema. It has a field for each source wanted, as a weak model may never close a list."""
    citation_fields = {"source": choice(str(number) for number in range(1, shown + 1))}
    if copies:
        citation_fields["quotes"] = {"type": "array", "items": TEXT}
    citation = record(**citation_fields)
    evidence = record(**dict.fromkeys(_SOURCE_FIELDS[:wanted], citation))
    fields = {"evidence": evidence, "question": TEXT, "reasoning": TEXT}
    if calculates:
        fields["expression"] = TEXT
    fields["answer"] = TEXT
    return record(**fields)


def _quotes(citation: dict[str, Any], sources: list[Shown]) -> list[Quote]:
    """Return the quotes of one citation in the reply. If it has no `quotes` field, its whole source is quoted."""
    passages = sources[int(citation["source"]) - 1].passages
    first = passages[0]  # a source's passages are all on one page
    texts = citation.get("quotes", [passage.text for passage in passages])
    return [Quote(first.document, first.page, text.strip()) for text in texts]
