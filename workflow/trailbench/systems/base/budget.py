"""Giving every one-call system the same amount to read, whether it finds chunks or whole pages."""

from collections.abc import Iterator

from trailbench.config.systems import ReadingSettings
from trailbench.indexes.search.searcher import Searcher
from trailbench.indexes.search.windows import best_window
from trailbench.models.billing.meter import Meter
from trailbench.records.answers import Query
from trailbench.records.documents import Page, Passage, pages_of
from trailbench.systems.base.conversation_search import search_in_conversation, standalone_question
from trailbench.systems.base.showing import LEAST_TOKENS
from trailbench.text.languages import Language
from trailbench.text.tokens import count_tokens

RANKED_PAGES = 20
# A ranking is followed to this many times the budget, for the plot of evidence against tokens.
BEYOND = 2
# A document of a few very long pages would otherwise be ranked to its end.
_MOST_FOR_RANKING = 1280


class Retrieving:
    """One question's searches, and the `passages` from them that fit the reading budget.

    A searcher is asked for a number of passages and not of tokens, so it is asked for more until the budget is full.
    """

    def __init__(
        self, searcher: Searcher, query: Query, settings: ReadingSettings, meter: Meter, language: Language = "english"
    ) -> None:
        """Search until the budget is full. Only the last search is metered, since a deployment would make one."""
        self._searcher = searcher
        self._query = query
        self._language = language
        self._budget = settings.tokens
        self._count = settings.passages or RANKED_PAGES
        self._count_is_fixed = bool(settings.passages)
        self._results: list[Passage] = []
        self._result_tokens = 0
        self._exhausted = False

        last_meter = Meter()
        try:
            self._search(last_meter)
            while self._needs_more_to_read():
                last_meter = Meter()
                self._search_deeper(last_meter)
        finally:
            meter.include(last_meter)
        self.passages = list(self._within_budget())

    def ranking(self) -> tuple[list[Page], list[tuple[Page, int]]]:
        """Search past the budget, and return the `ranked` and `reached` of a `Retrieval`. What was read comes first."""
        first_results = self._results
        while self._needs_more_to_rank():
            self._search_deeper(Meter())
        passages = list(dict.fromkeys([*first_results, *self._results]))
        readable = first_results if self._count_is_fixed else passages
        return pages_of(passages)[:RANKED_PAGES], self._least_budgets(readable)

    def _needs_more_to_read(self) -> bool:
        if self._count_is_fixed or self._exhausted:
            return False
        return self._result_tokens < self._budget

    def _needs_more_to_rank(self) -> bool:
        if self._exhausted:
            return False
        if not self._count_is_fixed and self._result_tokens < BEYOND * self._budget:
            return True
        return len(pages_of(self._results)) < RANKED_PAGES and self._count < _MOST_FOR_RANKING

    def _least_budgets(self, passages: list[Passage]) -> list[tuple[Page, int]]:
        """Pair each page with the least budget that reads some of it, up to `BEYOND` times the real budget."""
        budgets: dict[Page, int] = {}
        spent = 0
        for passage in passages:
            size = count_tokens(passage.text)
            least_budget = spent + min(size, LEAST_TOKENS)
            if least_budget > BEYOND * self._budget:
                break
            budgets.setdefault(Page(passage.document, passage.page), least_budget)
            spent += size
        return list(budgets.items())

    def _search(self, meter: Meter) -> None:
        """Replace the results with those of a new search, and note whether the searcher has any more."""
        count_before = len(self._results)

        def search(text: str, count: int) -> list[Passage]:
            return self._searcher.search(text, self._query.document, count, meter)

        found = search_in_conversation(search, self._query, self._count, self._language)
        self._results = [passage for passage in found if passage.document != self._query.own_document]
        self._exhausted = len(found) < self._count or len(self._results) <= count_before
        self._result_tokens = sum(count_tokens(passage.text) for passage in self._results)

    def _search_deeper(self, meter: Meter) -> None:
        self._count *= 2
        self._search(meter)

    def _within_budget(self) -> Iterator[Passage]:
        """Yield the passages that fit whole, and then the part of the next that bears most on the question."""
        room = self._budget
        for passage in self._results:
            size = count_tokens(passage.text)
            if size > room:
                if room >= LEAST_TOKENS:
                    question = standalone_question(self._query, self._language)
                    yield best_window(passage, question, room, self._language)
                return
            room -= size
            yield passage
