"""The forest's tools. Each keeps to its budget of tokens, and says when it has cut and how to get the rest."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import accumulate

from trailbench.documents.markdown import is_index
from trailbench.indexes.forest.catalogue import Forest
from trailbench.indexes.forest.locating import Locator
from trailbench.indexes.forest.trails.guidance import UNGUIDED, Guidance, Visit
from trailbench.models.billing.meter import Meter
from trailbench.records.answers import Query
from trailbench.records.documents import Passage
from trailbench.records.forests import Passport
from trailbench.resources import prompt
from trailbench.systems.base.system import Observation, Tool, ToolError
from trailbench.systems.tools.excerpts import widen
from trailbench.text.folding import fold
from trailbench.text.tokens import clip, count_tokens

BUDGETS = {"locate": 800, "look": 500, "move": 600, "scan": 800, "sniff": 800, "pick": 4000}
LOCATED = 8
LOCATED_WHOLE = 3
# Of the best match's strength.
WEAKEST = 0.5
SHORT_TEXT, BRIEF_SUMMARY = 250, 12
MOST_COUNTED = 1000
SNIFFED = 6
AROUND = 110
WAYS = ("out", "in", "parent", "child", "author", "reference", "mention", "model")
_NODE = re.compile(r"\W*?#?(\d{1,9})\b[\s:,]*(.*)", re.DOTALL)
_SEVERAL = re.compile(r"\W*?#?\d{1,9}(?:(?:[\s,;]|and|-(?=#))+#\d{1,9}|[,;]\s*\d{1,9})+\W*|\d{1,9}(?: \d{1,9})+")
_SPAN = re.compile(r"(\d+)(?:-#(\d+))?")
_SKIP = re.compile(r"(?:^|\s)\+(\d{1,9})\s*$")
MOST_PICKED = 20
_NOTICE_TOKENS = 40


@dataclass(frozen=True)
class _Call:
    """One use of a tool. Nodes are numbered from the scope, so that other documents change no prompt."""

    tool: str
    argument: str
    skip: int
    scope: Passport
    budget: int
    meter: Meter

    def label(self, node: Passport) -> str:
        title = clip(node.title, 30)
        if node.kind != "section":
            return f"#{node.id - self.scope.id} {title}" + (f" ({node.kind})" if node.kind != "document" else "")
        pages = f"p{node.start}" + (f"-{node.end}" if node.end > node.start else "")
        return f"#{node.id - self.scope.id} {title} ({'' if self.scope.document else f'{node.document}, '}{pages})"

    def entry(self, node: Passport, in_full: bool = True) -> str:
        short = node.summary if in_full else clip(node.summary, BRIEF_SUMMARY)
        return f"{self.label(node)}: {short}" + " …" * (short != node.summary)

    def rest(self, shown: int) -> str:
        argument = self.argument if _SEVERAL.fullmatch(self.argument) else clip(self.argument, 20)
        return f'For the rest, {self.tool} "{argument} +{self.skip + shown}".'

    def listing(self, lines: Sequence[str], nothing: str) -> Observation:
        """As many of the lines as fit, and at least the start of one. They are those after the ones skipped."""
        if not lines:
            return Observation(nothing)
        room = self.budget - _NOTICE_TOKENS
        fitting = bisect_right(list(accumulate(count_tokens(line) + 1 for line in lines)), room)
        shown = lines[:fitting] or [clip(lines[0], room)]
        cut = f"\n[Cut to fit.] {self.rest(len(shown))}" if len(shown) < len(lines) else ""
        return Observation("\n".join(shown) + cut)


class Navigator:
    def __init__(self, forest: Forest, locator: Locator, largest_observation: int) -> None:
        self.forest, self._locator, self._largest = forest, locator, largest_observation
        self._guidance = UNGUIDED
        self._visits: list[Visit] | None = None

    def begin(self, guidance: Guidance) -> list[Visit]:
        """Starts a hunt under these trails, and returns the list to which its visits will be added."""
        self._guidance, self._visits = guidance, []
        return self._visits

    def _visit(self, node: Passport, *, read: bool = False) -> None:
        if self._visits is not None and node.document:
            self._visits.append(Visit(node.id, self._visits[-1].node if self._visits else None, read))

    def tools(self) -> list[Tool]:
        return [
            self._tool("locate", prompt("tool_locate"), self._locate),
            self._tool("look", prompt("tool_look"), self._look),
            self._tool("move", prompt("tool_move"), self._move),
            self._tool("scan", prompt("tool_scan"), self._scan),
            self._tool("sniff", prompt("tool_sniff"), self._sniff),
            self._tool("pick", prompt("tool_pick"), self._pick),
        ]

    def _tool(self, name: str, description: str, work: Callable[[_Call], Observation]) -> Tool:
        budget = min(BUDGETS[name], self._largest)

        def run(argument: str, query: Query, meter: Meter) -> Observation:
            return work(_Call(name, *with_skip(argument), self.forest.scope(query.document), budget, meter))

        return Tool(name, description, run, tokens=budget)

    def _node(self, call: _Call) -> tuple[Passport, str]:
        """The node that the argument starts with, by number or by name, and the words after it."""
        if match := _NODE.fullmatch(call.argument):
            if call.scope.id + int(match[1]) > call.scope.last:
                raise ToolError(f"nodes run from #0 to #{call.scope.last - call.scope.id}.")
            if (node := self.forest.node(call.scope.id + int(match[1]))).id and node.parent is None:
                raise ToolError(f"#{node.id} was a note that has been taken back.")
            return node, match[2].strip()
        if named := self.forest.called(call.argument.strip(" \"'[]").split("|")[0], call.scope):
            return named, ""
        alike = (self.forest.node(number) for number, _ in self.forest.match(call.argument, call.scope, 3, "weighted"))
        nearest = "; ".join(map(call.label, alike))
        advice = f"Nearest: {nearest}" if nearest else 'Use locate to find one, or scan "#0" to see the top.'
        raise ToolError(f'give a node\'s number, such as "#12". {advice}')

    def _locate(self, call: _Call) -> Observation:
        found = self._locator.locate(call.argument, call.scope, call.skip + LOCATED, call.meter, self._guidance)
        nodes = [node for node, strength in found if strength >= WEAKEST][call.skip :]
        whole = self._short_texts(nodes[:LOCATED_WHOLE], call.budget // 2)
        lines = [
            self._with_links(node, call) if node.id in whole else call.entry(node, node in nodes[:LOCATED_WHOLE])
            for node in nodes
        ]
        route = self._guidance.route(found[0][0].id if found else None, LOCATED // 2)
        visited = (self.forest.node(visit.node) for visit in route if call.scope.id <= visit.node <= call.scope.last)
        known = [node for node in visited if node.document]
        if known and not call.skip:
            # On the first line, so that a listing that is cut still counts its entries rightly.
            hint = prompt("forest_trail", nodes="; ".join(map(call.label, known)))
            lines[:1] = ["\n".join([hint, *lines[:1]])]
        passages = [passage for texts in whole.values() for passage in texts]
        left = replace(call, budget=call.budget - sum(map(_size, passages)))
        return Observation(left.listing(lines, "No passport matches. Try other words, or sniff.").note, passages)

    def _short_texts(self, nodes: list[Passport], room: int) -> dict[int, list[Passage]]:
        """A summary of a short text saves little, and may end just before the fact."""
        whole = {}
        for node in (node for node in nodes if node.document and node.id == node.last and node.start == node.end):
            texts = self.forest.texts(node)
            if texts and (size := sum(map(_size, texts))) <= min(room, SHORT_TEXT) and not is_index(texts[0].text):
                whole[node.id], room = texts, room - size
                self._visit(node, read=True)
        return whole

    def _with_links(self, node: Passport, call: _Call) -> str:
        out = "; ".join(
            call.label(far) for way, _, far in self._neighbours(node, call.scope) if way in ("shortcut", "out")
        )
        links = [f"Links to: {clip(out, 40)}"] * bool(out)
        return " ".join([f"{call.label(node)}: its text is below.", *self._remarks(node), *links])

    def _remarks(self, node: Passport) -> list[str]:
        return [f"{name}: {text}" for name, text in self.forest.remarks.get(node.id, {}).items()]

    def _look(self, call: _Call) -> Observation:
        node, _ = self._node(call)
        self._visit(node)
        lines = [call.entry(node), *(each for each in self._remarks(node) if not each.endswith(node.summary))]
        lines += [
            f"{name}: {clip(text, 40)}" for name, text in (("Also called", node.aliases), ("Tags", node.tags)) if text
        ]
        # Links go both ways and may be many, so each way gets a turn before the budget runs out.
        ways, turns = self._neighbours(node, call.scope), Counter[str]()
        order = []
        for way, _, _ in ways:
            turns[way] += 1
            order.append(turns[way])
        lines += [
            f"{way} {call.label(far)}"
            for _, (way, _, far) in sorted(zip(order, ways, strict=True), key=lambda pair: pair[0])
        ]
        return call.listing(lines[call.skip :], "There is no more.")

    def _move(self, call: _Call) -> Observation:
        node, words = self._node(call)
        self._visit(node)
        wanted = {word for word in re.findall(r"\w+", words.lower().replace("children", "child")) if word in WAYS}
        ways = [(way, kind, far) for way, kind, far in self._neighbours(node, call.scope) if wanted <= {way, kind}]
        lines = [
            f"{way if way == kind else f'{way} ({kind})'} {call.entry(far)}" for way, kind, far in ways[call.skip :]
        ]
        return call.listing(lines, f"No such links. The kinds are: {', '.join(WAYS)}.")

    def _neighbours(self, node: Passport, scope: Passport) -> list[tuple[str, str, Passport]]:
        forest = self.forest
        links = partial(self._guidance.links, forest, node, scope)
        parent = [] if node.parent is None or node.id == scope.id else [forest.node(node.parent)]
        return [
            *(
                ("shortcut" if link.kind == "shortcut" else "out", link.kind, forest.node(link.target))
                for link in links()
            ),
            *(("in", link.kind, forest.node(link.source)) for link in links(inbound=True)),
            *(("child", "child", child) for child in forest.children(node)),
            *(("parent", "parent", each) for each in parent),
        ]

    def _scan(self, call: _Call) -> Observation:
        node, words = self._node(call) if call.argument else (call.scope, "")
        with call.meter.timing():
            children, wanted = self.forest.children(node), fold(words).split()
            kept = [
                x
                for x in children
                if all(word in fold(f"{x.title} {x.aliases} {x.tags} {x.summary}") for word in wanted)
            ]
        kept, describe = kept[call.skip :], call.entry if len(kept) <= LOCATED else call.label
        nothing = (
            f"None of its {len(children)} children has those words." if children else "It has no children. Pick it."
        )
        return call.listing(list(map(describe, kept[: call.budget])), nothing)

    def _sniff(self, call: _Call) -> Observation:
        within, text = self._node(call) if call.argument.startswith("#") else (call.scope, call.argument)
        if not (text := text.strip("\"' ")):
            raise ToolError("say what text to look for.")
        with call.meter.timing():
            found = self.forest.containing(text, within, SNIFFED + 1, call.skip)
            total = self.forest.count_containing(text, within, MOST_COUNTED + 1)
        left = call.budget - 2 * _NOTICE_TOKENS
        shown: list[Passage] = []
        for node, passage, at in found[:SNIFFED]:
            start, end = widen(passage.text, at, at + len(text), AROUND)
            excerpt = Passage(node.document, passage.page, f"{call.label(node)}: {passage.text[start:end]}")
            if (left := left - count_tokens(f"{excerpt.text} [{node.document}, page 1000]") - 3) >= 0 or not shown:
                shown.append(excerpt)
        return Observation(
            matches(total) + f" [Cut to fit.] {call.rest(len(shown))}" * (len(shown) < len(found)), shown
        )

    def _pick(self, call: _Call) -> Observation:
        several = _SEVERAL.fullmatch(call.argument)
        requests = _numbers(call.argument) if several else [call.argument]
        nodes = [self._picked(replace(call, argument=request)) for request in dict.fromkeys(requests)]
        passages, skip, lines = [], call.skip, []
        for node in nodes:
            self._visit(node, read=True)
            for passage in self.forest.texts(node):
                if skip < len(passage.text):
                    passages.append(Passage(passage.document, passage.page, passage.text[skip:], passage.start + skip))
                skip = max(0, skip - len(passage.text))
            lines += [call.label(node), *self._remarks(node)]
            ways = self._neighbours(node, call.scope)
            for heading, way in (("Shortcut to", "shortcut"), ("Links to", "out"), ("Linked from", "in")):
                if labels := "; ".join(call.label(far) for each, _, far in ways if each == way):
                    clipped = clip(labels, call.budget // 12 // len(nodes))
                    lines.append(f"{heading}: {clipped}" + ("" if clipped == labels else " … (move for the rest)"))
        total = sum(len(passage.text) for passage in passages)
        return Observation(
            "\n".join(lines),
            passages,
            lambda left: call.rest(total - sum(len(passage.text) for passage in left)),
        )

    def _picked(self, call: _Call) -> Passport:
        node, section = self._node(call)
        if not node.document:
            raise ToolError("a folder has no text of its own. Scan it.")
        return next((x for x in self.forest.children(node) if section and fold(section) in fold(x.title)), node)


def _numbers(argument: str) -> list[str]:
    spans = [range(int(first), int(last or first) + 1) for first, last in _SPAN.findall(argument)]
    if not all(0 < len(span) <= MOST_PICKED for span in spans):
        raise ToolError(f'a range runs upwards, over at most {MOST_PICKED} nodes, such as "#12-#14".')
    return [str(number) for span in spans for number in span]


def with_skip(argument: str) -> tuple[str, int]:
    """An argument that ends in "+6" asks for what follows the first six."""
    skip = _SKIP.search(argument)
    return (argument[: skip.start()], int(skip[1])) if skip else (argument, 0)


def matches(total: int) -> str:
    if not total:
        return "No body has that exact text. Try fewer words."
    return f"Matches: {total}." if total <= MOST_COUNTED else f"Matches: over {MOST_COUNTED}."


def _size(passage: Passage) -> int:
    """With the heading that it is shown under."""
    return count_tokens(f"[{passage.document}, page {passage.page}]\n{passage.text}") + 2
