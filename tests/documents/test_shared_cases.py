"""The small inputs that releases have got wrong, each with its right value."""

import json
import re

import pytest

from support.project import SHARED, needs_shared
from trailbench.documents.extraction import extract
from trailbench.judging.rules.deciding import decide
from trailbench.records.documents import Source


@needs_shared
@pytest.mark.parametrize("path", sorted(SHARED.glob("cases/*/expect.json")), ids=lambda path: path.parent.name)
def test_a_case_gives_its_right_value(path):
    expected = json.loads(path.read_text())
    if "search" in expected:
        pytest.skip("the tests of terms cover it")
    for name, wanted in expected.get("text", {}).items():
        (document,) = extract(Source("doc", str(path.parent / name)))
        text = " ".join(" ".join(document.pages).split())
        assert [pattern for pattern in wanted["has"] if not re.search(pattern, text)] == [], text
        assert [pattern for pattern in wanted["lacks"] if re.search(pattern, text)] == [], text
    for case in expected.get("judge", []):
        ruling = decide(case["question"], case["gold"], case["answer"], 0.01)
        assert ruling is None or ruling.verdict == case["verdict"], case
