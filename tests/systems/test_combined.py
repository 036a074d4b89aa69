"""The combined search, on the real small encoders, and the tools that save an agent steps."""

from pathlib import Path

import numpy as np
import pytest

from support.chatting import acts
from support.corpora import grow, links_of, use
from support.project import write_pdf
from support.scripted import text_of
from trailbench import Corpus
from trailbench.config.loading import load_settings
from trailbench.engine.answering import answerer
from trailbench.indexes.search.signals import is_contents, is_pointed_to, preferring_tables
from trailbench.models.billing.meter import Meter
from trailbench.records.answers import Query
from trailbench.records.documents import Page, Passage, pages_of
from trailbench.systems.base.showing import show
from trailbench.systems.tools.pages import read_tool
from trailbench.systems.tools.search import results
from trailbench.text.tokens import count_tokens

CONTENTS = "\n".join(f"Revenue of part {letter} {page}" for page, letter in enumerate("abcdefg", 3))


@pytest.fixture
def build(shared_encoders):
    def build(notes, **settings):
        Path("docs").mkdir(exist_ok=True)
        for name, text in notes.items():
            Path(f"docs/{name}.md").write_text(text)
        return Corpus.build("docs", "index", preset="cpu", **settings)

    return build


def test_the_combined_search_chooses_the_document_and_follows_a_name(build):
    for name, firm, year in (("a", "Norvale", 2021), ("b", "Norvale", 2022), ("c", "Tessary", 2022)):
        topics = ["Annual report", "Staff and offices", "Risks of the weather", "Revenue was 900 crowns", "Auditors"]
        write_pdf(Path(f"docs/{name}.pdf"), [f"{firm} {year}\n{topic}" for topic in topics])
    notes = {"play": "# Winter Ferry\n\nA play by Oda Brekke.", "born": "# Lives\n\nOda Brekke grew up in Tromso."}
    notes |= {f"other{n}": f"# Author {n}\n\nThe author of a play grew up in town {n}." for n in range(12)}
    corpus = build(notes)
    # The three reports differ only in the firm and the year, so no one order of them passes.
    for asked, document in (
        ("Norvale's sales in FY22", "b"),
        ("Norvale's sales in FY21", "a"),
        ("Tessary's sales", "c"),
    ):
        assert corpus.search(f"What were {asked}?", "combined_scout")[0].document == document
    assert pages_of(corpus.search("What were the sales?", "combined_scout", "c"))[0] == Page("c", 4)
    assert pages_of(corpus.search("What is on page 3?", "combined_scout", "c"))[0] == Page("c", 3)
    two_hops = "Where did the author of Winter Ferry grow up?"
    assert [each.document for each in corpus.search(two_hops, "combined_scout", count=2)] == ["play", "born"]
    assert "born" not in [each.document for each in corpus.search(two_hops, "hybrid", count=8)], "it takes the link"
    tools = {tool.name: tool for tool in corpus.tools("combined")}
    assert "Matches: 2" in tools["sniff"]("Oda Brekke") and "no links" in tools["links"]("born")
    assert "Also found" in tools["search"]("Who grew up in a town?")


def test_the_agent_starts_from_the_best_passages_and_may_answer_in_one_call(server, build):
    notes = {f"other{n}": f"# Quay {n}\n\n" + "Ships tie up here in all weathers. " * 20 for n in range(30)}
    corpus = build(notes | {"crane": "# Crane\n\nThe crane lifts twelve tonnes."}, reading={"tokens": 2000})
    server.script = acts(("answer", "Twelve tonnes"))
    reply = corpus.ask("How much does the crane lift?", "combined", model=server.role())
    assert len(server.calls) == 1
    assert "The crane lifts twelve tonnes." in text_of(server.calls[0])
    assert 1500 < count_tokens(text_of(server.calls[0])) <= 2000
    assert [step.tool for step in reply.trace] == ["passages", "answer"]
    assert reply.read[0] == Page("crane", 1) and not reply.trace[0].cut

    server.script = acts(("search", "crane"), ("answer", "Twelve tonnes"))
    reply = corpus.ask("What does the crane lift?", "combined", model=server.role())
    assert "Shown above already: crane, page 1" in reply.trace[1].observation


