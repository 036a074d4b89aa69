"""The multi-hop part of the built-in corpus, checked against the files that it writes."""

import csv
import json
import os
import re
import subprocess
import sys
from collections import Counter
from dataclasses import replace

import pytest
import yaml

from trailbench.config.loading import load_settings
from trailbench.datasets.builtin import multihop
from trailbench.datasets.builtin.generate import write_corpus
from trailbench.datasets.builtin.listing import document_files
from trailbench.datasets.builtin.proof import Branch, Chain, prove
from trailbench.datasets.builtin.roster import MAX_MULTIHOP
from trailbench.documents.extraction import extract
from trailbench.documents.folder import find_documents

SIZE = {"seed": 3, "companies": 1, "years": 1}


def generate(folder, **settings):
    write_corpus(folder, **{**SIZE, "pages": 1, "questions": 4, **settings})
    return [json.loads(line) for line in (folder / "questions.jsonl").read_text().splitlines()]


def contents_of(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def template(question):
    return question["id"].rsplit("-", 1)[1]


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    folder = tmp_path_factory.mktemp("multihop")
    questions = generate(folder, companies=2, multihop=200)[4:]
    return folder / "documents", questions


def test_questions_come_evenly_from_many_templates(corpus):
    _, questions = corpus
    assert len({question["id"] for question in questions}) == len({q["question"] for q in questions}) == 200
    counts = Counter(map(template, questions))
    assert len(counts) >= 15
    assert max(counts.values()) - min(counts.values()) <= 1
    assert {question["hops"] for question in questions} == {3, 4, 5}
    for question in questions:
        forks = question["kind"] == "forking"
        assert "document" not in question
        assert ("; " in question["answer"]) == (len(question["evidence"]) > question["hops"]) == forks


def test_notes_are_short_and_their_links_resolve(corpus):
    documents, _ = corpus
    assert set(contents_of(documents)) == set(document_files(**SIZE | {"companies": 2}, multihop=200))
    notes = list(documents.rglob("*.md"))
    assert 250 <= len(notes) <= 400
    wiki, relative = [], []
    for path in notes:
        _, front, body = path.read_text().split("---\n")
        front = yaml.safe_load(front)
        assert list(front) == ["title", "aliases", "tags"]
        assert 50 <= len(body.split(f"# {front['title']}\n")[1].split()) <= 150
        wiki += [documents / f"{target}.md" for target in re.findall(r"\[\[(.+?)\]\]", body)]
        relative += [path.parent / target for target in re.findall(r"\]\((.+?)\)", body)]
    assert min(len(wiki), len(relative)) > 100
    assert all(target.is_file() for target in wiki + relative)


@pytest.mark.parametrize(
    ("name", "compute"),
    [
        ("parts_shipped", lambda rows: f"{sum(int(row['crates']) for row in rows)} crates"),
        ("late_shipments", lambda rows: str([row["arrival"] for row in rows].count("late"))),
        ("failed_inspections", lambda rows: str([row["result"] for row in rows].count("failed"))),
        ("assembled_price", lambda rows: "$" + "".join(row["list_price_dollars"] for row in rows)),
    ],
)
def test_table_answers_recompute_from_their_evidence(corpus, name, compute):
    documents, questions = corpus
    asked = [question for question in questions if template(question) == name]
    assert asked
    for question in asked:
        *_, note, table = (place["document"] for place in question["evidence"])
        [code] = re.findall(r"[A-Z]{2}\d{4}", (documents / f"{note}.md").read_text())
        rows = csv.DictReader((documents / f"{table}.csv").read_text().splitlines())
        assert question["answer"] == compute([row for row in rows if code in row.values()])


@pytest.mark.parametrize("number", [1, 2, 23, MAX_MULTIHOP])
def test_the_rest_of_the_corpus_is_unchanged(tmp_path, number):
    plain, linked = generate(tmp_path / "plain"), generate(tmp_path / "linked", multihop=number)
    assert (linked[:4], len(linked)) == (plain, 4 + number)
    before, after = (contents_of(tmp_path / name / "documents") for name in ("plain", "linked"))
    assert len(before) == 1
    assert before.items() < after.items()
    assert number > 2 or len(after) <= 25


@pytest.mark.parametrize("number", [-1, MAX_MULTIHOP + 1])
def test_impossible_numbers_are_refused_before_anything_is_written(tmp_path, number):
    with pytest.raises(ValueError, match="multi-hop questions"):
        generate(tmp_path, multihop=number)
    assert not list(tmp_path.iterdir())


def test_output_does_not_depend_on_the_hash_seed(tmp_path):
    script = (
        "import pathlib, sys; from trailbench.datasets.builtin.generate import write_corpus;"
        "write_corpus(pathlib.Path(sys.argv[1]), seed=3, companies=1, years=1, pages=1, questions=0, multihop=22)"
    )
    for name in "12":
        subprocess.run(
            [sys.executable, "-c", script, tmp_path / name], env=os.environ | {"PYTHONHASHSEED": name}, check=True
        )
    assert contents_of(tmp_path / "1") == contents_of(tmp_path / "2") != {}


A, B, C = ("a", 1), ("b", 1), ("c", 1)
PAGES = {A: "Ann has a red kite. See Bo.", B: "Bo works at Cove.", C: "Cove is in Eelsferry."}
BRANCH = Branch((A, B, C), (("Bo",), ("Cove",)), "Eelsferry", computed=False)
CHAIN = Chain("q", "Where does the friend of the red kite's owner work?", "Eelsferry", ("red kite",), (BRANCH,))


@pytest.mark.parametrize(
    ("pages", "question", "message"),
    [
        ({("d", 7): "A Red\nkite over Eelsferry."}, CHAIN.question, "both its clue and its answer"),
        ({("d", 7): "Another red kite."}, CHAIN.question, "alone"),
        ({B: "Bo has retired."}, CHAIN.question, "nothing leads"),
        ({C: "Cove has moved."}, CHAIN.question, "answer is not on"),
        ({}, "Where does Bo, friend of the red kite's owner, work?", "names a middle link"),
        ({}, "Is the red kite in Eelsferry?", "its own answer"),
        ({}, "Where?", "does not give its clue"),
    ],
)
def test_the_proof_rejects(pages, question, message):
    prove([CHAIN], PAGES)
    with pytest.raises(ValueError, match=message):
        prove([replace(CHAIN, question=question)], PAGES | pages)


def test_the_proof_reads_what_was_written(tmp_path, monkeypatch):
    first = generate(tmp_path / "sound", multihop=2)[4]
    leak = f"{first['question']} {first['answer']}\n"
    monkeypatch.setattr(multihop, "as_csv", lambda rows: leak)
    with pytest.raises(ValueError, match="both its clue and its answer"):
        generate(tmp_path / "leaky", multihop=2)
    assert not (tmp_path / "leaky" / "questions.jsonl").exists()


@pytest.mark.slow
def test_the_gpu_presets_corpus_is_ten_times_its_context(tmp_path):
    settings = load_settings({"preset": "gpu"})
    corpus = settings.corpora["builtin"]
    write_corpus(tmp_path, **corpus.sizes)
    documents = [extract(source)[0] for source in find_documents(tmp_path / "documents")[0]]
    # Words, since every tokenizer makes at least one token of each.
    words = sum(len(page.split()) for document in documents for page in document.pages)
    assert words >= 10 * settings.models.answer.context and corpus.multihop >= 200
