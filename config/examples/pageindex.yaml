# The PageIndex SDK beside two of our systems, on a server that you started. docs/pageindex.md has the details.
# The server must make native tool calls:
#   llama-server -m model.gguf --port 8080 -c 65536 --parallel 1 --jinja
preset: api
systems: [bm25, grep, pageindex]
models:
  answer: &answer
    backend: endpoint
    name: my-model
    base_url: http://127.0.0.1:8080/v1
    context: 65536 # one of the SDK's tool results can be 100,000 characters
    concurrency: 1
  # To have trailbench start vLLM, use this in its place. The parser must suit the model; hermes suits Qwen3.
  # answer: &answer
  #   backend: vllm
  #   name: Qwen/Qwen3-8B-AWQ
  #   serve_args: [--enable-auto-tool-choice, --tool-call-parser, hermes]
  index: *answer
  judge: *answer # the report will say that the judge is the model that answers