def test_a_lead_gives_the_title_and_the_line_that_bears_on_the_query(make_components):
    pages = [f"Harbour Board annual report\n{n}\nNothing of note here.\nThe {n} cranes lift coal." for n in range(5)]
    library = make_components({"report": pages}).library
    shown = show(results(library.passages("report"), "Harbour Board annual report on cranes", library), 1000)
    assert shown.text.endswith("[report, page 4] The 3 cranes lift coal. …\n[report, page 5] The 4 cranes lift coal. …")


def test_the_quick_encoders_agree_with_pytorch(shared_encoders):
    from trailbench.models.backends.local_encoders import LocalEmbedding, LocalReranker
    from trailbench.models.backends.onnx_encoders import OnnxReranker
    from trailbench.models.backends.torch_encoders import TorchReranker

    models = load_settings({"preset": "cpu"}).models
    embedder, reranker = LocalEmbedding(models.embedding, None), LocalReranker(models.reranker, None)
    assert embedder._in_onnx() and isinstance(reranker._scorer, OnnxReranker), (
        "or PyTorch would be compared with itself"
    )
    texts = [f"The crane lifts {number} tonnes" + " of coal" * number for number in range(6)]
    texts += ["Soup is at noon.", "The tide is out.", "A crane is a bird.", "Ships tie up.", "Coal is dear.", "No."]
    assert np.allclose(embedder.encode(texts, "query").vectors, embedder.encode(texts, "document").vectors, atol=1e-4)
    quick = np.array(reranker.score("What does the crane lift?", texts)[0])
    exact = TorchReranker(models.reranker).score("What does the crane lift?", texts)[0]
    assert np.ptp(exact) > 15 and np.allclose(quick, exact, atol=0.6)
    assert set(np.argsort(quick)[-8:]) == set(np.argsort(exact)[-8:])


def test_a_question_may_point_to_a_page_or_a_caption():
    asked = ["On page 9?", "On page 7?", "In Figure 2?", "In fig. 2.", "On page 2?", "In Table 2?", "In Figure 3?"]
    page = "Fig. 2: Loads\nTable 2.1 Cranes\nSee Figure 3.\n7"
    assert [is_pointed_to(each, 9, page) for each in asked] == [True] * 4 + [False] * 3


def test_a_baseline_can_prefer_tables():
    class Listed:
        def search(self, text, document, count, meter):
            return [Passage("a", n, each) for n, each in enumerate([CONTENTS, "Prose.", "Sales 5 6\nCosts 3 4"], 1)]

    assert [each.page for each in preferring_tables(Listed(), True).search("", None, 3, Meter())] == [3, 2, 1]
    assert not is_contents(
        "\n".join(f"Staff in {town} {n}" for town, n in zip("ABCDEFG", (9, 4, 7, 1, 8, 2, 5), strict=True))
    )


def test_search_repeats_nothing_that_is_in_view(server):
    Path("docs").mkdir()
    for number in range(5):
        Path(f"docs/{number}.txt").write_text(f"The crane lifts {number} tonnes.")
    Path("docs/toc.txt").write_text(CONTENTS.replace("Revenue", "Crane"))
    server.script = acts(("search", "crane"), ("search", "crane lifts"), ("answer", ""))
    first, second, _ = (
        Corpus.build("docs", "index", agent={"search": "bm25"}).ask("?", "iterative", model=server.role()).trace
    )
    assert [page.document for page in first.read] == [
        "0",
        "1",
        "2",
    ] and "Shown above already: 0, page 1" in second.observation
    assert [page.document for page in second.read] == ["3", "4", "toc"]


def test_read_takes_names_and_several_documents(make_components):
    tool = read_tool(make_components({"note 7": ["Seven."], "book": ["One.", "Two."]}).library, 4000)
    read = show(tool.run("note 7; book: 2", Query("q", "", None), Meter()), 4000)
    assert pages_of(read.passages) == [Page("note 7", 1), Page("book", 2)] and "4 pages" in tool.description


def test_the_schema_costs_no_call(server, make_chat):
    server.script = acts(("answer", ""))
    answerer("grep", grow({"prices.csv": "item,price\nrope,14\n"})[0], make_chat())(Query("q", "?", None))
    assert "prices(item TEXT, price INTEGER)" in text_of(server.calls[0])


