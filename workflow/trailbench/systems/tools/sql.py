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
from trailbench.text.languages import Language
from trailbench.text.terms import terms
from trailbench.text.tokens import count_tokens

MOST_TABLES = 30
MOST_RANKED = 2000
BRIEFING_TOKENS = 250
# A word that shows an argument to be SQL, such as "SELECT", and not words to look for among the tables.
_STATEMENT = re.compile(r"\b(select|insert|update|delete|drop|create|alter|attach|pragma|values)\b", re.IGNORECASE)


def query_tools(components: Components) -> list[Tool]:
    """Return the `query` tool in a list, which is empty if the corpus has no tables."""
    if not any(listed.table for listed in components.library.listed.values()):
        return []
    database = components.indexes[TABLES]

    def run(sql: str, query: Query, meter: Meter) -> Observation:
        """Run a statement. Any other argument lists the tables that have its words."""
        if len(sql.split()) < 2 or not _STATEMENT.search(sql):
            return Observation(_list_tables(database.signatures(query.document), about=sql))
        statement = sql.strip("`").removeprefix("sql")  # a model may put it in a Markdown code block
        try:
            with meter.timing():
                result = database.query(statement, query.document)
        except QueryError as error:
            tables = _list_tables(database.signatures(query.document))
            raise ToolError(f"{error}. Give one SELECT statement. {tables}") from error

        if not result.rows:
            return Observation("No rows.")
        text = "\n".join(" | ".join(map(_cell, row)) for row in (result.columns, *result.rows))
        if not result.pages:
            return Observation(text)
        # Each table that was queried gets a passage, so that its page counts as read.
        first_page, *joined_pages = result.pages
        passages = [Passage(first_page.document, first_page.page, text)]
        passages += [Passage(page.document, page.page, "Joined above.") for page in joined_pages]
        note = f"[Cut at {MOST_ROWS} rows. For the rest, use OFFSET, or aggregate.]" if result.cut else ""
        return Observation(note, passages, lambda left_out: "For the rest, use OFFSET, or select fewer columns.")

    def offered(query: Query) -> bool:
        return bool(database.signatures(query.document))

    def briefing(query: Query) -> str:
        return _likeliest_tables(database.signatures(query.document), query.text, components.library.language)

    return [Tool("query", prompt("tool_query"), run, offered, briefing=briefing)]


def _list_tables(signatures: list[str], about: str = "") -> str:
    """List the tables whose signatures have all the words of `about`, or every table if none does."""
    words = about.lower().split()
    matching = [signature for signature in signatures if all(word in signature.lower() for word in words)]
    listed = matching or signatures
    text = "Tables:\n" + "\n".join(listed[:MOST_TABLES])
    if len(listed) > MOST_TABLES:
        text += "\nThere are more. Give words of a name, a column or a title to see them."
    return text


def _likeliest_tables(signatures: list[str], question: str, language: Language) -> str:
    """List as many tables as fit a briefing, starting with those that have most of the question's words."""
    candidates = signatures[:MOST_RANKED]
    question_terms, *terms_by_table = map(set, terms([question, *candidates], language))
    shared_terms = {
        signature: len(question_terms & table_terms)
        for signature, table_terms in zip(candidates, terms_by_table, strict=True)
    }
    ranked = sorted(candidates, key=lambda signature: -shared_terms[signature])

    running_totals = list(accumulate(map(count_tokens, ranked)))
    shown = ranked[: bisect_right(running_totals, BRIEFING_TOKENS)]
    if not shown:
        return ""
    lines = ["Tables to query:", *shown]
    if len(shown) < len(signatures):
        lines.append(f"And {len(signatures) - len(shown)} more, which an empty query lists.")
    return "\n".join(lines)


def _cell(value: object) -> str:
    """Write out one value of a row: NULL as nothing, and a float without its rounding error."""
    if value is None:
        return ""
    if isinstance(value, float):
        return f"{value:.15g}"
    return str(value)
