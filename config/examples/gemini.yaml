# Gemini, through its OpenAI-compatible API. Fill in a model's name, and its price in dollars per million tokens.
preset: api
budget_usd: 5
models:
  answer: &answer
    backend: endpoint
    name: MY-GEMINI-MODEL
    base_url: https://generativelanguage.googleapis.com/v1beta/openai
    api_key_env: GEMINI_API_KEY
    context: 128000
    seed: null # it refuses one
    max_tokens: 4096 # its thinking counts towards this, and is billed as output
    price: {input: 1, output: 10}
  index: *answer
  judge: *answer # the report will say that the judge is the model that answers
