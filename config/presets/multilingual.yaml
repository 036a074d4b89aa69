# Laid over the preset when a corpus is not in English. The gpu preset's embedder is multilingual already, and stays.
chunks: {tokens: 128} # all that this embedder reads
models:
  embedding:
    backend: transformers
    name: sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2
    revision: e8f8c211226b894fcb81acc59f3b34ba3efd5f42
  reranker:
    backend: transformers
    name: cross-encoder/mmarco-mMiniLMv2-L12-H384-v1
    revision: 1427fd652930e4ba29e8149678df786c240d8825
