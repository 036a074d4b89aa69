"""No fault of an embedding server may become a finding."""

import pytest

from support.scripted import Reply, bag_of_words, is_probe
from trailbench.config.roles import EmbeddingModel, Runtime
from trailbench.errors import Failure, is_outage
from trailbench.models.pool import Models

TEXTS = [f"text number {number}" for number in range(70)]


def embed(server):
    return Models(Runtime(cache="cache")).embedder(EmbeddingModel(**server.role(retries=0))).embed(TEXTS, "document")


@pytest.mark.parametrize("status", [413, 422])
def test_a_batch_that_is_refused_is_sent_in_smaller_ones(server, status):
    server.script = lambda request: Reply({"error": "batch too large"}, status) if len(request["input"]) > 20 else None
    vectors = embed(server).vectors
    assert [row.nonzero()[0].tolist() for row in vectors] == [
        [place for place, count in enumerate(bag_of_words(text)) if count] for text in TEXTS
    ]
    assert [len(call["input"]) for call in server.calls] == [32, 16, 16, 16, 16, 6]


@pytest.mark.parametrize(
    "reply",
    [
        lambda count: Reply(b"Payload Too Large", 413),
        lambda count: Reply({"error": "This model's maximum context length is 8 tokens"}, 400),
        lambda count: Reply({"error": {"code": "content_filter"}}, 400),
        lambda count: Reply({"data": [{"embedding": [0.0, 0.0]}] * count}),
        lambda count: Reply({"data": [{"embedding": [1e39, 1.0]}] * count}),
    ],
)
@pytest.mark.filterwarnings("ignore:overflow")
def test_a_text_that_gets_no_vector_is_an_outage(server, reply):
    server.script = lambda request: reply(len(request["input"]))
    with pytest.raises(Failure) as failure:
        embed(server)
    assert is_outage(failure.value.kind)


def test_a_run_whose_embeddings_are_refused_ranks_nothing(project, server):
    server.script = lambda request: Reply(b"Too large", 413) if "input" in request and not is_probe(request) else None
    project.config["systems"] = ["bm25", "dense"]
    assert project.run_here()
    assert "**Run again: faults left work undone" in project.report and "Choose" not in project.report
    assert "HTTP 413" in project.failures and not project.table("standings")
