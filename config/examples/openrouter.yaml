# OpenRouter.
preset: api
budget_usd: 5
models:
  answer: &answer
    backend: endpoint
    name: openai/gpt-5.6-luna
    base_url: https://openrouter.ai/api/v1
    api_key_env: OPENROUTER_API_KEY
    context: 128000
    temperature: null # a reasoning model takes none
    max_tokens: 4096
    max_tokens_field: max_tokens
    extra_body: {provider: {require_parameters: true}} # only providers that enforce the schema
  index: *answer
  judge: {<<: *answer, name: openai/gpt-5.6-terra}
