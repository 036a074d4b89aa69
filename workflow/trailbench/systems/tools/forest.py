"""The forest's tools. Each keeps to its budget of tokens, and says when it has cut and how to get the rest."""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, chain
from typing import NamedTuple

from trailbench.documents.markdown import is_index
from trailbench.indexes.forest.catalogue import Forest
from trailbench.indexes.forest.locating import Locator
from trailbench.indexes.forest.trails.guidance import UNGUIDED, Guidance, Visit
from trailbench.models.billing.meter import Meter
from trailbench.records.answers import Query
from trailbench.records.documents import Passage
from trailbench.records.forests import Passport
from trailbench.resources import prompt
from trailbench.systems.base.showing import GAP_TOKENS, heading_of
from trailbench.systems.base.system import Observation, Tool, ToolError
from trailbench.systems.tools.excerpts import widen
from trailbench.text.folding import fold
from trailbench.text.tokens import clip, count_tokens

BUDGETS = {"locate": 800, "look": 500, "move": 600, "scan": 800, "sniff": 800, "pick": 4000}
# `locate` lists this many nodes, and gives the first few their whole summary, or their text if that is short.
MOST_LOCATED = 8
LOCATED_IN_FULL = 3
SHORT_TEXT_TOKENS = 250
BRIEF_SUMMARY_TOKENS = 12
# `locate` leaves out a match with less than this share of the best match's strength.
WEAKEST_MATCH = 0.5
# `sniff` counts matches up to this many, and shows a few with the text around them.
MOST_COUNTED = 1000
MOST_SNIFFED = 6
SNIFF_CHARACTERS_AROUND = 110
MOST_PICKED = 20
# The directions and the kinds of link that `move` can be asked to keep to.
LINK_FILTERS = ("out", "in", "parent", "child", "author", "reference", "mention", "model")

_MOST_SUGGESTED = 3
_TITLE_TOKENS = 30
_ECHOED_ARGUMENT_TOKENS = 20
# A node's aliases, tags or links, when they are listed on one line.
_LIST_TOKENS = 40
# Kept free for the notice that a result was cut.
_NOTICE_TOKENS = 40
_LINK_HEADINGS = {"shortcut": "Shortcut to", "out": "Links to", "in": "Linked from"}

# A node's number, and any words after it: "#12 revenue".
_NODE = re.compile(r"\W*?#?(\d{1,9})\b[\s:,]*(.*)", re.DOTALL)
# Two or more nodes' numbers, and nothing else: "#12, #14 and #20", "#12-#14" or "12 14".
_SEVERAL = re.compile(r"\W*?#?\d{1,9}(?:(?:[\s,;]|and|-(?=#))+#\d{1,9}|[,;]\s*\d{1,9})+\W*|\d{1,9}(?: \d{1,9})+")
# One number or range among those: "12" or "12-#14".
_SPAN = re.compile(r"(\d+)(?:-#(\d+))?")
# How much to skip, at the end of an argument: " +6".
_SKIP = re.compile(r"(?:^|\s)\+(\d{1,9})\s*$")


class _Neighbour(NamedTuple):
    """A node that is one step from another, by a link or in the hierarchy."""

    direction: str
    """One of shortcut, out, in, child and parent."""
    kind: str
    """The link's kind. For a child or a parent, it repeats the direction."""
    node: Passport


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
        """Return a node's number and title, with its pages or its kind: "#12 Revenue (report, p5-7)"."""
        name = f"#{node.id - self.scope.id} {clip(node.title, _TITLE_TOKENS)}"
        if node.kind == "document":
            return name
        if node.kind != "section":
            return f"{name} ({node.kind})"
        if self.scope.document:
            return f"{name} (p{page_range(node)})"
        return f"{name} ({node.document}, p{page_range(node)})"

    def entry(self, node: Passport, in_full: bool = True) -> str:
        """Return a node's label and its summary, or just the summary's start unless `in_full`."""
        summary = node.summary if in_full else clip(node.summary, BRIEF_SUMMARY_TOKENS)
        if summary != node.summary:
            summary += " …"
        return f"{self.label(node)}: {summary}"

    def rest(self, shown: int) -> str:
        """Say how to ask for what follows, once this call has shown so many entries or characters."""
        argument = self.argument
        if not _SEVERAL.fullmatch(argument):
            argument = clip(argument, _ECHOED_ARGUMENT_TOKENS)
        return f'For the rest, {self.tool} "{argument} +{self.skip + shown}".'

    def listing(self, lines: Sequence[str], if_empty: str) -> Observation:
        """Show as many of the lines as fit, and at least the start of one. The caller has left out those to skip."""
        if not lines:
            return Observation(if_empty)
        room = self.budget - _NOTICE_TOKENS
        running_totals = list(accumulate(count_tokens(line) + 1 for line in lines))
        fitting = bisect_right(running_totals, room)
        shown = lines[:fitting] or [clip(lines[0], room)]
        text = "\n".join(shown)
        if len(shown) < len(lines):
            text += f"\n[Cut to fit.] {self.rest(len(shown))}"
        return Observation(text)


