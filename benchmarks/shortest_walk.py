"""What the `tree` agent's prompts add up to if it never takes a wrong step. It is a lower bound, and no result."""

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
from trailbench.systems.base.system import Bench

THOUGHT = "This part of the contents is the most likely to hold what the question asks for, so I will look there next."


class Guide(Chat):
    """Opens branches until the smallest node over each gold page is in sight, then reads the gold pages."""

    def __init__(self, bench: Bench, question: Question) -> None:
        model = ChatModel(backend="transformers", name="none")
        super().__init__("answer", model, bench.models.runtime, bench.models.wallet)
        self.tokens = 0
        self._unread = sorted(page.page for page in question.evidence or [])
        nodes = list(enumerate(View(bench.trees.of(question.document)).nodes, 1))
        self._paths = []
        for page in self._unread:
            over = [(number, node) for number, node in nodes if node.start <= page <= node.end]
            last = min(over, key=lambda pair: pair[1].span)
            self._paths.append([number for number, node in over if number == last[0] or _holds(node, last[1])])

    def ask(self, messages: list[Message], schema: Schema, meter: Meter) -> dict[str, Any]:
        self.tokens += prompt_tokens(messages)
        seen = {int(number) for message in messages for number in re.findall(r"(?m)^\s*#(\d+) ", message["content"])}
        hidden = [path for path in self._paths if path[-1] not in seen]
        if hidden and self._unread:
            deepest = max((number for number in hidden[0] if number in seen), default=0)
            more = re.search(r'open "(#\d+\+\d+)"', messages[-1]["content"])
            return {"thought": THOUGHT, "tool": "open", "argument": more[1] if more else f"#{deepest}"}
        pages, self._unread = ",".join(map(str, self._unread)), []
        if rest := re.search(r'For the rest, read "(.+?)"', messages[-1]["content"]):
            pages = rest[1]
        return {"thought": THOUGHT, "tool": "read" if pages else "answer", "argument": pages}


def _holds(node: Node, other: Node) -> bool:
    return any(each is other for each in walk(node.children))


def walk_tokens(bench: Bench, question: Question) -> int:
    guide = Guide(bench, question)
    answer = answerer("tree", bench, guide)(Query(question.id, question.question, question.document))
    if answer.status != "ok" or not set(question.evidence or []) <= set(answer.read):
        raise SystemExit(f"the walk for {question.id} did not reach its gold pages: {answer.error}")
    return guide.tokens
