# Gemini, through its OpenAI-compatible API.
preset: api
budget_usd: 5
models:
  answer: &answer
    backend: endpoint
    name: gemini-3.8-flash
    base_url: https://generativelanguage.googleapis.com/v1beta/openai
    api_key_env: GEMINI_API_KEY
    context: 128000
    seed: null # it refuses one
    max_tokens: 4096 # its thinking counts towards this, and is billed as output
    temperature: 1 # as Google advises
  index: *answer
  judge: *answer # the report will say that the judge is the model that answers
