# The full reproduction, in a long night on a 12 GB card. docs/vllm.md has the arithmetic of memory and time.
evaluate: [financebench, builtin]
corpora:
  builtin: {companies: 6, pages: 90} # over ten times the context, with the notes
sample: 70 # all of the study's questions, and a quarter of the generated ones
experiments: [trails, calibration]
trails: {seeds: 1, sample: 12}
summaries: extractive # a model's summaries would take a night of their own
chunks: {tokens: 512}
models:
  answer: &qwen
    backend: vllm
    name: Qwen/Qwen3-8B-AWQ
    context: 16384
    max_tokens: 768
    # Qwen's advice for its quantised models, which repeat themselves under greedy decoding.
    temperature: 0.7
    extra_body: {top_p: 0.8, top_k: 20, presence_penalty: 1.5}
  index: *qwen
  # Of another family than the model that answers. A case is short, so its context can be.
  judge:
    backend: vllm
    name: hugging-quants/Meta-Llama-3.1-8B-Instruct-AWQ-INT4
    context: 4096
    max_tokens: 384
  embedding: {backend: transformers, name: Qwen/Qwen3-Embedding-0.6B}
  # Small enough to serve an agent's searches from the CPU while vLLM has the card.
  reranker: {backend: transformers, name: Alibaba-NLP/gte-reranker-modernbert-base}
