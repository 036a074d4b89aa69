# OpenAI. Embedding and reranking stay on this machine.
preset: api
budget_usd: 5
models:
  answer: &answer
    backend: endpoint
    name: gpt-4.1-mini
    base_url: https://api.openai.com/v1
    api_key_env: OPENAI_API_KEY
    context: 128000
  index: *answer
  judge: {<<: *answer, name: gpt-4.1}
  # A reasoning model takes these too, and its `price` if resources/prices.yaml lacks it:
  #   temperature: null # they refuse one
  #   max_tokens: 4096 # their reasoning counts towards this
  #   extra_body: {reasoning_effort: low} # for `pageindex`, GPT-5.6 makes tool calls only with `none`
