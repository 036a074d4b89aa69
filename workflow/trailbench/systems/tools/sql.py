"""The tool that runs SQL on a corpus's tables. Every agent has it wherever a table is in scope."""

import re
from bisect import bisect_right
from itertools import accumulate

from trailbench.documents.tables.database import MOST_ROWS, QueryError
from trailbench.indexes.tables import INDEX as TABLES
from trailbench.models.billing.meter import Meter
from trailbench.records.answers import Query
from trailbench.records.documents import Passage
from trailbench.resources import prompt
from trailbench.systems.base.system import Components, Observation, Tool, ToolError
from trailbench.text.terms import terms
from trailbench.text.tokens import count_tokens

MOST_TABLES = 30
MOST_RANKED = 2000
BRIEFING_TOKENS = 250
_STATEMENT = re.compile(r"\b(select|insert|update|delete|drop|create|alter|attach|pragma|values)\b", re.IGNORECASE)


def query_tools(components: Components) -> list[Tool]:
    if not any(listed.table for listed in components.library.listed.values()):
        return []
    database = components.indexes[TABLES]

    def tables(query: Query, about: str = "") -> str:
        every = database.signatures(query.document)
        words = about.lower().split()
        shown = [each for each in every if all(word in each.lower() for word in words)] or every
        more = (
            "\nThere are more. Give words of a name, a column or a title to see them."
            if len(shown) > MOST_TABLES
            else ""
        )
        return "Tables:\n" + "\n".join(shown[:MOST_TABLES]) + more

    def briefing(query: Query) -> str:
        """As many as fit, those with most of the question's words first."""
        every = database.signatures(query.document)
        asked, *named = map(set, terms([query.text, *every[:MOST_RANKED]], components.library.language))
        ranked = [each for _, each in sorted(zip(named, every, strict=False), key=lambda pair: -len(asked & pair[0]))]
        shown = ranked[: bisect_right(list(accumulate(map(count_tokens, ranked))), BRIEFING_TOKENS)]
        more = f"\nAnd {len(every) - len(shown)} more, which an empty query lists." * (len(shown) < len(every))
        return "\n".join(["Tables to query:", *shown]) + more if shown else ""

    def run(sql: str, query: Query, meter: Meter) -> Observation:
        if len(sql.split()) < 2 or not _STATEMENT.search(sql):
            return Observation(tables(query, sql))
        try:
            with meter.timing():
                result = database.query(sql.strip("`").removeprefix("sql"), query.document)
        except QueryError as error:
            raise ToolError(f"{error}. Give one SELECT statement. {tables(query)}") from error
        lines = (" | ".join(map(_cell, row)) for row in (result.columns, *result.rows))
        note = f"[Cut at {MOST_ROWS} rows. For the rest, use OFFSET, or aggregate.]" if result.cut else ""
        if not (result.rows and result.pages):
            return Observation("\n".join(lines) if result.rows else "No rows.")
        first, *others = result.pages
        passages = [Passage(first.document, first.page, "\n".join(lines))]
        passages += [Passage(other.document, other.page, "Joined above.") for other in others]
        return Observation(note, passages, lambda left: "For the rest, use OFFSET, or select fewer columns.")

    def offered(query: Query) -> bool:
        return bool(database.signatures(query.document))

    return [Tool("query", prompt("tool_query"), run, offered, briefing=briefing)]


def _cell(value: object) -> str:
    return f"{value:.15g}" if isinstance(value, float) else "" if value is None else str(value)
