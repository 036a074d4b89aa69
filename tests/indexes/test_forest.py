"""Growing a forest, and its tools."""

import json
import re
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from support.chatting import acts
from support.corpora import grow, links_of, use
from support.scripted import Reply, fields_of, is_probe, text_of
from trailbench.datasets.builtin.generate import write_corpus
from trailbench.datasets.contents import Contents
from trailbench.documents.folder import find_documents
from trailbench.engine.answering import answerer
from trailbench.errors import TrailbenchError
from trailbench.indexes.forest.export import export_forest
from trailbench.indexes.forest.mentions import Names, name_key
from trailbench.indexes.forest.passports import breach
from trailbench.models.billing.meter import Meter
from trailbench.records.answers import Query
from trailbench.records.documents import Page, pages_of
from trailbench.systems import forest_scout
from trailbench.systems.base.system import ToolError
from trailbench.systems.tools.forest import BUDGETS
from trailbench.text.tokens import count_tokens

NOTES = {
    "events/recall.md": "---\ntitle: Spring recall\ntags: safety, 2026\n---\nLot 43 of [[Wand]] [[Nowhere]]",
    "products/wand.md": "# Wand\nThis document describes a probe of [hers](../people/zo%C3%AB.md). `[[code]]`",
    "people/zoë.md": "---\naliases: [Z. Park]\nsummary: Lives in Tromsø.\n---\n# Zoë Park\nShe runs the Café Nord.",
    "people/old.txt": "Before Z. Park came, nobody waved a wand.",
    "sales/orders.csv": "sku,qty\nW-1,5\nW-2,7\n",
}


def test_nodes_passports_and_links_of_notes():
    components, forest_stats = grow(NOTES)
    assert forest_stats.nodes == {"corpus": 1, "folder": 4, "document": 4, "table": 1}
    assert links_of(components) == {
        ("Spring recall", "author", "Wand"),
        ("Wand", "author", "Zoë Park"),
        ("old", "mention", "Zoë Park"),
    }
    assert [(each.subject, "Nowhere" in each.detail) for each in forest_stats.problems] == [("events/recall", True)]
    assert (forest_stats.within_contract, forest_stats.broken_links, forest_stats.passports["author"]) == (10, 0, 1)
    assert components.forest.scope("products/wand").summary.startswith("a probe of hers.")
    assert components.forest.scope("events/recall").tags == "safety; 2026"


def test_a_pdf_becomes_sections_with_pages_and_cross_references():
    write_corpus(Path(), seed=1, companies=1, years=1, pages=30, questions=1)
    components, forest_stats = grow({}, folder="documents")
    nodes = components.forest.nodes()
    references = [
        link for node in nodes for link in components.forest.links(node, nodes[0]) if link.kind == "reference"
    ]
    assert len(references) > 5 and forest_stats.within_contract == len(nodes)
    for link in references:
        target = nodes[link.target]
        assert any(
            name.lower() in f"{target.title} {target.tags}".lower() for name in re.findall(r"\w+ \d+\w?", link.context)
        )
    (name,) = components.library.listed
    kept = "".join("".join(passage.text.split()) for passage in components.forest.texts(nodes[1]))
    assert kept == "".join("".join(components.library.pages(name)).split()), "the nodes hold all the text, once"


def test_a_jsonl_file_holds_many_documents():
    rows = [
        {"_id": 1, "title": "Blue (song)", "text": "Sung by Ann Lee."},
        {"_id": "b", "title": "Ann Lee", "text": "Born. " * 500},
    ]
    components, _ = grow({"corpus.jsonl": "\n".join(map(json.dumps, rows)), "questions.jsonl": '{"id": 1}'})
    assert list(components.library.listed) == ["1", "b"] and links_of(components) == {
        ("Blue (song)", "mention", "Ann Lee")
    }
    read = forest_scout.searcher(components).search("Where is the singer of Blue from?", None, 2, Meter())
    assert pages_of(read) == [Page("1", 1), Page("b", 1)]


@pytest.mark.parametrize(("second", "message"), [("a", "Two documents have the id `a`"), ("../a", "line 2: `_id`")])
def test_bad_ids_are_refused(second, message):
    Path("corpus.jsonl").write_text("\n".join(json.dumps({"_id": name, "text": "x"}) for name in ("a", second)))
    with pytest.raises(TrailbenchError, match=message):
        Contents(find_documents(Path())[0]).documents()


def test_the_longest_name_is_found_in_its_place():
    text, names = "— ZOË  Park met Zoe, not Park", Names([(name_key("Zoë Park"), 1), (name_key("Zoe"), 2)])
    assert [text[start:end] for _, start, end in names.find(text)] == ["ZOË  Park", "Zoe"]


def test_the_contract():
    assert not breach("Revenue rose 4% in 2024.")
    assert all(map(breach, ["", "word " * 61, "This document describes revenue."]))


def test_a_models_passports_are_retried_or_fall_back_and_its_links_are_closed(make_chat, server):
    def script(request):
        if is_probe(request):
            return None
        if "related" in fields_of(request):
            return {"related": ["A"] if "Node: orders" in text_of(request) else []}
        if "Title: old" in text_of(request):
            return Reply({}, 500)
        mends = "Title: Wand" in text_of(request) and "too long" in text_of(request)
        return {"summary": "Probe with a sku." if mends else "word " * 99}

    server.script = script
    components, forest_stats = grow(NOTES, make_chat(role="index"))
    assert forest_stats.passports == {"extract": 5, "author": 1, "model": 1, "fallback": 3}
    assert (
        forest_stats.within_contract == 10 and components.forest.scope("products/wand").summary == "Probe with a sku."
    )
    assert sorted(each.failure for each in forest_stats.problems if each.failure) == [
        "cut_off",
        "cut_off",
        "server_error",
    ]
    assert ("orders", "model", "Wand") in links_of(components)


