# Azure OpenAI, through its v1 API. A model's name is that of your deployment, so its price must be given.
preset: api
budget_usd: 5
models:
  answer: &answer
    backend: endpoint
    name: my-deployment
    base_url: https://MY-RESOURCE.openai.azure.com/openai/v1
    api_key_env: AZURE_OPENAI_API_KEY
    context: 128000
    concurrency: 4 # a deployment's quota is often small
    price: {input: 2.00, cached_input: 0.50, output: 8.00} # dollars per million tokens
  index: *answer
  judge: {<<: *answer, name: my-judge-deployment}
