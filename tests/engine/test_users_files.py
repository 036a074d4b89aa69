"""No command overwrites or deletes a file that trailbench did not write."""

from pathlib import Path

import pytest

from support.commands import trailbench, write
from trailbench import Corpus, TrailbenchError
from trailbench.ownership import INDEX_NAMES, OWNED

MINE = '{"mine": true}'


@pytest.fixture(autouse=True)
def docs():
    write("docs/fruit.md", "# Fruit\n\nThe code for olives is 2202")
    write("docs/tools.md", "# Tools\n\nThe code for spades is 17")


@pytest.mark.parametrize(
    "name", ["pages/notes.json", "settings.json", "documents.json", "trees/oak.json", "vectors.npy"]
)
def test_a_root_with_the_users_file_in_the_way_is_refused_untouched(name):
    write(name, MINE)
    before = set(Path().rglob("*"))
    with pytest.raises(TrailbenchError, match=f"did not write .*{name.split('/')[0]}"):
        Corpus.build("docs", root=".")
    assert Path(name).read_text() == MINE and set(Path().rglob("*")) == before


@pytest.mark.parametrize("has_list", [True, False], ids=["now", "as release d7b1d25 left it"])
def test_files_added_to_an_index_outlive_a_rebuild(has_list):
    Corpus.build("docs", root="index").search("olives", "tree_scout")
    if not has_list:
        Path("index", OWNED).unlink()
    added = ["index/README.md", "index/pages/notes.json", "index/outlines/notes.json", "index/trees/oak.json"]
    for name in added:
        write(name, MINE)
    Path("docs/tools.md").unlink()
    assert Corpus.build("docs", root="index").search("olives", "tree_scout")[0].document == "fruit"
    assert all(Path(name).read_text() == MINE for name in added) and not list(Path("index").rglob("tools.json"))


@pytest.mark.parametrize("name", ["chunks.jsonl", "pages/new.json", "settings.json"])
def test_a_file_that_the_user_later_puts_in_the_way_stops_the_build(name):
    corpus = Corpus.build("docs", root=".")
    write(name, MINE)
    with pytest.raises(TrailbenchError, match="did not write"):
        corpus.search("olives")
        write("docs/new.md", "New")
        Corpus.build("docs", root=".")
    assert Path(name).read_text() == MINE


def test_every_name_that_an_index_takes_is_checked(server):
    write("docs/stock.csv", "item,qty\nfigs,77\n")
    corpus = Corpus.build("docs", root="index", models={"embedding": server.role()}, forest={"locate": "fused"})
    for system in ("dense", "tree_scout", "forest"):
        corpus.tools(system)
    names = {path.name for path in Path("index").glob("[!.]*")}
    assert len(names) > 10 and names <= {*INDEX_NAMES, "cache", "ledger.jsonl"}


@pytest.mark.parametrize("name", ["results/report.md", "results/mine/questions.jsonl"])
def test_a_run_refuses_a_results_folder_of_the_users(project, name):
    write(name, MINE)
    project.run(succeeds=False)
    assert f"did not write {name}" in project.output and Path(name).read_text() == MINE


def test_trec_replaces_only_its_own_files(project):
    write("results/figure.png", MINE)
    project.run_here("retrieval")
    export = ["trec", "out", "--configfile", "mine.yaml"]
    assert [trailbench(*export).exit_code for _ in range(2)] == [0, 0]
    write("out/mine.qrels", "apples 0 north 1\n")
    assert "did not write out/mine.qrels" in trailbench(*export).output
    assert Path("out/mine.qrels").read_text() == "apples 0 north 1\n" and Path("results/figure.png").exists()
