"""An agent's call does what it plainly means, and leads to whatever it left out."""

import re
from pathlib import Path

import pytest

from support.corpora import grow, links_of
from support.project import write_pdf
from trailbench import Corpus


def tools_of(system, documents):
    for name, text in documents.items():
        Path("docs", name).parent.mkdir(parents=True, exist_ok=True)
        Path("docs", name).write_text(text)
    return {tool.name: tool for tool in Corpus.build("docs", "index", preset="cpu").tools(system)}


def test_sniff_finds_plurals():
    sniff = tools_of("forest", {"a.md": "Deferred tax liabilities, net losses and two boxes."})["sniff"]
    assert all("Matches: 1" in sniff(phrase) for phrase in ("tax liability", "net loss", "box"))


@pytest.mark.parametrize("argument", ["1 2 3", "#1-#3", "#1, #2 and #3"])
def test_pick_takes_several_nodes(argument):
    pick = tools_of("forest", {f"{n}.md": f"Crate {n} is full." for n in "abc"})["pick"]
    assert pick(argument).count("is full") == 3


@pytest.mark.parametrize("name", ["fleet/rover.md", "Rover"])
def test_read_takes_a_file_s_name(name):
    assert "six wheels" in tools_of("bm25", {"fleet/rover.md": "It has six wheels.", "b.md": "B."})["read"](name)


def test_a_long_document_is_read_to_its_end():
    write_pdf(Path("docs/long.pdf"), [f"Leaf {n}.\n" + "Nothing of note is said here.\n" * 20 for n in range(70)])
    read = tools_of("bm25", {"b.md": "B."})["read"]
    shown = read("long")
    while rest := re.search(r'For the rest, read "(.+)"', shown):
        shown = read(rest[1])
    assert "page 70]" in shown


def test_the_combined_agent_s_tools_take_what_they_print():
    notes = {f"{n}.md": f"# Crate {n}\n\nIt is full. See [the quay](quay.md)." for n in range(7)}
    tools = tools_of("combined", notes | {"quay.md": "# Quay\n\nIt is long."})
    rest = re.search(r'For the rest, sniff "(.+)"', tools["sniff"]("full"))
    assert tools["sniff"](rest[1]).count("It is full") == 1
    assert all('to "quay: 1"' in tools["links"](place) for place in ("3: 1-1", "3, page 1"))


def test_west_virginia_is_not_virginia():
    notes = {"state.md": "# Virginia\n\nA state.", "a.md": "# A\n\nIn West Virginia.", "b.md": "# B\n\nIn Virginia."}
    assert len(links_of(grow(notes)[0])) == 1
