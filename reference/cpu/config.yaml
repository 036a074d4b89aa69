preset: cpu
evaluate: [builtin]
corpora:
  builtin:
    scope: corpus
    role: development
    language: english
    text: plain
    figures: (withheld 1dcc)
    password_env: []
    ocr: true
    max_file_mb: 1000.0
    max_pages: 20000
    max_seconds: 60.0
    max_memory_mb: 3000.0
    format: builtin
    seed: 0
    companies: 5
    years: 2
    pages: 12
    questions: 0
    multihop: 0
    short: 140
systems: [closed_book, oracle, bm25, dense, hybrid, tree_scout, forest_scout, combined_scout]
variants: {}
repeats: 1
margin: 0.05
seed: 0
extractor: pypdfium2
chunks: {tokens: 256, overlap: 0.15}
search: {top_k: 8, rerank_pool: 16, prefer_tables: false}
reading: {tokens: 500, passages: null}
agent: {steps: 14, observation_tokens: 4000, search: hybrid}
tree: {structure: branches}
forest: {locate: weighted}
citations: false
summaries: extractive
experiments: [trails]
trails: {signal: cited, passes: 5, seeds: 1, days_a_pass: 1.0}
calibration: {sample: 12}
synthesis:
  questions: 2
  attempts: 6
  solvers:
  - {system: bm25}
  - {system: hybrid}
  - {system: iterative}
  - {system: grep}
  - {system: tree}
  gate: 0.6
  sources: 2
  steps: 1
  reading_tokens: 600
  batch: 40
reviews: (withheld)
report_pages: 2000
criteria: reproduction
judging: overlap
tolerance: 0.01
machine_usd_per_hour: 0.1
cache: (withheld)
models:
  answer:
    backend: reader
    name: deepset/tinyroberta-squad2
    revision: 12b287c9df677e28b07f0a023850dba68c997dbf
    concurrency: 16
    timeout: 300.0
    retries: 4
    context: 4096
    max_tokens: 48
    temperature: 0.0
    seed: 0
    schemas: enforced
    max_tokens_field: max_completion_tokens
    extra_body: {}
    serve_args: []
    vision: false
    image_pixels: 1024
    image_tokens: 1100
    api_key_env: null
    base_url: null
    max_chars: null
    price: null
  index:
    backend: transformers
    name: HuggingFaceTB/SmolLM2-135M-Instruct
    revision: 12fd25f77366fa6b3b4b768ec3050bf629380bac
    concurrency: 16
    timeout: 300.0
    retries: 4
    context: 4096
    max_tokens: 160
    max_chars: 60
    temperature: 0.0
    seed: 0
    schemas: enforced
    max_tokens_field: max_completion_tokens
    extra_body: {}
    serve_args: []
    vision: false
    image_pixels: 1024
    image_tokens: 1100
    api_key_env: null
    base_url: null
    price: null
  judge:
    backend: transformers
    name: HuggingFaceTB/SmolLM2-135M-Instruct
    revision: 12fd25f77366fa6b3b4b768ec3050bf629380bac
    concurrency: 16
    timeout: 300.0
    retries: 4
    context: 4096
    max_tokens: 160
    max_chars: 60
    temperature: 0.0
    seed: 0
    schemas: enforced
    max_tokens_field: max_completion_tokens
    extra_body: {}
    serve_args: []
    vision: false
    image_pixels: 1024
    image_tokens: 1100
    api_key_env: null
    base_url: null
    price: null
  embedding: {backend: transformers, name: sentence-transformers/all-MiniLM-L6-v2, revision: 1110a243fdf4706b3f48f1d95db1a4f5529b4d41,
    concurrency: 16, timeout: 300.0, retries: 4, batch_size: 32, api_key_env: null, base_url: null, document_prefix: null,
    price: null, query_prefix: null}
  reranker: {backend: transformers, name: cross-encoder/ms-marco-MiniLM-L6-v2, revision: 233902d25c440f23af6f7d6e94d2946bac0bee0a,
    concurrency: 16, timeout: 300.0, retries: 4, api_key_env: null, base_url: null, price: null}
  verifier:
    backend: transformers
    name: MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli
    revision: 6f5cf0a2b59cabb106aca4c287eed12e357e90eb
    concurrency: 16
    timeout: 300.0
    retries: 4
    context: 16384
    max_tokens: 1024
    temperature: 0.0
    seed: 0
    schemas: enforced
    max_tokens_field: max_completion_tokens
    extra_body: {}
    serve_args: []
    vision: false
    image_pixels: 1024
    image_tokens: 1100
    api_key_env: null
    base_url: null
    max_chars: null
    price: null
vllm: {memory_share: 0.9, start_timeout: 3600.0}
