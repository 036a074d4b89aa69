# The setting of the published study (gabe-santana/pageindex-vs-rag-benchmark): FinanceBench's filings with three or
# more questions, pypdf and 20 turns. Its model is being withdrawn, and its prompts and judge were its own: expect a gap.
#   export OPENAI_API_KEY=...
#   trailbench estimate --configfile config/examples/published-study.yaml
#   snakemake --cores all --configfile config/examples/published-study.yaml
preset: api
evaluate: [financebench]
corpora:
  financebench: {select: study}
extractor: pypdf
chunks: {tokens: 512}
agent: {steps: 20, observation_tokens: 16000}
summaries: model
tree: {structure: whole} # as PageIndex shows it, at PageIndex's price; add `pageindex` to `systems` for the SDK itself
budget_usd: 50
models:
  answer: &gpt
    backend: endpoint
    name: gpt-5.6-terra
    temperature: null
    max_tokens: 4096
    base_url: https://api.openai.com/v1
    api_key_env: OPENAI_API_KEY
    context: 1000000
  index: *gpt
  judge: {<<: *gpt, name: gpt-6-luna, context: 128000}
  embedding: {backend: endpoint, name: text-embedding-3-large, base_url: "https://api.openai.com/v1", api_key_env: OPENAI_API_KEY}
criteria: reproduction
