# What `trailbench estimate` assumes.
#   page_tokens    tokens on a page
#   unseen_pages   pages of a document that has not been downloaded yet
#   gold_pages     pages that the oracle is given
#   fill           how full a chunk or an observation is, and the share of an agent's calls that are searches
#   tool_calls     an agent's tool calls; null is its whole budget
#   reply_tokens   tokens in a reply; null is `max_tokens`
#   prefix_cached  whether an agent's history is served from the backend's cache
scenarios:
  low: {page_tokens: 300, unseen_pages: 60, gold_pages: 1, fill: 0.3, tool_calls: 1, reply_tokens: 40, prefix_cached: true}
  likely: {page_tokens: 900, unseen_pages: 130, gold_pages: 1.3, fill: 0.7, tool_calls: 4, reply_tokens: 150, prefix_cached: true}
  high: {page_tokens: 1500, unseen_pages: 250, gold_pages: 3, fill: 1, tool_calls: null, reply_tokens: null, prefix_cached: false}

# Tokens a second: prompt and output of a chat model, and input of an embedder or reranker.
# vLLM writes at the output rate for each conversation that its KV cache holds.
rates:
  # An RTX 3060 with an 8B model in 4 bits and a 0.6B embedder. Worked out in docs/vllm.md, and not measured.
  gpu: {prompt: 1000, output: 25, encoder: 10000, kv_tokens: 26000}
  # Two slow cores with the cpu preset's models. A desktop's cores are taken to run the gpu preset's reranker as fast.
  cpu: {prompt: 250, output: 12, encoder: 2000}
  # The cpu preset's reader, on the same two cores. A larger reader is slower.
  reader: {prompt: 3000, output: 400, encoder: 2000}
  # One request to a cloud API; `concurrency` of them run at once. A guess.
  endpoint: {prompt: 5000, output: 60, encoder: 20000}

# For the detectable difference: the share of questions on which two systems differ, and how alike those differences
# are within a document (their intraclass correlation).
disagreement: 0.25
icc: 0.1
