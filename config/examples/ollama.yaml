# Ollama drops the start of a prompt that is too long, and does not say so. Start it with the context given here:
#   OLLAMA_CONTEXT_LENGTH=16384 ollama serve
preset: api
models:
  answer: &answer
    backend: endpoint
    name: qwen2.5:7b
    base_url: http://127.0.0.1:11434/v1
    context: 16384
    concurrency: 1 # as many as OLLAMA_NUM_PARALLEL
    max_tokens_field: max_tokens
  index: *answer
  judge: {<<: *answer, name: "llama3.1:8b"}
  embedding:
    backend: endpoint
    name: nomic-embed-text
    base_url: http://127.0.0.1:11434/v1
    query_prefix: "search_query: "
    document_prefix: "search_document: "