@pytest.mark.parametrize(
    ("text", "total"),
    [("art", 1), ("577", 0), ("1,577", 1), ("lease", 2), ("refurbishment", 1), ("租金", 1), ('" OR', 0)],
)
def test_sniff_counts_whole_words(text, total):
    components, _ = grow(
        {"a.txt": "Art leases cost 1,577.", "b.txt": "A part of the lease: refur-bishment. 仓库的租金"}
    )
    assert use(components, "sniff", text).text.startswith(f"Matches: {total}." if total else "No body")


def test_locate_gives_a_short_note_whole_and_pick_takes_several():
    components, _ = grow(
        {"a.md": "# Crane\n\n" + "It is old. " * 20 + "It lifts twelve tonnes.", "b.md": "# Quay\n\nLong."}
    )
    assert "twelve tonnes" in use(components, "locate", "crane").text
    assert [each.document for each in use(components, "pick", "#2 #1").passages] == ["b", "a"]


def test_a_mention_goes_to_the_namesake_that_fits():
    planet, metal = "# Mercury (planet)\n\nIts orbit is short.", "# Mercury (metal)\n\nIt is liquid."
    components, _ = grow({"a.md": planet, "b.md": metal, "c.md": "# Probe\n\nIt entered the orbit of Mercury."})
    assert links_of(components) == {("Probe", "mention", "Mercury (planet)")}


FIRMS = ["Norvale", "Tessary", "Quillon", "Brandock", "Ostermere", "Halvik"]


def test_a_question_on_six_contracts_gets_a_page_of_each(build):
    for number, firm in enumerate(FIRMS):
        # The first contract speaks of notice on every page, and would crowd the others out.
        clauses = [f"Clause {n}\nThe notice period for change {n} is a week." for n in range(9 if number == 0 else 0)]
        pages = [f"Supply contract with {firm}", "Prices", "Delivery", "Insurance", "Notice\nThe period is 30 days."]
        write_pdf(Path(f"docs/scan-{number}.pdf"), pages + clauses)
    corpus = build({})
    named = corpus.search(f"What is the notice period for {', '.join(FIRMS)}?", "combined_scout", count=6)
    assert len({each.document for each in named}) == 6
    unnamed = corpus.search("What is the notice period in each contract?", "combined_scout", count=20)
    assert {Page(f"scan-{number}", 5) for number in range(6)} <= set(pages_of(unnamed))
    assert unnamed[:4] == corpus.search("What is the notice period in each contract?", "combined_scout", count=4)


def test_a_short_note_with_the_very_phrase_beats_long_documents(build):
    table = "\n".join(f"Salary band {n} 1{n},000 2{n},000" for n in range(9))
    write_pdf(Path("docs/career_development.pdf"), [f"Executive careers, part {n}\n{table}" for n in range(8)])
    write_pdf(Path("docs/report.pdf"), [f"The chief engineer and the executive met {n} times." for n in range(8)])
    corpus = build({"pay": "The salary of the chief executive is 410,000 crowns.", "lunch": "Soup is at noon."})
    for question in ("What is the salary of the chief executive?", "What is the CEO salary of the chief executive?"):
        assert corpus.search(question, "combined_scout")[0].document == "pay"


def test_a_link_is_followed_from_a_long_report_and_is_named(build):
    pages = [f"Harbour report\nThe tide came in {n} times." for n in range(12)]
    pages[7] = "Harbour report\nThe new crane was built by Halvik Works."
    write_pdf(Path("docs/report.pdf"), pages)
    notes = {f"other{n}": f"# Firm {n}\n\nThe firm that built it was founded in town {n}." for n in range(12)}
    corpus = build(notes | {"p579": "# Halvik Works\n\nFounded in Bergen."})
    question = "Where was the builder of the new crane founded?"
    assert "p579" in [each.document for each in corpus.search(question, "combined_scout", count=2)]
    shown = {tool.name: tool for tool in corpus.tools("combined")}["search"](question)
    assert '(Reached by the link to "Halvik Works" in report, page 8.)' in shown


def test_each_of_several_questions_gets_its_page(build):
    notes = {f"crane{n}": f"# Crane {n}\n\nThe harbour crane lifts {n} tonnes of coal." for n in range(9)}
    corpus = build(notes | {"lunch": "Soup is served at noon."})
    found = corpus.search(
        "How many tonnes of coal does the harbour crane lift? When can I eat?", "combined_scout", count=3
    )
    assert "lunch" in [each.document for each in found]
