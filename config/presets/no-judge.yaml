# Laid over the preset while a reader answers and no judge is named. The tiny chat model would only add noise.
judging: overlap
# These targets still call that model, so they are kept short.
calibration: {sample: 12}
synthesis: {questions: 2, attempts: 6, steps: 1, sources: 2, reading_tokens: 600}
