"""The fast path equals sentence-transformers or steps aside, for models that are put together in other ways."""

from pathlib import Path

import numpy as np
import pytest

from trailbench.config.roles import EmbeddingModel, RerankerModel

TEXTS = ["the rent is high", "a fee is low", "the fee is the rent"]


def tiny_bert(kind, **config):
    import torch
    import transformers

    words = [
        "[PAD]",
        "[UNK]",
        "[CLS]",
        "[SEP]",
        "[MASK]",
        "query",
        "passage",
        ":",
        *sorted(set(" ".join(TEXTS).split())),
    ]
    torch.manual_seed(0)
    sizes = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 16}
    config = transformers.BertConfig(vocab_size=len(words), initializer_range=0.5, **sizes, **config)
    getattr(transformers, kind)(config).save_pretrained("bert")
    vocabulary = {word: number for number, word in enumerate(words)}
    transformers.BertTokenizer(vocab=vocabulary, model_max_length=64).save_pretrained("bert")
    return "bert"


@pytest.mark.slow
@pytest.mark.parametrize("options", [{"prompts": {"query": "query: ", "passage": "passage: "}}, {"truncate_dim": 8}])
def test_an_embedder(options):
    from sentence_transformers import SentenceTransformer

    from trailbench.models.backends.local_encoders import LocalEmbedding

    SentenceTransformer(tiny_bert("BertModel"), **options).save("model")
    peer = SentenceTransformer("model")
    ours = LocalEmbedding(EmbeddingModel(backend="transformers", name=str(Path("model").absolute())), Path("cache"))
    passage = options.get("prompts", {}).get("passage")
    assert np.allclose(ours.encode(TEXTS[:1], "query").vectors, peer.encode_query(TEXTS[:1]), atol=1e-3)
    assert np.allclose(ours.encode(TEXTS, "document").vectors, peer.encode(TEXTS, prompt=passage), atol=1e-3)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("labels", "options"), [(2, {}), (1, {"prompts": {"query": "query: "}, "default_prompt_name": "query"})]
)
def test_a_reranker(labels, options):
    import torch
    from sentence_transformers import CrossEncoder

    from trailbench.models.backends.local_encoders import LocalReranker

    CrossEncoder(tiny_bert("BertForSequenceClassification", num_labels=labels), **options).save("model")
    logits = CrossEncoder("model").predict([("the rent", text) for text in TEXTS], activation_fn=torch.nn.Identity())
    ours = LocalReranker(RerankerModel(backend="transformers", name=str(Path("model").absolute())), Path("cache"))
    scores, _ = ours.score("the rent", TEXTS)
    assert np.allclose(scores, logits[:, 1] - logits[:, 0] if labels == 2 else logits, atol=1e-3)
