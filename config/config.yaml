# Your settings. They are laid over a preset from config/presets/, and a `--configfile` is laid over them.
# To set a key, remove the "# " before it. docs/configuration.md has every key, and config/examples/ has whole configs.

## gpu where a CUDA card has 11 GiB or more, else cpu. Choose api when the answer model is at an endpoint.
preset: auto

## The corpora to run. `builtin` and `financebench` are defined already.
# evaluate: [mine]
# corpora:
#   mine:
#     format: folder
#     documents: docs/
#     questions: questions.jsonl
##    document: a question is asked of its own document. corpus: of all of them, which is harder.
#     scope: document

## Keep the controls: closed_book shows what the model knows by heart, and oracle the most that it can do.
## The agents among these need a chat model. Without one, the cpu preset's reader answers for the others.
# systems: [closed_book, oracle, bm25, dense, hybrid, iterative, grep, tree, tree_scout, router, forest, forest_scout, combined, combined_scout]

## What each system is tested against, and what every one-call system may read.
# baseline: hybrid
# reading: {tokens: 4000}

## extractive builds trees with no language model. model has the index role expand long sections and write summaries.
# summaries: extractive

## Ask only this many questions of each corpus. Raising it later pays only for the new ones.
# sample: 20

## A hard cap on all that ledger.jsonl records. Run `trailbench estimate` to choose it.
# budget_usd: 10

## A role that you set replaces the preset's whole. The key stays in the environment.
# models:
#   answer: {backend: endpoint, name: my-model, base_url: "http://127.0.0.1:8000/v1", api_key_env: MY_KEY}