def test_an_agent_follows_a_chain(make_chat, server):
    components, _ = grow(NOTES)
    wand = components.forest.scope("products/wand").id
    server.script = acts(
        ("locate", "lot 43"),
        ("look", "Spring recall"),
        ("move", f"#{wand} out author"),
        ("pick", "people/zoë"),
        ("sniff", "CAFE nord"),
        ("scan", "#0 people"),
        ("query", "SELECT sum(qty) FROM orders"),
        ("answer", "Tromsø"),
    )
    answer = answerer("forest", components, make_chat())(Query("q", "Where?", None))
    seen = [
        "Spring recall: its text is below",
        f"out #{wand} Wand",
        "Zoë Park: Lives in Tromsø.",
        "Linked from",
        "Café Nord",
        "(folder)",
        "12",
    ]
    assert [text in step.observation for text, step in zip(seen, answer.trace, strict=False)] == [True] * 7
    assert "Spring" not in answer.trace[2].observation
    assert answer.read[-2:] == [Page("people/zoë", 1), Page("sales/orders", 1)]
    assert not answer.trace[1].read and not answer.trace[2].read, "passports are not reading"


def test_words_in_place_of_a_number_get_the_nearest_nodes():
    with pytest.raises(ToolError, match=r"Nearest: #\d+ Spring recall"):
        use(grow(NOTES)[0], "look", "what became of lot 43")


def test_a_note_is_located_before_the_folder_and_the_index_that_lead_to_it():
    index = "# Kiln\n- [[kiln/firing]]\n- [[Wand]]\n- [[old]]"
    components, _ = grow(NOTES | {"kiln/index.md": index, "kiln/firing.md": "# Firing the kiln\nTakes nine hours."})
    assert "Firing the kiln" in use(components, "locate", "kiln").text.split(":")[0]


def test_tools_keep_to_the_scope():
    components, _ = grow(NOTES)
    assert use(components, "look", "#0", "products/wand").text.count("#") == 1
    assert not use(components, "sniff", "Café", "products/wand").passages
    assert "Zoë" not in use(components, "locate", "Zoë Park", "products/wand").text
    for argument in ("#1", "Zoë Park"):
        with pytest.raises(ToolError):
            use(components, "pick", argument, "products/wand")


@pytest.mark.parametrize(("tool", "argument"), [("look", "hub"), ("move", "hub"), ("scan", "#0"), ("sniff", "needle")])
def test_a_cut_result_is_within_budget_and_leads_to_the_rest(tool, argument):
    components, _ = grow({"hub.md": "Hub"} | {f"leaf{n}.md": f"[[hub]] {'hay ' * 30}needle" for n in range(150)})
    seen = set()
    while argument:
        text = use(components, tool, argument).text
        assert count_tokens(text) <= BUDGETS[tool]
        seen.update(re.findall(r"leaf\d+", text))
        argument = rest[1] if (rest := re.search(rf'Cut to fit.\] For the rest, {tool} "(.+)"', text)) else None
    assert len(seen) == 150


def test_a_long_body_is_picked_in_parts_or_by_section():
    body = "# Long\nOpening.\n\n" + "".join(f"## Part {n}\n{'word ' * 900}\n\n" for n in range(12)).strip()
    components, _ = grow({"long.md": body})
    argument, text = "#1", ""
    while argument:
        shown = use(components, "pick", argument)
        assert count_tokens(shown.text) <= BUDGETS["pick"]
        text += "".join(passage.text for passage in shown.passages)
        argument = shown.text.split('"')[-2] if shown.cut else None
    assert text == body
    assert use(components, "pick", "#1 part 7").passages[0].text.startswith("## Part 7")


def test_no_text_becomes_search_syntax():
    components, _ = grow(NOTES)
    pieces = st.sampled_from(
        ['"', "'", "*", "(", " AND ", " NOT ", "NEAR", "title:", "^", "-", "%", "_", "\0", ";--", "²", "İ"]
    )

    @settings(derandomize=True, max_examples=80, deadline=None, database=None, suppress_health_check=list(HealthCheck))
    @given(st.lists(pieces, max_size=6).map("".join))
    def check(text):
        assert "Wand" in use(components, "locate", f"{text} probe {text}").text
        assert not use(components, "sniff", f"pr{text or '?'}be").passages

    check()


def test_an_export_can_be_read_back_with_no_link_broken():
    components, forest_stats = grow(
        NOTES | {"products/wand.md": NOTES["products/wand.md"] + "\n## Care\n" + "word " * 500}
    )
    assert export_forest(components.forest, Path("out")) == sum(forest_stats.nodes.values())
    again, recount = grow({}, corpus="again", folder="out")
    assert {(source, target) for source, _, target in links_of(components)} <= {(s, t) for s, _, t in links_of(again)}
    assert [each.detail for each in recount.problems] == [each.detail for each in forest_stats.problems]
    with pytest.raises(TrailbenchError, match="not an empty folder"):
        export_forest(components.forest, Path("out"))
