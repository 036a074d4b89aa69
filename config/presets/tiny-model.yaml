# Laid over the preset while base.yaml's tiny model answers. With any other, these limits would tilt the comparison.
trails: {seeds: 1, sample: 2}
calibration: {sample: 12}
synthesis: {questions: 2, attempts: 6, steps: 1, sources: 2, reading_tokens: 600}
search: {rerank_pool: 16}
reading: {tokens: 1800}
agent: {steps: 3, observation_tokens: 600}
