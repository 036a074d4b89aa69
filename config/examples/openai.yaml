# OpenAI. Embedding and reranking stay on this machine.
preset: api
budget_usd: 5
models:
  answer: &answer
    backend: endpoint
    name: gpt-6-luna
    base_url: https://api.openai.com/v1
    api_key_env: OPENAI_API_KEY
    context: 128000
    temperature: null # a reasoning model refuses one
    max_tokens: 4096 # its reasoning counts towards this
    extra_body: {reasoning_effort: low} # for `pageindex`, tool calls may need `none`
  index: *answer
  judge: {<<: *answer, name: gpt-5.6-terra}
