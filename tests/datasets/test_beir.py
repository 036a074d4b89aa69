"""A folder in BEIR's layout scores as BEIR scores it."""

import json

import ir_measures

from support.commands import trailbench, write


def test_the_export_scores_against_the_publishers_qrels(project):
    texts = {"q1": "Zoos harm wild animals.", "d1": "Zoos protect wild animals.", "d2": "Taxes are high."}
    write("set/corpus.jsonl", "".join(json.dumps({"_id": name, "text": text}) + "\n" for name, text in texts.items()))
    queries = {"q1": texts["q1"], "q2": "Are taxes high?"}
    write(
        "set/queries.jsonl", "".join(json.dumps({"_id": name, "text": text}) + "\n" for name, text in queries.items())
    )
    write("set/qrels/test.tsv", "query-id\tcorpus-id\tscore\nq1\td1\t1\nq2\tgone\t1\n")
    project.config["corpora"] = {"mine": {"format": "beir", "source": "set"}}
    project.run_here("retrieval")
    assert trailbench("trec", "out", "--configfile", "mine.yaml").exit_code == 0

    official = {"q1": {"d1": 1}, "q2": {"gone": 1}}
    run = list(ir_measures.read_trec_run("out/mine.bm25.run"))
    scores = {each.query_id: each.value for each in ir_measures.iter_calc([ir_measures.nDCG @ 10], official, run)}
    assert scores == {"q1": 1, "q2": 0}
