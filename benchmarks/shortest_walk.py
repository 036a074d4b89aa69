"""What an agent's prompts add up to if it never takes a wrong step. It is a lower bound, and no result."""

import re
from typing import Any

from trailbench.config.roles import ChatModel
from trailbench.engine.answering import answerer
from trailbench.indexes.tree.view import View
from trailbench.models.backends.interface import Message, prompt_tokens
from trailbench.models.billing.meter import Meter
from trailbench.models.chat import Chat
from trailbench.models.schemas import Schema
from trailbench.records.answers import Query
from trailbench.records.gold import Question
from trailbench.records.trees import Node, walk
from trailbench.resources import prompt
from trailbench.systems.base.system import Components

THOUGHT = "This part of the contents is the most likely to hold what the question asks for, so I will look there next."


class Guide(Chat):
    def __init__(self, components: Components) -> None:
        model = ChatModel(backend="transformers", name="none")
        super().__init__("answer", model, components.models.runtime, components.models.wallet)
        self.tokens = 0

    def ask(self, messages: list[Message], schema: Schema, meter: Meter) -> dict[str, Any]:
        self.tokens += prompt_tokens(messages)
        tool, argument = self.step("\n".join(message["content"] for message in messages[1:]), messages[-1]["content"])
        return {"thought": THOUGHT, "tool": tool, "argument": argument}

    def step(self, seen: str, last: str) -> tuple[str, str]:
        raise NotImplementedError


class TreeGuide(Guide):
    """Opens branches until the smallest section over each gold page is in sight, then reads the gold pages."""

    def __init__(self, components: Components, question: Question) -> None:
        super().__init__(components)
        self._unread = sorted(page.page for page in question.evidence or [])
        nodes = list(enumerate(View(components.trees.of(question.document)).nodes, 1))
        self._paths = []
        for page in self._unread:
            over = [(number, node) for number, node in nodes if node.start <= page <= node.end]
            last = min(over, key=lambda pair: pair[1].span)
            self._paths.append([number for number, node in over if number == last[0] or _holds(node, last[1])])

    def step(self, seen: str, last: str) -> tuple[str, str]:
        numbers = set(map(int, re.findall(r"(?m)^\s*#(\d+) ", seen)))
        hidden = [path for path in self._paths if path[-1] not in numbers]
        if hidden and self._unread:
            deepest = max((number for number in hidden[0] if number in numbers), default=0)
            more = re.search(r'open "(#\d+\+\d+)"', last)
            return "open", more[1] if more else f"#{deepest}"
        pages, self._unread = ",".join(map(str, self._unread)), []
        if rest := re.search(r'For the rest, read "(.+?)"', last):
            pages = rest[1]
        return "read" if pages else "answer", pages


class ForestGuide(Guide):
    """Locates by the question, picks the gold nodes that are in sight, and locates the others by their titles."""

    def __init__(self, components: Components, question: Question) -> None:
        super().__init__(components)
        self._nodes = [components.forest.scope(page.document) for page in question.evidence or []]
        self._searches = [question.question]
        self._sought: list[int] = []
        self._several = "#12 #" in prompt("tool_pick")

    def step(self, seen: str, last: str) -> tuple[str, str]:
        unread = [node for node in self._nodes if f"[{node.document}, page" not in seen]
        in_sight = [node for node in unread if f"#{node.id} " in seen or node.id in self._sought]
        if self._searches or (unread and not in_sight):
            self._sought += [unread[0].id] * (not self._searches)
            return "locate", self._searches.pop() if self._searches else unread[0].title
        picked = " ".join(f"#{node.id}" for node in in_sight[: None if self._several else 1])
        return "pick" if unread else "answer", picked


def _holds(node: Node, other: Node) -> bool:
    return any(each is other for each in walk(node.children))


def walk_tokens(components: Components, question: Question) -> int:
    system, guide = (
        ("tree", TreeGuide(components, question))
        if question.document
        else ("forest", ForestGuide(components, question))
    )
    answer = answerer(system, components, guide)(Query(question.id, question.question, question.document))
    if answer.status != "ok" or not set(question.evidence or []) <= set(answer.read):
        raise SystemExit(f"the walk for {question.id} did not reach its gold pages: {answer.error}")
    return guide.tokens
