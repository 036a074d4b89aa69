# What every preset starts from. Defaults that are not here are in docs/configuration.md.
evaluate: [builtin]
corpora:
  builtin: {format: builtin}
  financebench: {format: financebench, select: study}
systems: [closed_book, oracle, bm25, dense, hybrid, iterative, grep, tree, tree_scout, router, forest, forest_scout, combined, combined_scout]
cache: .cache/trailbench

# Models that run anywhere. The embedder reads 256 tokens, and chunks must fit it.
chunks: {tokens: 256}
models:
  answer: &tiny
    backend: transformers
    name: HuggingFaceTB/SmolLM2-135M-Instruct
    revision: 12fd25f77366fa6b3b4b768ec3050bf629380bac
    context: 4096
    max_tokens: 160
    max_chars: 60 # it rambles, and would otherwise be cut off with no answer
  index: *tiny
  judge: *tiny
  embedding:
    backend: transformers
    name: sentence-transformers/all-MiniLM-L6-v2
    revision: 1110a243fdf4706b3f48f1d95db1a4f5529b4d41
  verifier:
    backend: transformers
    name: MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli
    revision: 6f5cf0a2b59cabb106aca4c287eed12e357e90eb
  reranker:
    backend: transformers
    name: cross-encoder/ms-marco-MiniLM-L6-v2
    revision: 233902d25c440f23af6f7d6e94d2946bac0bee0a
