# OpenRouter. Names that begin with openai/ are in resources/prices.yaml; give any other its price.
preset: api
budget_usd: 5
models:
  answer: &answer
    backend: endpoint
    name: openai/gpt-4.1-mini
    base_url: https://openrouter.ai/api/v1
    api_key_env: OPENROUTER_API_KEY
    context: 128000
    max_tokens_field: max_tokens
    extra_body: {provider: {require_parameters: true}} # only providers that enforce the schema
  index: *answer
  judge: {<<: *answer, name: openai/gpt-4.1}
