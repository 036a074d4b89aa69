"""A user's system, from the user's own module."""

from pathlib import Path

import pytest

from support.commands import EXAMPLE, write
from trailbench import fingerprint as fingerprints
from trailbench.engine.retrieving import retrieve_all
from trailbench.errors import TrailbenchError
from trailbench.pipeline.plan import Plan
from trailbench.records.answers import Query
from trailbench.systems.base.registry import system_module


def code_of(system):
    """As a new run would see it."""
    for cached in (fingerprints.fingerprint, fingerprints._files, fingerprints._roots):
        cached.cache_clear()
    fingerprints._scan.cache_clear()
    return fingerprints.fingerprint("retrieve_passages", system_module(system))


@pytest.mark.parametrize("name", ["my_systems.first_pages", "my_system"])
def test_the_example_in_the_docs_reads_the_first_pages(make_components, name):
    assert len(EXAMPLE.splitlines()) < 30
    write(f"{name.replace('.', '/')}.py", EXAMPLE)
    assert Plan({"preset": "cpu", "systems": ["bm25", name]}).retrievers == ["bm25", name]
    components = make_components({"a": ["one"], "b": ["two", "three", "four"]}, reading={"passages": 2})
    (found,) = retrieve_all([Query("q", "?", "b")], name, components, "")
    assert [passage.text for passage in found.passages] == ["two", "three"]


@pytest.mark.parametrize("folder", [".", "lib/site-packages"])
def test_the_fingerprint_follows_the_modules_that_it_imports_and_no_others(folder, monkeypatch):
    monkeypatch.syspath_prepend(Path(folder).absolute())
    imports = "import json, yaml, my_helper\nfrom . import near\nfrom my_systems.far import X\nprompt('mine')\n"
    write(f"{folder}/my_systems/mine.py", imports)
    write(f"{folder}/my_systems/near.py", "def later():\n    from .inner.deep import X\n")
    followed = [f"{folder}/my_systems/{name}.py" for name in ("far", "inner/deep")] + ["my_helper.py"]
    for path in (*followed, f"{folder}/my_systems/unused.py"):
        write(path, "X = 1\n")
    seen = [code_of("my_systems.mine")]
    for path in followed:
        write(path, "X = 2\n")
        seen.append(code_of("my_systems.mine"))
    assert len(set(seen)) == 4
    names = {path.name for path in fingerprints.users_files("my_systems.mine")}
    assert names == {"mine.py", "near.py", "far.py", "deep.py", "my_helper.py"}


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("bm52", "", "no system named `bm52`. Did you mean `bm25`"),
        ("my_systems.absent", "", "would be my_systems/absent.py"),
        ("my_systems", "", "not a folder"),
        ("../my_systems/mine", "", "as Python imports it"),
        ("my_systems.{mine}", "", "as Python imports it"),
        ("my_systems.mine", "SYSTEM = 3", "must set SYSTEM"),
        ("my_systems.mine", "def (:", r"SyntaxError.*mine.py, line 1"),
        ("my_systems.mine", "\nimport my_lack", r"No module named 'my_lack' \(.*mine.py, line 2"),
        ("my_systems.mine", "raise SystemExit(0)", "cannot be imported"),
        ("my_systems.mine", EXAMPLE.replace("(FirstPages)", "(FirstPages, needs={'bm25'})"), "`needs`"),
        ("my_systems.mine", EXAMPLE.replace("(FirstPages)", "(FirstPages, needs=lambda _: {'tree'})"), "`needs`"),
    ],
    ids=range(11),
)
def test_a_bad_module_names_its_cause(name, text, message):
    write("my_systems/mine.py", text)
    with pytest.raises(TrailbenchError, match=message):
        Plan({"preset": "cpu", "systems": [name]})
