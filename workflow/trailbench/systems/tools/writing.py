"""The tools that write to a forest. No system in a study has them."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from trailbench.errors import TrailbenchError
from trailbench.indexes.forest.writing import WritableForest
from trailbench.models.billing.meter import Meter
from trailbench.records.answers import Query
from trailbench.records.forests import Passport
from trailbench.resources import prompt
from trailbench.systems.base.system import Observation, Tool, ToolError

MOST_WRITES_LISTED = 50
WRITING = ("note", "link", "correct", "undo")
# Two nodes, and why they are linked: "#12 #40 the reason".
_LINK = r"#?(\d{1,9})\W+#?(\d{1,9})\b(.*)"
# A node, perhaps a field of its passport, and the new text: "#12 aliases: one; two".
_CORRECTION = r"(?i)#?(\d{1,9})\b[\s:]*(?:(aliases|tags|summary|title):)?(.*)"


def writing_tools(forest: WritableForest) -> list[Tool]:
    """Return the tools that add a note, link two nodes, correct a passport, and list or undo writes.

    Each function here takes the agent's argument and the scope's node, from which the agent counts nodes.
    """

    def note(argument: str, scope: Passport) -> str:
        title, _, text = argument.partition("\n")
        write_number = forest.add_note(title, text, scope.document or None)
        if scope.document:
            return f"Write {write_number}. It is in no document, so name none to reach it."
        return f"Write {write_number}. The note is #{forest.node(0).last}."

    def link(argument: str, scope: Passport) -> str:
        source, target, reason = _parse(_LINK, argument, example="#12 #40 the reason")
        write_number = forest.link(_node_in(scope, source), _node_in(scope, target), reason)
        return f"Write {write_number}."

    def correct(argument: str, scope: Passport) -> str:
        node, field, text = _parse(_CORRECTION, argument, example="#12 The summary.")
        if field:
            field = field.lower()
        if field == "title":
            raise ToolError('a title is its document\'s own. Add another name: "#12 aliases: one; two".')
        write_number = forest.correct(_node_in(scope, node), text, field or "summary")
        return f"Write {write_number}."

    def undo(argument: str, scope: Passport) -> str:
        if not argument:
            return "\n".join(forest.history(scope.document)[-MOST_WRITES_LISTED:]) or "Nothing has been written."
        (write_number,) = _parse(r"(\d{1,9})", argument, example="3")
        forest.undo(int(write_number), scope.document)
        return "Undone."

    return [_as_tool(work, forest) for work in (note, link, correct, undo)]


def _node_in(scope: Passport, number: str) -> int:
    """Return the id of the node that the agent knows by this number, unless that lies outside the scope."""
    if scope.id + int(number) > scope.last:
        raise ToolError(f"#{number} is no document or section: nodes run from #0 to #{scope.last - scope.id}.")
    return scope.id + int(number)


def _as_tool(work: Callable[[str, Passport], str], forest: WritableForest) -> Tool:
    """Make a tool that is named after the function, and that tells the agent why a write is refused."""

    def run(argument: str, query: Query, meter: Meter) -> Observation:
        try:
            return Observation(work(argument, forest.scope(query.document)))
        except TrailbenchError as error:
            raise ToolError(str(error)) from error

    return Tool(work.__name__, prompt(f"mcp_tool_{work.__name__}"), run)


def refreshing(tool: Tool, forest: WritableForest) -> Tool:
    """Wrap a tool so that it sees what other processes have written, and never another thread's half-made write."""

    def run(argument: str, query: Query, meter: Meter) -> Observation:
        with forest.turn:
            forest.refresh()
            return tool.run(argument, query, meter)

    return replace(tool, run=run)


def _parse(pattern: str, argument: str, example: str) -> tuple[Any, ...]:
    """Return the pattern's groups in the argument, which may be quoted. If it does not match, show the example."""
    unquoted = argument[1:].removesuffix('"') if argument.startswith('"') else argument
    match = re.fullmatch(pattern, unquoted, re.DOTALL)
    if not match:
        raise ToolError(f'write it as "{example}".')
    return match.groups()