class Navigator:
    """The tools that move through one forest. During a hunt, it follows trails and records the nodes visited."""

    def __init__(self, forest: Forest, locator: Locator, largest_observation: int) -> None:
        self.forest = forest
        self._locator = locator
        self._largest_observation = largest_observation
        self._guidance = UNGUIDED
        self._visits: list[Visit] | None = None

    def begin(self, guidance: Guidance) -> list[Visit]:
        """Start a hunt that these trails guide, and return the list to which its visits will be added."""
        self._guidance = guidance
        self._visits = []
        return self._visits

    def tools(self) -> list[Tool]:
        """Return the six tools, starting with the search."""
        return [
            self._tool("locate", prompt("tool_locate"), self._locate),
            self._tool("look", prompt("tool_look"), self._look),
            self._tool("move", prompt("tool_move"), self._move),
            self._tool("scan", prompt("tool_scan"), self._scan),
            self._tool("sniff", prompt("tool_sniff"), self._sniff),
            self._tool("pick", prompt("tool_pick"), self._pick),
        ]

    def _tool(self, name: str, description: str, work: Callable[[_Call], Observation]) -> Tool:
        """Make a tool that calls `work` with the parsed argument, the scope and the tool's budget."""
        budget = min(BUDGETS[name], self._largest_observation)

        def run(argument: str, query: Query, meter: Meter) -> Observation:
            argument, skip = split_skip(argument)
            scope = self.forest.scope(query.document)
            return work(_Call(name, argument, skip, scope, budget, meter))

        return Tool(name, description, run, tokens=budget)

    def _visit(self, node: Passport, *, read: bool = False) -> None:
        """Record a visit, if a hunt has begun and the node is in a document."""
        if self._visits is None or not node.document:
            return
        previous = self._visits[-1].node if self._visits else None
        self._visits.append(Visit(node.id, previous, read))

    def _node(self, call: _Call) -> tuple[Passport, str]:
        """Return the node that the argument starts with, by number or by name, and the words after it."""
        match = _NODE.fullmatch(call.argument)
        if match:
            number, words = match.groups()
            return self._numbered_node(int(number), call.scope), words.strip()

        # A name may be written as a wiki link: [[name|label]].
        name, _, _ = call.argument.strip(" \"'[]").partition("|")
        node = self.forest.called(name, call.scope)
        if node:
            return node, ""

        alike = self.forest.match(call.argument, call.scope, _MOST_SUGGESTED, "weighted")
        nearest = "; ".join(call.label(self.forest.node(node_id)) for node_id, _ in alike)
        advice = f"Nearest: {nearest}" if nearest else 'Use locate to find one, or scan "#0" to see the top.'
        raise ToolError(f'give a node\'s number, such as "#12". {advice}')

    def _numbered_node(self, number: int, scope: Passport) -> Passport:
        """Return the node with this number, counted from the scope."""
        if scope.id + number > scope.last:
            raise ToolError(f"nodes run from #0 to #{scope.last - scope.id}.")
        node = self.forest.node(scope.id + number)
        is_root = node.id == 0
        if node.parent is None and not is_root:
            raise ToolError(f"#{node.id} was a note that has been taken back.")
        return node

    def _neighbours(self, node: Passport, scope: Passport) -> list[_Neighbour]:
        """Return the nodes in scope that the node links to, those that link to it, its children and its parent."""
        forest = self.forest
        neighbours = []
        for link in self._guidance.links(forest, node, scope):
            direction = "shortcut" if link.kind == "shortcut" else "out"
            neighbours.append(_Neighbour(direction, link.kind, forest.node(link.target)))
        for link in self._guidance.links(forest, node, scope, inbound=True):
            neighbours.append(_Neighbour("in", link.kind, forest.node(link.source)))
        for child in forest.children(node):
            neighbours.append(_Neighbour("child", "child", child))
        if node.parent is not None and node.id != scope.id:
            neighbours.append(_Neighbour("parent", "parent", forest.node(node.parent)))
        return neighbours

    def _remarks(self, node: Passport) -> list[str]:
        """Return a line for each remark that the forest has on the node."""
        return [f"{name}: {text}" for name, text in self.forest.remarks.get(node.id, {}).items()]

    def _locate(self, call: _Call) -> Observation:
        """List the nodes whose passports best match the argument, and give the text of the best if they are short."""
        ranked = self._locator.locate(call.argument, call.scope, call.skip + MOST_LOCATED, call.meter, self._guidance)
        strong = [node for node, strength in ranked if strength >= WEAKEST_MATCH]
        nodes = strong[call.skip :]
        best_nodes = nodes[:LOCATED_IN_FULL]
        texts_by_node = self._short_texts(best_nodes, call.budget // 2)

        lines = []
        for node in nodes:
            if node.id in texts_by_node:
                lines.append(self._entry_above_text(node, call))
            else:
                lines.append(call.entry(node, in_full=node in best_nodes))

        on_trail = self._nodes_on_trail(ranked, call.scope)
        if on_trail and not call.skip:
            hint = prompt("forest_trail", nodes="; ".join(map(call.label, on_trail)))
            # The hint joins the first entry, so that a listing that is cut still counts its entries rightly.
            if lines:
                lines[0] = f"{hint}\n{lines[0]}"
            else:
                lines.append(hint)

        passages = [passage for texts in texts_by_node.values() for passage in texts]
        listing_call = replace(call, budget=call.budget - sum(map(_tokens_shown, passages)))
        listing = listing_call.listing(lines, "No passport matches. Try other words, or sniff.")
        return Observation(listing.note, passages)

    def _nodes_on_trail(self, ranked: list[tuple[Passport, float]], scope: Passport) -> list[Passport]:
        """Return the nodes in scope that the trails advise reading, for a hunt that enters at the best match."""
        entry = None
        if ranked:
            best_node, _ = ranked[0]
            entry = best_node.id
        route = self._guidance.route(entry, MOST_LOCATED // 2)
        nodes = [self.forest.node(visit.node) for visit in route if scope.id <= visit.node <= scope.last]
        return [node for node in nodes if node.document]

    def _short_texts(self, nodes: list[Passport], room: int) -> dict[int, list[Passage]]:
        """Read the nodes that are short enough to show whole within `room`, and return their texts by node id.

        A summary of a short text saves little, and may end just before the fact.
        """
        texts_by_node = {}
        for node in nodes:
            is_leaf = node.id == node.last
            is_on_one_page = node.start == node.end
            if not (node.document and is_leaf and is_on_one_page):
                continue
            texts = self.forest.texts(node)
            size = sum(map(_tokens_shown, texts))
            if texts and size <= min(room, SHORT_TEXT_TOKENS) and not is_index(texts[0].text):
                texts_by_node[node.id] = texts
                room -= size
                self._visit(node, read=True)
        return texts_by_node

    def _entry_above_text(self, node: Passport, call: _Call) -> str:
        """Return the entry of a node whose text is shown too. It has remarks and links in place of a summary."""
        parts = [f"{call.label(node)}: its text is below.", *self._remarks(node)]
        neighbours = self._neighbours(node, call.scope)
        targets = [neighbour.node for neighbour in neighbours if neighbour.direction in ("shortcut", "out")]
        if targets:
            labels = "; ".join(map(call.label, targets))
            parts.append(f"Links to: {clip(labels, _LIST_TOKENS)}")
        return " ".join(parts)

    def _look(self, call: _Call) -> Observation:
        """Show a node's passport, and name its neighbours."""
        node, _ = self._node(call)
        self._visit(node)
        lines = [call.entry(node)]
        lines += [remark for remark in self._remarks(node) if not remark.endswith(node.summary)]
        if node.aliases:
            lines.append(f"Also called: {clip(node.aliases, _LIST_TOKENS)}")
        if node.tags:
            lines.append(f"Tags: {clip(node.tags, _LIST_TOKENS)}")
        for neighbour in _alternate_directions(self._neighbours(node, call.scope)):
            lines.append(f"{neighbour.direction} {call.label(neighbour.node)}")
        return call.listing(lines[call.skip :], "There is no more.")

    def _move(self, call: _Call) -> Observation:
        """List a node's neighbours with their summaries, keeping to any direction or kind that the argument names."""
        node, words = self._node(call)
        self._visit(node)
        words = words.lower().replace("children", "child")
        filters = {word for word in re.findall(r"\w+", words) if word in LINK_FILTERS}
        neighbours = self._neighbours(node, call.scope)
        wanted = [neighbour for neighbour in neighbours if filters <= {neighbour.direction, neighbour.kind}]
        lines = []
        for direction, kind, linked_node in wanted[call.skip :]:
            relation = direction if direction == kind else f"{direction} ({kind})"
            lines.append(f"{relation} {call.entry(linked_node)}")
        return call.listing(lines, f"No such links. The kinds are: {', '.join(LINK_FILTERS)}.")

    def _scan(self, call: _Call) -> Observation:
        """List the children of a node whose passports have all the words given, with summaries if they are few."""
        node = call.scope
        words = ""
        if call.argument:
            node, words = self._node(call)
        with call.meter.timing():
            children = self.forest.children(node)
            wanted = fold(words).split()
            matching = [child for child in children if _has_words(child, wanted)]
        if not children:
            return Observation("It has no children. Pick it.")
        describe = call.entry if len(matching) <= MOST_LOCATED else call.label
        # A line takes at least a token, so no more lines than this could fit.
        listed = matching[call.skip : call.skip + call.budget]
        lines = [describe(child) for child in listed]
        return call.listing(lines, f"None of its {len(children)} children has those words.")

    def _sniff(self, call: _Call) -> Observation:
        """Show the text around each exact match, in the scope or under the node that the argument starts with."""
        within = call.scope
        text = call.argument
        if call.argument.startswith("#"):
            within, text = self._node(call)
        text = text.strip("\"' ")
        if not text:
            raise ToolError("say what text to look for.")
        with call.meter.timing():
            # One more than is shown or counted tells whether there are more.
            hits = self.forest.containing(text, within, MOST_SNIFFED + 1, call.skip)
            total = self.forest.count_containing(text, within, MOST_COUNTED + 1)

        room = call.budget - 2 * _NOTICE_TOKENS
        shown: list[Passage] = []
        for node, passage, position in hits[:MOST_SNIFFED]:
            excerpt = f"{call.label(node)}: {around_match(passage.text, position, len(text))}"
            # Each excerpt is shown under a heading, here with a long page number, and between line breaks.
            room -= count_tokens(f"{excerpt} [{node.document}, page 1000]") + 1 + GAP_TOKENS
            if room >= 0 or not shown:
                shown.append(Passage(node.document, passage.page, excerpt))
        note = match_count_note(total)
        if len(shown) < len(hits):
            note += f" [Cut to fit.] {call.rest(len(shown))}"
        return Observation(note, shown)

    def _pick(self, call: _Call) -> Observation:
        """Read the text of one node or several, and name what each is linked with. `skip` counts characters."""
        requests = _node_numbers(call.argument) if _SEVERAL.fullmatch(call.argument) else [call.argument]
        nodes = [self._node_to_pick(replace(call, argument=request)) for request in dict.fromkeys(requests)]
        # Each of the three kinds of link may take a twelfth of the budget, so the text has three quarters.
        link_tokens = call.budget // 12 // len(nodes)
        texts: list[Passage] = []
        lines = []
        for node in nodes:
            self._visit(node, read=True)
            texts += self.forest.texts(node)
            lines += [call.label(node), *self._remarks(node), *self._link_lines(node, call, link_tokens)]
        passages = _skip_characters(texts, call.skip)

        def rest(left_out: Sequence[Passage]) -> str:
            return call.rest(_count_characters(passages) - _count_characters(left_out))

        return Observation("\n".join(lines), passages, rest)

    def _node_to_pick(self, call: _Call) -> Passport:
        """Return the node that the argument names, or its first child whose title has the words after the number."""
        node, section = self._node(call)
        if not node.document:
            raise ToolError("a folder has no text of its own. Scan it.")
        if section:
            for child in self.forest.children(node):
                if fold(section) in fold(child.title):
                    return child
        return node

    def _link_lines(self, node: Passport, call: _Call, tokens: int) -> list[str]:
        """Return a line each for a node's shortcuts, links out and links in, with each list cut to `tokens`."""
        neighbours = self._neighbours(node, call.scope)
        lines = []
        for direction, heading in _LINK_HEADINGS.items():
            linked_nodes = [neighbour.node for neighbour in neighbours if neighbour.direction == direction]
            if not linked_nodes:
                continue
            labels = "; ".join(map(call.label, linked_nodes))
            shown = clip(labels, tokens)
            if shown != labels:
                shown += " … (move for the rest)"
            lines.append(f"{heading}: {shown}")
        return lines


def split_skip(argument: str) -> tuple[str, int]:
    """Split an argument from how much it asks to skip: one that ends in "+6" asks for what follows the first six."""
    match = _SKIP.search(argument)
    if not match:
        return argument, 0
    return argument[: match.start()], int(match[1])


def page_range(node: Passport) -> str:
    """Return a node's pages, as "5" or "5-7"."""
    return f"{node.start}-{node.end}" if node.end > node.start else str(node.start)


def around_match(text: str, position: int, length: int) -> str:
    """Return a match of `sniff` with the text on each side of it."""
    start, end = widen(text, position, position + length, SNIFF_CHARACTERS_AROUND)
    return text[start:end]


def match_count_note(total: int) -> str:
    """Tell the agent how many matches `sniff` found."""
    if not total:
        return "No body has that exact text. Try fewer words."
    return f"Matches: {total}." if total <= MOST_COUNTED else f"Matches: over {MOST_COUNTED}."


def _node_numbers(argument: str) -> list[str]:
    """Return every number in a list of nodes and ranges, such as "#3, #12-#14"."""
    spans = [range(int(first), int(last or first) + 1) for first, last in _SPAN.findall(argument)]
    if not all(0 < len(span) <= MOST_PICKED for span in spans):
        raise ToolError(f'a range runs upwards, over at most {MOST_PICKED} nodes, such as "#12-#14".')
    return [str(number) for span in spans for number in span]


def _alternate_directions(neighbours: list[_Neighbour]) -> list[_Neighbour]:
    """Order neighbours so that the first in each direction comes before the second in any, and so on.

    Links go both ways and may be many, so each direction gets a turn before the budget runs out.
    """
    rounds: defaultdict[int, list[_Neighbour]] = defaultdict(list)
    counts = Counter[str]()
    for neighbour in neighbours:
        rounds[counts[neighbour.direction]].append(neighbour)
        counts[neighbour.direction] += 1
    return list(chain.from_iterable(rounds.values()))


def _has_words(node: Passport, folded_words: list[str]) -> bool:
    """Say whether a node's title, aliases, tags and summary have all the words between them."""
    if not folded_words:
        return True
    passport_text = fold(f"{node.title} {node.aliases} {node.tags} {node.summary}")
    return all(word in passport_text for word in folded_words)


def _skip_characters(passages: list[Passage], skip: int) -> list[Passage]:
    """Return what follows the first `skip` characters of the passages, taken as one text."""
    remaining = []
    for passage in passages:
        if skip < len(passage.text):
            remaining.append(Passage(passage.document, passage.page, passage.text[skip:], passage.start + skip))
        skip = max(0, skip - len(passage.text))
    return remaining


def _count_characters(passages: Sequence[Passage]) -> int:
    return sum(len(passage.text) for passage in passages)


def _tokens_shown(passage: Passage) -> int:
    """Count the tokens that a passage takes when it is shown under its heading."""
    return count_tokens(f"{heading_of(passage)}\n{passage.text}") + GAP_TOKENS
