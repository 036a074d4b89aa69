# Ollama's own context is often 4,096 tokens, and a run stops if that is less than the one here. So start it with:
#   OLLAMA_CONTEXT_LENGTH=16384 ollama serve
preset: api
models:
  answer: &answer
    backend: endpoint
    name: qwen2.5:7b
    base_url: http://127.0.0.1:11434/v1
    context: 16384
    concurrency: 1 # as many as OLLAMA_NUM_PARALLEL
  index: *answer
  judge: {<<: *answer, name: "llama3.1:8b"}
  embedding:
    backend: endpoint
    name: nomic-embed-text
    base_url: http://127.0.0.1:11434/v1
    query_prefix: "search_query: "
    document_prefix: "search_document: "
