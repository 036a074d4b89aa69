"""The reading budget, rankings, and the oracle's tools."""

import math

import pytest

from support.scripted import is_probe, text_of
from trailbench.analysis.depths import ndcg
from trailbench.config.loading import load_settings
from trailbench.config.systems import ReadingSettings
from trailbench.engine.answering import answerer
from trailbench.errors import TrailbenchError
from trailbench.indexes.search.fusion import Reranked
from trailbench.indexes.search.windows import best_window
from trailbench.models.billing.meter import Meter
from trailbench.records.answers import Answer, Query
from trailbench.records.documents import Page, Passage, pages_of
from trailbench.records.usage import Usage
from trailbench.storage import write_json
from trailbench.systems.base.budget import Retrieving
from trailbench.systems.base.citing import take_citations
from trailbench.systems.base.naming import searcher_of
from trailbench.systems.base.system import Retriever
from trailbench.text.tokens import count_tokens

QUERY = Query("q", "What is the code for olives?", None)


class Listed:
    """Passages of so many words, so many to a page."""

    def __init__(self, words, a_page=1, total=2000):
        self.passages = [Passage("d", 1 + n // a_page, "the " * words, n) for n in range(total)]

    def search(self, text, document, count, meter):
        meter.add("embedding", Usage(calls=1))
        return self.passages[:count]


def retrieve(searcher, meter=None, **reading):
    return Retrieving(searcher, QUERY, ReadingSettings(**reading), meter or Meter())


@pytest.mark.parametrize(("words", "a_page"), [(20, 30), (250, 4), (900, 1), (9000, 1)])
def test_chunks_and_pages_fill_the_same_budget_and_rank_twenty_pages(words, a_page):
    found = retrieve(Listed(words, a_page), meter := Meter())
    assert 3970 <= sum(count_tokens(each.text) for each in found.passages) <= 4000
    ranked, reached = found.ranking()
    assert ranked == [Page("d", number) for number in range(1, 21)] and meter.usage["embedding"].calls == 1
    for tokens in (500, 2000, 4000, 8000):
        read = pages_of(retrieve(Listed(words, a_page), tokens=tokens).passages)
        assert [page for page, least in reached if least <= tokens] == read


def test_top_k_caps_the_count_only_if_it_is_set():
    assert load_settings({}).reading.passages is None
    found = retrieve(Listed(20), **load_settings({"search": {"top_k": 3}}).reading.model_dump())
    assert len(found.passages) == 3 and len(found.ranking()[0]) == 20


def test_a_searcher_that_runs_out_or_ignores_the_count_is_not_asked_for_ever():
    assert len(retrieve(Listed(20, total=7)).ranking()[0]) == 7
    stubborn = Listed(1, total=50)
    stubborn.search = lambda *_: stubborn.passages
    assert len(retrieve(stubborn).passages) == 50


def test_asking_hybrid_for_more_changes_none_of_the_first_and_reranks_no_more():
    class Backwards:
        def score(self, text, passages, meter):
            assert len(passages) == 10
            return range(10)

    hybrid = Reranked([Listed(5), Listed(6)], Backwards(), 10)
    few, many = (hybrid.search("", None, count, Meter()) for count in (8, 40))
    assert many[:8] == few and len(set(many)) == 40 and few[0].page == 5


def test_ndcg_gives_the_worked_value():
    a, b, c = (Page("d", number) for number in (1, 2, 3))
    assert ndcg({a, c}, [b, a, c], 3) == pytest.approx((1 / math.log2(3) + 1 / 2) / (1 + 1 / math.log2(3)))
    assert (ndcg({a, c}, [a, b], 1), ndcg({c}, [a, b, c], 2)) == (1, 0)


def test_the_oracle_calculates_with_its_pages_in_view(make_components, make_chat, server):
    components = make_components({"d": ["Nothing.", "The code for olives is 12 times 12. " + "More words. " * 9000]})
    write_json(components.library.files.gold_pages, {"q": [Page("d", 2)]})
    actions = iter([("calculate", "12 * 12"), ("answer", "144")])
    chat = make_chat(context=4096)
    server.script = lambda request: (
        None if is_probe(request) else dict(zip(("tool", "argument"), next(actions), strict=True), thought="")
    )
    answer = answerer("oracle", components, chat)(QUERY)
    assert (answer.answer, answer.read) == ("144", [Page("d", 2)])
    assert [(step.tool, step.cut) for step in answer.trace] == [
        ("passages", True),
        ("calculate", False),
        ("answer", False),
    ]
    assert "12 times 12" in (last := text_of(server.calls[-1])) and "144" in last and "Nothing." not in last


def test_long_context_shares_its_prefix_and_never_answers_from_a_part(make_components, make_chat, server):
    components = make_components(
        {"short": ["One.", "The code for olives is 7."], "long": ["word " * 1500] * 2, "edge": ["word " * 2900]}
    )
    ask = answerer("long_context", components, make_chat(context=4096))
    first, _ = (ask(Query("q", f"What is the code for {each}?", "short")) for each in ("olives", "figs"))
    assert (first.answer, len(first.read)) == ("7", 2)
    assert len({text_of(call).split("Question:")[0] for call in server.calls}) == 1
    assert {ask(Query("q", "Why?", name)).status for name in ("long", "edge", None)} == {"does_not_fit"}
    assert len(server.calls) == 2


@pytest.mark.parametrize(
    ("text", "left", "cited"),
    [
        ("42 [Report.pdf, page 5]", "42", [("a/Report", 5)]),
        ("42 [b, pages 1-2; a/Report, p. 7].", "42.", [("b", 1), ("b", 2), ("a/Report", 7)]),
        ("[Lisbon, 0.5] [page 3 and 4]", "[Lisbon, 0.5]", [("b", 3), ("b", 4)]),
        ("[gone, page 1]", "[gone, page 1]", [("gone", 1)]),
    ],
)
def test_citations_are_taken_out_of_an_answer(text, left, cited):
    take_citations(answer := Answer("q", "ok", text), "b", ["a/Report", "b"])
    assert (answer.answer, answer.citations) == (left, [Page(*each) for each in cited])


def test_a_plug_in_may_name_a_document_by_its_file(make_components):
    components, found = make_components({"a/Report": ["One."]}), Listed(1)
    searcher = searcher_of(Retriever(lambda components: found), components)
    found.passages = [Passage("report.PDF", 1, "One.")]
    assert pages_of(searcher.search("", None, 1, Meter())) == [Page("a/Report", 1)]
    found.passages = [Passage("Annex.pdf", 1, "One.")]
    with pytest.raises(TrailbenchError, match="no document `Annex"):
        searcher.search("", None, 1, Meter())


def test_a_page_that_does_not_fit_is_read_where_it_bears_on_the_question():
    filler = "The canteen serves soup on most days. " * 40
    page = Passage("d", 3, f"{filler}The tariff on olives is 12%. It was raised in May. {filler}", 100)
    window = best_window(page, "What is the tariff on olives?", 60, "english")
    assert "days. The tariff on olives is 12%. It was raised in May." in window.text and count_tokens(window.text) <= 60
    assert page.text[window.start - 100 :].startswith(window.text)
    assert best_window(page, "Who signed?", 60, "english").start == 100
