"""The tools that write to a forest. No system in a study has them."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from trailbench.errors import TrailbenchError
from trailbench.indexes.forest.writing import WritableForest
from trailbench.models.billing.meter import Meter
from trailbench.records.answers import Query
from trailbench.resources import prompt
from trailbench.systems.base.system import Observation, Tool, ToolError

LISTED = 50
WRITING = ("note", "link", "correct", "undo")
_CORRECTION = r"(?i)#?(\d{1,9})\b[\s:]*(?:(aliases|tags|summary|title):)?(.*)"


def writing_tools(forest: WritableForest) -> list[Tool]:
    def note(argument: str, first: int) -> str:
        title, _, text = argument.partition("\n")
        outside = " It is in no document, so name none to reach it." * bool(first)
        return f"Write {forest.add_note(title, text)}. The note is #{forest.node(0).last}.{outside}"

    def link(argument: str, first: int) -> str:
        source, target, reason = _parts(r"#?(\d{1,9})\W+#?(\d{1,9})\b(.*)", argument, "#12 #40 the reason")
        return f"Write {forest.link(first + int(source), first + int(target), reason)}."

    def correct(argument: str, first: int) -> str:
        node, field, text = _parts(_CORRECTION, argument, "#12 The summary.")
        if (field := field and field.lower()) == "title":
            raise ToolError('a title is its document\'s own. Add another name: "#12 aliases: one; two".')
        return f"Write {forest.correct(first + int(node), text, field or 'summary')}."

    def undo(argument: str, first: int) -> str:
        if not argument:
            return "\n".join(forest.history()[-LISTED:]) or "Nothing has been written."
        forest.undo(int(_parts(r"(\d{1,9})", argument, "3")[0]))
        return "Undone."

    def tool(work: Callable[[str, int], str]) -> Tool:
        def run(argument: str, query: Query, meter: Meter) -> Observation:
            try:
                return Observation(work(argument, forest.scope(query.document).id))
            except TrailbenchError as error:
                raise ToolError(str(error)) from error

        return Tool(work.__name__, prompt(f"mcp_tool_{work.__name__}"), run)

    return list(map(tool, (note, link, correct, undo)))


def refreshing(tool: Tool, forest: WritableForest) -> Tool:
    """So that it sees what another process has written, and no other thread's write half made."""

    def run(argument: str, query: Query, meter: Meter) -> Observation:
        with forest.turn:
            forest.refresh()
            return tool.run(argument, query, meter)

    return replace(tool, run=run)


def _parts(pattern: str, argument: str, example: str) -> tuple[Any, ...]:
    unquoted = argument[1:].removesuffix('"') if argument.startswith('"') else argument
    if not (match := re.fullmatch(pattern, unquoted, re.DOTALL)):
        raise ToolError(f'write it as "{example}".')
    return match.groups()
