# Every stage with a real model, in minutes, on two cores. The models are base.yaml's, and too small to rank systems.
corpora:
  builtin: {companies: 2, years: 1, pages: 12, questions: 2, multihop: 1}
experiments: [trails]
