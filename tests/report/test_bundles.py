"""Bundles, and the comparison of two."""

import csv
import json
import shutil
import zipfile
from contextlib import chdir
from pathlib import Path

import pytest
from markdown_it import MarkdownIt
from msgspec import Struct

from support.commands import trailbench
from support.studies import write_study
from trailbench.analysis.rows import ROW_TYPES, Name, Tables
from trailbench.analysis.study import Study
from trailbench.analysis.tables import build_tables
from trailbench.config.loading import load_settings
from trailbench.experiments.registry import EVERY_TABLE
from trailbench.layout import CorpusFiles
from trailbench.records.answers import Answer
from trailbench.records.documents import Listed, Manifest, Page
from trailbench.records.gold import Judgment, Question
from trailbench.records.usage import Usage
from trailbench.report.bundles import allowed, archive
from trailbench.report.bundles.archive import read_bundle
from trailbench.report.bundles.figures import match_results, paired_figures
from trailbench.report.bundles.recording import record_run
from trailbench.report.provenance import resolved_config
from trailbench.storage import write_json, write_lines

ROLE = {"backend": "endpoint", "name": "gpt-4.1", "base_url": "https://PLANTED.invalid/v1"}


def finish(folder, right, *, ids=None, corpus="mine", tokens=1000, words="PLANTED?", sha="1", change=None, **config):
    """A run in which each system is right on the questions of these numbers, out of 20."""
    ids = ids or [f"q{number}" for number in range(20)]
    corpora = {corpus: {"format": "folder", "documents": "/PLANTED/docs", "questions": "PLANTED.jsonl"}}
    base = {"preset": "cpu", "evaluate": [corpus], "corpora": corpora, "models": {"answer": ROLE}}
    settings, files, gold = (
        load_settings(base, {"systems": list(right)}, config),
        CorpusFiles(corpus),
        Page("PLANTED", 1),
    )
    Path(folder).mkdir()
    with chdir(folder):
        write_json(files.manifest, Manifest([Listed("PLANTED", sha, 9, [2], None, 1.0)], ["PLANTED.exe"]))
        write_lines(files.questions, [Question(name, words, "PLANTED", "PLANTED", [gold]) for name in ids])
        for system, numbers in right.items():
            usage = Usage(1, tokens, seconds=tokens / 500, busy_seconds=1, served=("C:\\PLANTED\\m.gguf",))
            answers = [Answer(name, "ok", "PLANTED", read=[gold], usage=usage) for name in ids]
            answers[-1].status, answers[-1].error = "cut_off", "PLANTED"
            verdicts = ["correct" if number in numbers else "incorrect" for number in range(len(ids))]
            write_lines(files.answers(system), answers)
            judge = settings.models.judge.name
            judgments = [Judgment(name, each, judge, "PLANTED") for name, each in zip(ids, verdicts, strict=True)]
            write_lines(files.judgments(system), judgments)
        study = Study(settings, ["answer", "judge"])
        tables = build_tables(study)
        if change:
            change(tables)
        record_run(study, tables)
    return settings


def compare(*words):
    result = trailbench("compare", *words)
    assert result.exit_code == 0, result.output
    return result.output


def section(text, title):
    return text.split(f"## {title}\n")[1].split("\n## ")[0]


def unpack(folder, into):
    trailbench("bundle", folder, "-o", f"{into}.zip")
    shutil.unpack_archive(f"{into}.zip", into)
    return Path(into)


def test_no_planted_secret_reaches_a_bundle():
    free_text = {"question", "subject", "detail", "note", "claim", "source", "trails", "reasons", "error", "priced"}
    placed = {"document", "id", "name", "model", "by", "served", "revision"}

    def add_a_row_to_each(tables):
        for name in EVERY_TABLE:
            if name != "verdicts":
                row = ROW_TYPES[name]
                fields = {
                    field: "PLANTED" if field in free_text else "/PLANTED/x" if field in placed else 1
                    for field in row.__struct_fields__
                } | ({"claim": "these_documents"} if name == "corpora" else {})
                getattr(tables, name).append(row(**fields | ({"kind": "error: PLANTED"} if name == "failures" else {})))

    judge = {"backend": "vllm", "name": "/PLANTED/weights/llama", "serve_args": ["--x=/PLANTED", "--ip", "10.9.8.7"]}
    body = {"user": "PLANTED", "name": "PLANTED", "PLANTED.invalid": 1, "stop": [{"system": "PLANTED"}], "top_k": 5}
    answer = ROLE | {"api_key_env": "PLANTED", "extra_body": body, "price": {"input": 1, "date": "PLANTED"}}
    embedding = ROLE | {"name": "PLANTED.invalid:5000/embedder", "query_prefix": "PLANTED"}
    finish(
        "run",
        {"grep": [0]},
        ids=["q1", "/PLANTED/q2", "What did PLANTED earn last year"],
        change=add_a_row_to_each,
        models={"answer": answer, "judge": judge, "embedding": embedding},
        synthesis={"solvers": [{"system": "grep", "model": answer}]},
        cache="/PLANTED/cache",
        vllm={"executable": "PLANTED/vllm"},
    )
    files = {path.name: path.read_text() for path in unpack("run", "open").rglob("*.*")}
    for secret in ("PLANTED", "10.9.8.7", str(Path.cwd())):
        assert [name for name, text in files.items() if secret in text] == []
    assert len(files) == len(EVERY_TABLE) + 2 and "top_k: 5" in files["config.yaml"]
    assert "mine,grep,q1,ok,correct" in files["verdicts.csv"] and "…/llama" in files["models.csv"]
    assert "error: cut_off" in files["failures.csv"] and "failures.detail" in files["bundle.json"]


