# trailbench's settings. Paths count from the folder that you run it in. To set a key, remove the "# " before it.

## auto is gpu where a CUDA card has 11 GiB or more, and else cpu, whose small reader ranks the retrievers with no key.
## To bring in the agents, or to use other models, name them below. Name the judge too, or it stays the preset's.
preset: auto

evaluate: [mine]
corpora:
  mine:
    format: folder
    documents: $documents
    ## A file of questions, or `synthesize` to have a model write and verify some. A line of a .jsonl file is like:
    ##   {"id": "q1", "question": "Who signed?", "answer": "The clerk", "evidence": [{"document": "deed", "page": 5}]}
    questions: $questions
    ## corpus: a question is asked of all the documents, as a real user would ask it.
    ## document: every system is told which file to open. Choose that if your questions do not say what they are about.
    scope: $scope

## A role that you set replaces the preset's whole. The key stays in the environment; `trailbench doctor` looks for it.
# models:
#   answer: {backend: endpoint, name: gpt-6-luna, base_url: "https://api.openai.com/v1", api_key_env: OPENAI_API_KEY, temperature: null}
#   judge: {backend: endpoint, name: gpt-5.6-terra, base_url: "https://api.openai.com/v1", api_key_env: OPENAI_API_KEY, temperature: null}

## A hard cap on spending. `trailbench estimate` says what a run would cost.
# budget_usd: 5

## Ask only this many questions. Raising it later pays only for the new ones.
# sample: 20

## What each system is tested against, and the loss of accuracy that a cheaper system may be chosen despite.
# baseline: hybrid
# margin: 0.05

## If these are all the documents that you have, say so: the tests then need fewer of them.
# claim: these_documents

## Keep the controls, closed_book and oracle. A system of your own goes by its module: my_systems.first_pages.
## An agent, such as tree, needs a chat model.
# systems: [closed_book, oracle, bm25, hybrid, iterative, tree, forest]

## What you run now becomes the baseline. Questions need no answers, if the judge is a chat model. As an entry of systems:
##   {name: production, url: "http://127.0.0.1:8080/ask", response: {answer: text, passages: "sources[].text"}}
