"""The first run's generated questions."""

import json
from collections import Counter
from pathlib import Path

import pytest

from trailbench.config.loading import load_settings
from trailbench.datasets.builtin.generate import write_corpus
from trailbench.datasets.builtin.proof import holds
from trailbench.documents.extraction import extract
from trailbench.documents.folder import find_documents
from trailbench.pipeline.plan import Plan
from trailbench.pipeline.sensitivity import sensitivities


@pytest.fixture(scope="module")
def generated(tmp_path_factory):
    folder = tmp_path_factory.mktemp("short")
    write_corpus(folder, **load_settings({"preset": "cpu"}).corpora["builtin"].sizes)
    pages = {source.id: extract(source)[0].pages for source in find_documents(Path(folder, "documents"))[0]}
    return [json.loads(line) for line in (folder / "questions.jsonl").read_text().splitlines()], pages


def test_each_answer_is_short_and_printed_on_the_last_gold_page_alone(generated):
    questions, pages = generated
    for each in questions:
        *before, last = [pages[page["document"]][page["page"] - 1] for page in each["evidence"]]
        assert holds(last, [each["answer"]]) and len(each["answer"].split()) <= 4
        assert not any(holds(text, [each["answer"]]) for text in [each["question"], *before])


def test_they_run_from_one_hop_to_three_and_share_no_note(generated):
    questions, _ = generated
    hops = Counter(each["hops"] for each in questions)
    assert hops.keys() == {1, 2, 3} and min(hops.values()) >= 15
    assert len({each["question"] for each in questions}) == len(questions) >= 100
    notes = Counter(page["document"] for each in questions for page in each["evidence"] if "/" in page["document"])
    assert max(notes.values()) == 1


def test_they_are_enough_to_tell_15_points():
    (sensitivity,) = sensitivities(Plan({"preset": "cpu"}))
    assert sensitivity.detectable <= 0.15
