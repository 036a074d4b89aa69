"""Giving every one-call system the same amount to read, whether it finds chunks or whole pages."""

from collections.abc import Iterator

from trailbench.config.systems import ReadingSettings
from trailbench.indexes.search.searcher import Searcher
from trailbench.indexes.search.windows import best_window
from trailbench.models.billing.meter import Meter
from trailbench.records.answers import Query
from trailbench.records.documents import Page, Passage, pages_of
from trailbench.systems.base.showing import LEAST_TOKENS
from trailbench.text.languages import Language
from trailbench.text.tokens import count_tokens

RANKED_PAGES = 20
# How far past the budget a ranking is followed, for the plot of evidence against tokens.
BEYOND = 2
# A document of a few very long pages would otherwise be ranked to its end.
_MOST_FOR_RANKING = 1280


class Retrieving:
    """One question's searches. A searcher is asked for a number of passages, so it is asked again for more."""

    def __init__(
        self, searcher: Searcher, query: Query, settings: ReadingSettings, meter: Meter, language: Language = "english"
    ) -> None:
        """Of the searches that it takes to fill the budget, only the last is metered: a deployment would make one."""
        self._searcher, self._query, self._tokens = searcher, query, settings.tokens
        self._count, self._capped = settings.passages or RANKED_PAGES, bool(settings.passages)
        self._found: list[Passage] = []
        try:
            self._search(used := Meter())
            while not (self._capped or self._exhausted or self._size >= settings.tokens):
                self._search(used := Meter(), deeper=True)
        finally:
            meter.include(used)
        self.passages = list(self._within_budget(language))

    def ranking(self) -> tuple[list[Page], list[tuple[Page, int]]]:
        """The `ranked` and `reached` of a `Retrieval`. What was read comes first."""
        first, far = self._found, 0 if self._capped else BEYOND * self._tokens
        while not self._exhausted and (
            self._size < far or (len(pages_of(self._found)) < RANKED_PAGES and self._count < _MOST_FOR_RANKING)
        ):
            self._search(Meter(), deeper=True)
        passages, spent = list(dict.fromkeys([*first, *self._found])), 0
        reached: dict[Page, int] = {}
        for passage in first if self._capped else passages:
            if (least := spent + min(size := count_tokens(passage.text), LEAST_TOKENS)) > BEYOND * self._tokens:
                break
            reached.setdefault(Page(passage.document, passage.page), least)
            spent += size
        return pages_of(passages)[:RANKED_PAGES], list(reached.items())

    def _search(self, meter: Meter, deeper: bool = False) -> None:
        self._count, before = self._count * (1 + deeper), len(self._found)
        self._found = list(self._searcher.search(self._query.text, self._query.document, self._count, meter))
        self._exhausted = len(self._found) < self._count or len(self._found) <= before
        self._size = sum(count_tokens(passage.text) for passage in self._found)

    def _within_budget(self, language: Language) -> Iterator[Passage]:
        """Yield the passages that fit whole, and then the part of the next that bears most on the question."""
        room = self._tokens
        for passage in self._found:
            size = count_tokens(passage.text)
            if size > room:
                if room >= LEAST_TOKENS:
                    yield best_window(passage, self._query.text, room, language)
                return
            room -= size
            yield passage
