# A llama.cpp or vLLM server that you started, here or elsewhere:
#   llama-server -m model.gguf --port 8080 -c 16384 --parallel 1
preset: api
models:
  answer: &answer
    backend: endpoint
    # The cache knows a model by its name and revision. Change one of them when the server gets other weights.
    name: my-model
    revision: "1"
    base_url: http://127.0.0.1:8080/v1
    context: 16384
    concurrency: 1 # as many as the server has slots
    # On another machine, a model has no price until it is given one. For a server that sends no bill:
    # price: {input: 0, output: 0}
  index: *answer
  judge: *answer # the report will say that the judge is the model that answers