def test_a_column_of_text_stays_out_unless_it_is_declared_public(monkeypatch):
    class Grown(Struct):
        corpus: Name
        figure: float | None
        quote: str
        quotes: list[str]

    row = Grown("mine", 1.0, "PLANTED", ["PLANTED"])
    monkeypatch.setitem(ROW_TYPES, "novel", Grown)
    public, withheld = allowed.public_tables(Tables([row]))
    assert public == {"novel": [{"corpus": "mine", "figure": 1.0}]}
    assert withheld == ["novel.quote", "novel.quotes"]


def test_the_reports_config_has_no_absolute_path_or_private_address(tmp_path):
    arguments = ["--dir=/PLANTED/a b", '{"model": "~/PLANTED"}', "--to=http://PLANTED.invalid", "--dtype", "half"]
    models = {
        "answer": ROLE | {"base_url": "https://api.openai.com/v1"},
        "index": ROLE,
        "judge": {"backend": "vllm", "name": "/PLANTED/llama", "serve_args": arguments},
    }
    corpora = {"mine": {"format": "folder", "documents": str(tmp_path / "docs"), "questions": "/PLANTED's/q.jsonl"}}
    config = {"preset": "cpu", "evaluate": ["mine"], "corpora": corpora, "models": models, "cache": "~/PLANTED"}
    text = resolved_config(load_settings(config))
    assert "PLANTED" not in text and str(tmp_path) not in text
    assert all(kept in text for kept in ("documents: docs", "api.openai.com", "half", "sentence-transformers/all-"))


def test_a_bundle_is_of_the_run_and_reads_the_same_in_every_form():
    finish("run", {"grep": range(5)}, seed=7)
    Path("run/trailbench.yaml").write_text("seed: 8")
    with chdir("run"):
        assert trailbench("bundle").exit_code == trailbench("bundle").exit_code == 0
    (packed,) = Path("run").glob("*.zip")
    opened = unpack("run", "open")
    for path in opened.rglob("*.*"):  # as a checkout on Windows, or an editor there, leaves them
        path.write_text(path.read_text(), encoding="utf-8-sig", newline="\r\n")
    again = shutil.make_archive("again", "zip", base_dir="open")
    bundles = [read_bundle(Path(form)) for form in ("run", "run/results", packed, opened, again)]
    assert bundles[0].config["seed"] == 7 and all(each == bundles[0] for each in bundles)
    text = compare("run", packed)
    assert "Inputs that differ: 0" in text and "noise: 0 of 5 tested" in text and "flipped: 0" in text
    Path("taken.zip").write_text("mine")
    assert trailbench("bundle", "run", "-o", "taken.zip").exit_code == 1 and Path("taken.zip").read_text() == "mine"


def test_a_large_change_is_beyond_noise_and_a_small_one_is_not():
    finish("a", {"grep": range(2), "closed_book": range(2)})
    finish("b", {"grep": range(12), "closed_book": range(1, 4)}, tokens=1500, sha="2", agent={"steps": 9})
    figures = paired_figures(match_results(read_bundle(Path("a")), read_bundle(Path("b"))))
    assert [(each.a, each.b, each.p) for each in figures[:2]] == [(0.1, 0.6, 2 / 2**10), (0.1, 0.15, 1)]
    text = compare("a", "b")
    moved = section(text, "Moved beyond noise")
    assert "grep | accuracy" in moved and "closed_book | accuracy" in section(text, "Changed within noise")
    assert "tokens a question | 20 | 1,000 | 1,500" in moved and "USD per 1,000 | 20 | 2.00 | 3.00" in moved
    assert "config agent.steps | 14 | 9" in text and "and 1 changed" in text and "Inputs that differ: 2" in text
    assert "flipped: 13" in text and "closed_book | q0: PLANTED? | correct | incorrect | in both" in text
    assert "grep | 2.00 | 3.00" in section(text, "Timings") and "seconds" not in moved


