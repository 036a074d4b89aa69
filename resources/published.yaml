# What others have published, as they state it. None of it was measured by trailbench.
# `ours` names a measure in report/published.py, shown for the `systems` that ran, on each corpus that matches `corpus`.

- source: gabe-santana/pageindex-vs-rag-benchmark
  setting: gpt-4.1, at 2 and 8 US dollars a million tokens, on 46 FinanceBench questions, the first of the 70 about 18 filings
  claims:
    - measure: Questions won–lost
      published: PageIndex 3–0 against dense, and 4–0 against hybrid
      ours: wins
      systems: [pageindex, tree]
      against: [dense, hybrid]
    - measure: Median input tokens
      published: PageIndex 76,691
      ours: prompt_tokens
      systems: [pageindex, tree]
    - measure: US dollars per 1,000 questions
      published: PageIndex 334, vector RAG 8
      ours: cost
      systems: [pageindex, tree, dense, hybrid]
    - measure: Median seconds
      published: PageIndex 11.4, vector RAG 2.7
      ours: median_seconds
      systems: [pageindex, tree, dense, hybrid]
    - measure: Blind pages
      published: 11.7%
      ours: blind_share
    - measure: Verdicts changed by review
      published: 6 of 138
      ours: review_changes

- source: FinanceBench (Islam et al., 2023)
  setting: GPT-4-Turbo, with people as graders
  claims:
    - measure: Accuracy, one store for all filings
      published: 19%
      ours: accuracy
      systems: [dense]
      corpus: {format: financebench, scope: corpus}
    - measure: Accuracy, within one filing
      published: 50%
      ours: accuracy
      systems: [dense]
      corpus: {format: financebench, scope: document}
    - measure: Accuracy, given the gold pages
      published: 85%
      ours: accuracy
      systems: [oracle]
      corpus: {format: financebench}

- source: VectifyAI/Mafin2.5-FinanceBench
  setting: frontier models on all 150 questions, with one store
  claims:
    - measure: Accuracy
      published: 98.7% claimed, with 136 of 150 labelled as a match for the gold answer
      ours: accuracy
      systems: [pageindex, tree]
      corpus: {format: financebench}

- source: JimmyWesley/MonkeyLLM
  setting: a 12B model on 11 questions, each of three hops or more
  claims:
    - measure: Right, at three hops or more
      published: Top-k 0/11, iterative 7/11, navigator 11/11
      ours: far_hops
      systems: [hybrid, iterative, forest]
    - measure: Tokens per correct answer, against iterative's
      published: Navigator 0.58
      ours: against_iterative
      systems: [forest]
    - measure: p95 seconds
      published: Navigator 8.4, iterative 17.5
      ours: p95_seconds
      systems: [forest, iterative]
    - measure: p95 of locate, ms
      published: "1.3"
      ours: locate
    - measure: Ingest, seconds a document
      published: "1.71"
      ours: ingest

- source: Databricks, on OfficeQA Pro V2
  setting: 90 questions about 1,435 documents that were new to the systems
  claims:
    - measure: Accuracy
      published: 26 to 37% for generic agents; up to 60% for Databricks' own, on a parsed corpus; 63.3% for the competition's best team
      ours: accuracy
      systems: [grep, tree, forest]
      corpus: {format: officeqa}

- source: circlemind-ai/fast-graphrag
  setting: 101 questions of 2Wiki, over about 800 passages
  claims:
    - measure: All the evidence retrieved
      published: Within 8 results, vectors 42%, LightRAG 45%, GraphRAG 73%, fast-graphrag 93%
      ours: all_evidence
      systems: [dense, forest_scout]
      corpus: {scope: corpus}
