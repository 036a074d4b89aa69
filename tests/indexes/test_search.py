import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support.project import PAGES
from support.scripted import Reply
from trailbench.config.roles import EmbeddingModel
from trailbench.config.systems import ChunkSettings
from trailbench.engine.indexes import build_index, index_named
from trailbench.errors import Failure
from trailbench.indexes.search.chunks import labelled, split_page
from trailbench.indexes.search.fields import WeightedField
from trailbench.indexes.search.fusion import Reranked, reciprocal_rank_fusion
from trailbench.indexes.search.postings import InvertedIndex
from trailbench.models.billing.meter import Meter
from trailbench.records.documents import Passage
from trailbench.storage import write_lines
from trailbench.systems import bm25, dense
from trailbench.text.tokens import clip, count_tokens

words = st.sampled_from(["the", "Consolidated", "1,234.5", "(7)", "\n", "EBITDA", "é", "数" * 70])
texts = st.lists(words, max_size=300).map(lambda parts: " ".join(parts).strip())
seeded = settings(derandomize=True, max_examples=60, deadline=None, database=None)


@seeded
@given(texts, st.integers(64, 200), st.floats(0, 0.5))
def test_chunks_fit_and_cover_the_page(text, size, overlap):
    covered = set()
    for chunk in split_page(Passage("a/b", 3, text), ChunkSettings(tokens=size, overlap=overlap)):
        assert count_tokens(labelled(chunk)) <= size
        assert (chunk.page, chunk.text) == (3, text[chunk.start : chunk.start + len(chunk.text)])
        covered.update(range(chunk.start, chunk.start + len(chunk.text)))
    assert all(position in covered for position, character in enumerate(text) if not character.isspace())


@seeded
@given(texts, st.integers(0, 100))
def test_a_clip_is_a_start_within_its_size(text, size):
    clipped = clip(text, size)
    assert text.startswith(clipped) and count_tokens(clipped) <= size
    assert (clipped == text) == (count_tokens(text) <= size)


def test_fusion_favours_agreement():
    # b: 1/62 + 1/62; a: 1/61; c: 1/61
    assert reciprocal_rank_fusion(["ab", "cb"]) == ["b", "a", "c"]


@pytest.fixture
def indexed(make_components, server):
    def index(documents):
        components = make_components(documents, embedding=EmbeddingModel(**server.role(retries=0)))
        files = components.library.files
        write_lines(files.chunks, (page for page in components.library.passages(None) if page.text))
        build_index(index_named("bm25"), components.library, {}, components.models.runtime)
        build_index(
            index_named("vectors"),
            components.library,
            {"embedding": components.settings.embedding},
            components.models.runtime,
        )
        return components

    return index


@pytest.mark.parametrize("system", [bm25, dense])
def test_search_keeps_to_its_scope(indexed, system):
    searcher = system.searcher(indexed(PAGES | {"scan": [""], "7": ["a"]}))
    assert searcher.search("olives", None, 1, Meter()) == [Passage("south", 3, PAGES["south"][2])]
    assert {each.document for each in searcher.search("code for olives", "north", 8, Meter())} == {"north"}
    assert searcher.search("olives", "scan", 8, Meter()) == []


def test_bm25_stems_and_returns_no_stranger(indexed):
    searcher = bm25.searcher(indexed(PAGES))
    assert [each.page for each in searcher.search("an Apple", None, 8, Meter())] == [2]
    assert searcher.search("zebra", None, 8, Meter()) == searcher.search("the ?", None, 8, Meter()) == []


def test_a_document_that_was_not_embedded_fails_only_its_own_questions(indexed, server):
    server.script = lambda request: Reply({}, 500) if "lemons" in str(request) else None
    searcher = dense.searcher(indexed(PAGES))
    assert searcher.search("pears", "north", 1, Meter())[0].page == 3
    for scope in ("south", None):
        with pytest.raises(Failure, match="south could not be embedded"):
            searcher.search("pears", scope, 1, Meter())


def test_the_reranker_orders_the_fused_pool(indexed):
    class PrefersPears:
        def score(self, query, texts, meter):
            assert len(texts) == 4
            return [float("pears" in text) for text in texts]

    components = indexed(PAGES)
    hybrid = Reranked([dense.searcher(components), bm25.searcher(components)], PrefersPears(), pool=4)
    assert [each.text for each in hybrid.search("code for olives", None, 2, Meter())] == [
        PAGES["north"][2],
        PAGES["south"][2],
    ]


@pytest.mark.parametrize(
    ("language", "query", "right", "decoy"),
    [
        ("english", "Zurich office", "The Zürich office opens at nine.", "The office, an office of offices."),
        ("english", "Zürich office", "The Zurich office opens at nine.", "The office, an office of offices."),
        ("english", "purchase of 12500", "One purchase came to 12,500 dollars.", "A purchase of 12 or 500."),
        ("english", "purchase of 12,500", "One purchase came to 12500 dollars.", "A purchase of 12 or 500."),
        ("english", "fault 21-04", "Fault 21-04 means that the belt is slack.", "Fault 04-21."),
        ("english", "compiler for C#", "The compiler for C# is named below.", "A compiler for C and C++."),
        ("english", "compiler for C++", "The compiler for C++ is named below.", "A compiler for C and C#."),
        ("portuguese", "informacao do navio", "A informação sobre o navio chegou.", "O navio."),
        ("portuguese", "multa de 12500", "A multa foi de 12.500 reais.", "A multa."),
        ("german", "Frist für die Kündigung", "Die Kündigungsfrist beträgt drei Monate.", "Die Miete ist fällig."),
        ("german", "Kündigungsfrist", "Die Frist für eine Kündigung beträgt drei Monate.", "Die Miete ist fällig."),
        ("dutch", "termijn van de huur", "De huurtermijn is drie maanden.", "De tuin is groot."),
    ],
)
def test_a_term_meets_the_other_ways_to_write_it(language, query, right, decoy):
    decoy_score, right_score = WeightedField([decoy, right], language).scores(query)
    assert right_score > decoy_score


def test_an_index_with_the_terms_of_an_earlier_release_is_searched_with_todays(indexed):
    components = indexed({"a": ["Nothing here."], "b": ["It cost 12,500."]})
    (record,) = components.library.files.root.rglob("terms.json")
    InvertedIndex.of([["noth"], ["cost", "12,500"]], "english").save(record.parent)
    record.unlink()
    stored = {file: file.read_bytes() for file in record.parent.iterdir()}
    assert [each.document for each in bm25.searcher(components).search("12500", None, 8, Meter())] == ["b"]
    assert stored == {file: file.read_bytes() for file in record.parent.iterdir()}
