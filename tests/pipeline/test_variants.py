"""Variants, sweeps and a team's own systems, in whole runs."""

import json
from collections import Counter

import ir_measures
import pytest

from support.commands import trailbench, write
from support.project import QUESTIONS, question
from support.scripted import fields_of, is_probe, sensible, text_of
from trailbench import Corpus
from trailbench.records.documents import Page

FOUR = [*QUESTIONS, question("pears", "1102", "north", 3), question("lemons", "2201", "south", 2)]


def by_system(project, table, column):
    return {row["system"]: row[column] for row in project.table(table)}


def citing(request):
    """Cites page 2, whatever it read."""
    is_reader = not is_probe(request) and "working" in fields_of(request)
    return sensible(request) | {"working": "See [page 2] and [nowhere, page 9]."} if is_reader else None


def test_variants_and_a_teams_own_systems_stand_in_one_report(project, server):
    project.ask([each | {"team": "ab"[number % 2]} for number, each in enumerate(FOUR)])
    write(
        "exported.csv",
        "Question;Response;Pages;Cost;Latency (ms)\nwhat is the code for apples;1101;North.pdf: 2;0,002;1500\n"
        "What is the code for olives?;9;3;0,004;500\nWhat is the code for pears?;1102;;0,003;1000\nWho?;x;;;\n",
    )
    write("my_app.py", "def answer(question):\n    return '1101'\n")
    dear = server.role("dear", price={"input": 1000, "output": 0})
    project.config["systems"] = [
        {"use": "dense", "sweep": {"chunks.tokens": [64, 256]}},
        {"name": "dear", "use": "bm25", "chunks": {"tokens": 64}, "models": {"answer": dear}, "prompt": "Be brief."},
        "long_context",
        {"name": "production", "answers": "exported.csv"},
        {"name": "live", "call": "my_app.answer"},
    ]
    server.script, server.delay = citing, 0.05
    assert sum(count for rule, count in project.run("--dry-run").items() if rule.startswith("chunk_pages")) == 2
    project.run_here("html")
    calls = Counter((call["model"], "Be brief." in text_of(call)) for call in server.calls if "messages" in call)
    assert calls["dear", True] == 4 and not calls["the-answer", True] and server.most_in_flight > 4
    right = {"dense-64": "4", "dense-256": "4", "dear": "4", "long_context": "4", "production": "2", "live": "1"}
    assert (
        by_system(project, "accuracy", "correct") == right and project.table("corpora")[0]["baseline"] == "production"
    )
    cost, seconds = by_system(project, "cost", "usd_per_1000"), by_system(project, "latency", "median_seconds")
    assert (cost["production"], seconds["production"], cost["live"]) == ("3", "1", "")
    assert float(cost["dear"]) > 100 and by_system(project, "tokens", "prompt_tokens")["live"] == ""
    assert [by_system(project, "evidence", "questions")[name] for name in ("production", "live")] == ["2", "0"]
    failures = {(row["kind"], row["subject"]) for row in project.table("failures") if row["system"] == "production"}
    assert failures == {("error: no_answer", "lemons"), ("answer to no question", "exported.csv, row 5")}
    cited = next(row for row in project.table("citations") if row["system"] == "long_context")
    assert (cited["precision"], cited["recall"], cited["never_read"]) == ("0.25", "0.5", "4")
    assert {row["column"] for row in project.table("slices")} == {"team", "document"} and "### Sweeps" in project.report
    assert "answer of dear" in project.report and trailbench("compare", ".", ".", "live=dear").exit_code == 0

    reply = Corpus.open("results/mine").ask("What is the code for pears?", "dear", "north")
    assert (reply.text, reply.citations[0]) == ("1102", Page("north", 2)) and server.calls[-1]["model"] == "dear"
    estimated = trailbench("estimate", "--configfile", "mine.yaml").output
    assert next(line for line in estimated.splitlines() if line.startswith("dense-64")).split()[1] == "0"
    assert "4 questions in 2 clusters are too few for any detectable difference" in estimated


def test_a_beir_folder_is_ranked_and_ir_measures_agrees_with_our_figures(project):
    texts = {"d 1": "red apples", "d2": "green apples and red pears", "d3": "pears", "d4": "red red plums"}
    queries = {"1": "red apples", "q 2": "pears", "3": "nothing matches", "unjudged": "plums"}
    for name, rows in (("corpus", texts), ("queries", queries)):
        write(
            f"beir/{name}.jsonl", "".join(json.dumps({"_id": key, "text": text}) + "\n" for key, text in rows.items())
        )
    write(
        "beir/qrels/test.tsv",
        "query-id\tcorpus-id\tscore\r\n1\td2\t1\r\n1\td4\t2\r\n1\td 1\t0\r\nq 2\td2\t1\r\n3\td3\t1\r\n",
    )
    project.config["corpora"]["mine"] = {"format": "beir", "source": "beir"}
    project.run_here()
    assert trailbench("trec", "out", "--configfile", "mine.yaml").exit_code == 0
    qrels, run = (
        list(ir_measures.read_trec_qrels("out/mine.qrels")),
        list(ir_measures.read_trec_run("out/mine.bm25.run")),
    )
    rows = project.table("depths")
    assert len(qrels) == 4 and rows[0]["questions"] == "3" and 0 < float(rows[1]["ndcg"]) < float(rows[1]["recall"])
    for row in rows:
        measures = [ir_measures.R @ int(row["depth"]), ir_measures.nDCG @ int(row["depth"])]
        theirs = ir_measures.calc_aggregate(measures, qrels, run)
        assert [theirs[each] for each in measures] == pytest.approx([float(row["recall"]), float(row["ndcg"])])
