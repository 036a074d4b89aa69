"""The gold pages: the ceiling for this model. It alone is told where the evidence is, and it is not told the answer."""

from collections.abc import Callable

from trailbench.errors import Failure
from trailbench.records.answers import Query
from trailbench.records.documents import Page, Passage
from trailbench.storage import read_json
from trailbench.systems.base.system import Components, Control


def gold_passages(components: Components) -> Callable[[Query], list[Passage]]:
    """Return a function that gives a question's gold pages, without those that show its model nothing."""
    gold = read_json(components.library.files.gold_pages, dict[str, list[Page]])

    def passages(query: Query) -> list[Passage]:
        if query.id not in gold:
            raise Failure("no_gold_pages", "the question has no `evidence`")
        allowed = [page for page in gold[query.id] if page.document in components.library.listed]
        for page in allowed:
            components.library.require(page.document)
        whole_pages = [components.library.passage(page) for page in allowed]
        return [passage for passage in whole_pages if passage.text or components.settings.pages != "text"]

    return passages


SYSTEM = Control(gold_passages, has_tools=True, needs=lambda settings: {"gold_pages"})