def test_only_the_same_questions_are_paired_whatever_the_corpus_is_called():
    finish("a", {"grep": range(10)})
    finish("reworded", {"grep": [], "closed_book": []}, words="Other?")
    text = compare("a", "reworded")
    assert "nothing could be tested" in text and "flipped: 0" in text and "20 changed" in text
    assert "grep | 0 | 10 of 20 | 0 of 20" in text and "closed_book | 0 | not run" in text
    finish("renamed", {"grep": []}, corpus="other", ids=["q0", "q1", "q2"])
    text = compare("a", "renamed")
    assert "flipped: 3" in text and "these runs cannot show that" in text and "config corpora" not in text


@pytest.mark.parametrize(("claim", "moved"), [("similar_documents", 0), ("these_documents", 3)])
def test_one_changed_document_is_a_move_only_for_a_claim_on_these(claim, moved):
    for folder, marks in (("a", "i" * 80), ("b", "ciiiiiii" * 10)):
        Path(folder).mkdir()
        with chdir(folder):
            study = write_study({"grep": marks}, documents=8, claim=claim)
            record_run(study, build_tables(study))
    assert f"beyond noise: {moved} of" in compare("a", "b")


def test_a_strangers_text_stays_text():
    hostile = "a | b\n## X <script>x</script> [link](x) *y* @someone"
    finish("a", {"grep": []})
    opened = unpack("a", "open")
    manifest = json.loads((opened / "bundle.json").read_text())
    (opened / "bundle.json").write_text(json.dumps(manifest | {"date": hostile, "software": {hostile: hostile}}))
    rows = list(csv.reader((opened / "tables/verdicts.csv").open()))
    with (opened / "tables/verdicts.csv").open("w") as file:
        csv.writer(file).writerows([*rows, [rows[1][0], hostile, *rows[1][2:]]])
    html = MarkdownIt("commonmark").enable("table").render(compare("a", opened))
    assert html.count("a | b ## X &lt;script&gt;") == 4
    assert not any(markup in html for markup in ("<script", "<a ", "<em>", "@someone", "<h2>X"))


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("bundle.json", '"version": 1', '"version": 2', "Update trailbench"),
        ("bundle.json", '"date"', '"data"', "missing required field `date`"),
        ("bundle.json", '"accuracy"', '"../accuracy"', "damaged"),
        ("bundle.json", '"accuracy"', '"absent"', "absent.csv"),
        ("config.yaml", "preset:", "[", "damaged"),
        ("config.yaml", "preset:", "a: &a [*a]\npreset:", "alias"),
        ("tables/verdicts.csv", "q3,", "q99,", "not among its questions"),
        ("tables/verdicts.csv", "q3,", "", "damaged"),
        ("tables/verdicts.csv", ",0.002", ",nan", "billed_usd"),
    ],
)
def test_a_damaged_or_later_bundle_names_its_fault(file, old, new, message):
    finish("a", {"grep": []})
    path = unpack("a", "open") / file
    path.write_text(path.read_text().replace(old, new))
    for form in ("open", shutil.make_archive("bad", "zip", "open")):
        result = trailbench("compare", "a", form)
        assert result.exit_code == 1 and message in result.output


def test_what_is_no_bundle_is_refused(monkeypatch):
    Path("text.zip").write_text("text")
    with zipfile.ZipFile("other.zip", "w") as other:
        other.writestr("a", "ab")
    cases = {"text.zip": "not a trailbench", "other.zip": "bundle.json", "absent": "No such", ".": "finished run"}
    for path, message in cases.items():
        assert message in trailbench("compare", path, path).output
    monkeypatch.setattr(archive, "MOST_BYTES", 1)
    assert "unpacks to over" in trailbench("compare", "other.zip", ".").output


def test_the_gate_fails_on_a_real_loss_in_the_systems_named_and_not_on_noise():
    def gate(*words):
        return trailbench("compare", "a", "b", "--fail-on-regression", *words)

    finish("a", {"grep": range(1, 16), "closed_book": range(10), "oracle": range(3)}, words="Who signed?")
    finish("b", {"grep": range(5), "closed_book": range(1, 10), "oracle": range(19)}, words="Who signed?")
    assert [gate(*names).exit_code for names in (["grep"], ["closed_book"], ["oracle"], [])] == [1, 0, 0, 1]
    assert [gate(pair).exit_code for pair in ("oracle=grep", "grep=closed_book")] == [0, 1]
    assert "q0: Who signed?" in gate("grep").output and "has no system `bm25`" in str(gate("bm25").exception)
    found = json.loads(trailbench("compare", "a", "b", "grep", "--json").stdout)
    assert [(each["up"], each["down"]) for each in found["regressions"]] == [(1, 11)]
    assert found["flips"][0]["question"] == "Who signed?"
    finish("c", {"grep": range(20)}, words="Other questions?")
    assert "no loss can be ruled out" in str(trailbench("compare", "a", "c", "grep", "--fail-on-regression").exception)
