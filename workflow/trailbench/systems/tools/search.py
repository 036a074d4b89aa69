"""The tool that searches, with any retriever."""

from msgspec.structs import replace

from trailbench.documents.library import Library
from trailbench.indexes.search.searcher import Searcher
from trailbench.indexes.search.signals import is_contents
from trailbench.models.billing.meter import Meter
from trailbench.records.answers import Query
from trailbench.records.documents import Passage
from trailbench.resources import prompt
from trailbench.systems.base.system import Observation, Tool, ToolError

IN_FULL = 3


def search_tool(searcher: Searcher, count: int, library: Library | None = None) -> Tool:
    """With the `library`, a passage that is only part of its page says so."""

    def marked(passage: Passage) -> Passage:
        listed = library and library.listed.get(passage.document)
        if not (library and listed and 0 < passage.page <= listed.pages):
            return passage
        page = library.pages(passage.document)[passage.page - 1]
        before, found, after = page.partition(passage.text) if passage.text else ("", "", "")
        text = "… " * bool(before.strip()) + passage.text + " …" * bool(after.strip())
        return replace(passage, text=text) if found else passage

    def search(text: str, query: Query, meter: Meter) -> Observation:
        if not text:
            raise ToolError("say what to search for.")
        found = dict.fromkeys(searcher.search(text, query.document, count, meter))
        passages = [marked(each) for each in sorted(found, key=lambda each: is_contents(each.text))]
        return Observation("" if passages else "Nothing matches. Try other words.", passages, in_full=IN_FULL)

    return Tool("search", prompt("tool_search"), search)
