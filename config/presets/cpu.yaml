# Every stage with a real model, in minutes, on two cores. The models are base.yaml's, and too small to rank systems.
corpora:
  builtin: {companies: 2, years: 1, pages: 12, questions: 2, multihop: 1}
experiments: [trails]
trails: {seeds: 1, sample: 2}
calibration: {sample: 12}
synthesis: {questions: 2, attempts: 6, steps: 1, sources: 2, reading_tokens: 600}
search: {rerank_pool: 16}
agent: {steps: 3, observation_tokens: 600}
